// The six segments, drawn on the face, and the shape that they make.

/** A segment's words, how far along it they stand, and on which side. Later ones are drawn on top. */
const SEGMENTS = {
  h: ["length", 0, "above"],
  w1: ["brows", 1, "right"],
  w2: ["widest", 0, "left"],
  w3: ["mouth", 1, "right"],
  ht: ["forehead", 0.5, "left"],
  hb: ["chin", 0.5, "left"],
};
const SHAPE_WORDS = {
  oval: "Longer than wide, with a gently rounded jaw.",
  round: "Short for its width, with full cheeks.",
  triangle: "Wide at the brows, narrowing to the chin.",
  "home base": "Straight at the sides, with a broad jaw.",
};
const CLOSE_UP = 1.3; // Face lengths.

/**
 * A width's ends lie deep at the sides of the head, so on a nodding face the straight line between them misses
 * the brows or the mouth. It is drawn as a tape would lie, over the face. Returns how far it sags.
 */
function sag(name, segments) {
  if (name === "w2") return (sag("w1", segments) + sag("w3", segments)) / 2;
  const crossing = { w1: segments.ht[1], w3: segments.hb[0] }[name];
  return crossing ? crossing[1] - (segments[name][0][1] + segments[name][1][1]) / 2 : 0;
}

/** The photo with the segments on it, cut to `box`: left, top, width and height. */
function drawnFace(box) {
  const { face, size, before } = state.view;
  const lines = Object.keys(SEGMENTS).map((name) => {
    const [start, end] = face.segments[name];
    const bend = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2 + 2 * sag(name, face.segments)];
    return drawing("path", { class: name, d: `M${start} Q${bend} ${end}` });
  });
  const photo = drawing("image", { href: state.pictures[before], width: size[0], height: size[1] });
  return drawing("svg", { viewBox: box.join(" "), "aria-hidden": true }, photo, drawing("g", {}, ...lines));
}

function segmentLabel([name, [words, share, side]]) {
  const { face, size } = state.view;
  const axis = name.startsWith("w") ? 0 : 1;
  const [start, end] = [...face.segments[name]].sort((a, b) => a[axis] - b[axis]);
  const [left, top] = start.map((from, each) => (100 * (from + share * (end[each] - from))) / size[each]);
  const symbol = h("b", {}, name[0], h("sub", {}, name.slice(1)));
  return h("span", { class: `${name} ${side}`, style: `left:${left}%; top:${top}%` }, symbol, " " + words);
}

function renderFace() {
  const { face, size, before } = state.view;
  const [top, chin] = face.segments.h;
  const side = CLOSE_UP * Math.hypot(chin[0] - top[0], chin[1] - top[1]);
  const corner = top.map((at, axis) => (at + chin[axis] - side) / 2);
  const zoom = {
    scale: Math.max(1, (0.75 * size[1]) / side),
    centre: corner.map((at, axis) => (at + side / 2) / size[axis]),
  };
  tab.zoom = tab.mode === "face" ? zoom : WHOLE;
  const shape = capitalised(face.shape) + " face";
  rebuild($("measures"), before, () => [
    drawnFace([0, 0, ...size]),
    ...Object.entries(SEGMENTS).map(segmentLabel),
  ]);
  rebuild($("verdict"), before, () => [
    drawnFace([...corner, side, side]),
    h("span", {}, h("strong", {}, shape), h("small", {}, SHAPE_WORDS[face.shape])),
  ]);
  $("verdict").hidden = false;
  $("face-shape").textContent = shape;
}
