// Draws `props.value`: a picture with a view of it. A point that is dragged triggers "edit".

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.004; // Of the picture's height.
const SLOP = 3; // Pixels that a press may wander before it is a drag.
const MOST_ZOOM = 2.6;
const WHOLE = { scale: 1, centre: [0.5, 0.5] };
/** A segment's words, how far along it they stand, and on which side. Later ones are drawn on top. */
const SEGMENTS = {
  h: ["length", 0, "above"],
  w1: ["brows", 1, "right"],
  w2: ["widest", 0, "left"],
  w3: ["mouth", 1, "right"],
  ht: ["forehead", 0.5, "left"],
  hb: ["chin", 0.5, "left"],
};
const part = (selector) => element.querySelector(selector);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const phone = matchMedia("(max-width: 759px)");
let zoom = WHOLE;
let dragging = null;

function draw() {
  const { after, before, view, points = [], segments } = props.value ?? {};
  if (!after) return;
  part(".glass").dataset.view = view;
  if (part(".after").getAttribute("src") !== after) part(".after").src = after;
  if (before) part(".before").src = before;
  else part(".before").removeAttribute("src");
  part(".measures").innerHTML = segments ? measures(segments) : "";
  drawPoints(points);
  part(".frame").hidden = false;
  placeFrame();
}

/** On a phone, the points of a whole figure would be too close together for a finger. */
function chooseZoom({ size, subject, points, segments }) {
  const key = JSON.stringify([subject, segments, phone.matches]);
  const places = segments ? segments.h : phone.matches && points?.map((point) => point.at);
  if (!places) return WHOLE;
  if (zoom.key === key) return zoom;
  const spans = [0, 1].map((axis) => {
    const shares = places.map((at) => clamp(at[axis] / size[axis], 0, 1));
    return [Math.min(...shares), Math.max(...shares)];
  });
  const longest = Math.max(...spans.map(([low, high]) => high - low));
  const scale = clamp((segments ? 0.58 : 0.72) / longest, 1, MOST_ZOOM);
  return { key, scale, centre: spans.map(([low, high]) => (low + high) / 2) };
}

function placeFrame() {
  if (!props.value) return;
  zoom = chooseZoom(props.value);
  const room = [part(".glass").clientWidth, part(".glass").clientHeight];
  const fit = Math.min(...room.map((length, axis) => length / props.value.size[axis]));
  const size = props.value.size.map((length) => length * fit * zoom.scale);
  const [left, top] = size.map((length, axis) => {
    const spare = room[axis] - length;
    return spare >= 0 ? spare / 2 : clamp(room[axis] / 2 - zoom.centre[axis] * length, spare, 0);
  });
  part(".frame").style.cssText = `left:${left}px; top:${top}px; width:${size[0]}px; height:${size[1]}px`;
}

/**
 * A width's ends lie deep at the sides of the head, so on a nodding face the straight line between them misses
 * the brows or the mouth. It is drawn as a tape would lie, over the face. Returns how far it sags.
 */
function sag(name, segments) {
  if (name === "w2") return (sag("w1", segments) + sag("w3", segments)) / 2;
  const crossing = { w1: segments.ht[1], w3: segments.hb[0] }[name];
  return crossing ? crossing[1] - (segments[name][0][1] + segments[name][1][1]) / 2 : 0;
}

function measures(segments) {
  const { size } = props.value;
  let [lines, labels] = ["", ""];
  for (const [name, [words, share, side]] of Object.entries(SEGMENTS)) {
    const along = name.startsWith("w") ? 0 : 1;
    const [start, end] = [...segments[name]].sort((a, b) => a[along] - b[along]);
    const bend = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2 + 2 * sag(name, segments)];
    const [left, top] = start.map((from, axis) => (100 * (from + share * (end[axis] - from))) / size[axis]);
    lines += `<path class="${name}" d="M${start} Q${bend} ${end}"/>`;
    labels += `<span class="${name} ${side}" style="left:${left}%; top:${top}%">
      ${name[0]}<sub>${name.slice(1)}</sub> ${words}</span>`;
  }
  return `<svg viewBox="0 0 ${size.join(" ")}" aria-hidden="true">${lines}</svg>${labels}`;
}

function drawPoints(points) {
  const holder = part(".points");
  const names = points.map((point) => point.name).join();
  if (holder.dataset.names !== names) holder.replaceChildren(...points.map(() => document.createElement("button")));
  holder.dataset.names = names;
  points.forEach(({ name, label, at, moved }, index) => {
    const handle = holder.children[index];
    const chosen = name === props.value.chosen;
    Object.assign(handle, { name, title: label, tabIndex: chosen ? 0 : -1 });
    handle.setAttribute("aria-label", label);
    handle.className = `point ${moved ? "moved" : ""} ${chosen ? "chosen" : ""}`;
    if (handle !== dragging?.handle) placeHandle(handle, [...at]);
  });
}

/** `at` is in pixels of the framed photo. A point beyond its edge waits there, within reach. */
function placeHandle(handle, at) {
  const [left, top] = at.map((place, axis) => clamp((100 * (place + 0.5)) / props.value.size[axis], 0, 100));
  handle.at = at;
  handle.style.cssText = `left:${left}%; top:${top}%`;
}

/** Their touch areas overlap, so the one on top may not be the one meant. */
function nearestHandle(event) {
  const gap = (handle) => {
    const box = handle.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
  };
  return [...part(".points").children].reduce((best, handle) => (gap(handle) < gap(best) ? handle : best));
}

function startDrag(event) {
  if (dragging || event.button || !event.target.matches(".point")) return;
  event.preventDefault();
  const handle = nearestHandle(event);
  dragging = { handle, from: handle.at, grip: [event.clientX, event.clientY], pointer: event.pointerId };
  handle.setPointerCapture(event.pointerId);
  handle.focus({ preventScroll: true });
}

function moveDrag(event) {
  if (event.pointerId !== dragging?.pointer) return;
  const travel = [event.clientX - dragging.grip[0], event.clientY - dragging.grip[1]];
  const scale = props.value.size[1] / part(".frame").clientHeight;
  dragging.moved ||= Math.hypot(...travel) > SLOP;
  const to = dragging.from.map((at, axis) => at + scale * travel[axis]);
  if (dragging.moved) placeHandle(dragging.handle, to);
}

/** A press that is no drag only chooses the point. */
function endDrag(event) {
  if (event.pointerId !== dragging?.pointer) return;
  const { handle, moved } = dragging;
  dragging = null;
  if (event.type === "pointerup") trigger("edit", { name: handle.name, to: moved ? handle.at : null });
  else draw();
}

function nudge(event) {
  const [arrow, handle] = [ARROWS[event.key], event.target];
  if (!arrow) return;
  event.preventDefault();
  const step = NUDGE * props.value.size[1] * (event.shiftKey ? 5 : 1);
  const to = handle.at.map((at, axis) => at + step * arrow[axis]);
  placeHandle(handle, to);
}

Object.assign(part(".points"), {
  onpointerdown: startDrag,
  onpointermove: moveDrag,
  onpointerup: endDrag,
  onpointercancel: endDrag,
  onkeydown: nudge,
  onkeyup: ({ key, target }) => ARROWS[key] && trigger("edit", { name: target.name, to: target.at }),
});
part("input").oninput = ({ target }) => target.parentNode.style.setProperty("--split", target.value + "%");
new ResizeObserver(placeFrame).observe(part(".glass"));
watch("value", draw);
draw();
