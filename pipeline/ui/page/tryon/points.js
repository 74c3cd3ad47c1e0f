// The points that can be dragged on the picture.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 0.004; // Of the picture's height.
const SLOP = 3; // Pixels that a press may wander before it is a drag.
const MOST_ZOOM = 2.6;
const phone = matchMedia("(max-width: 759px)");
let dragging = null;

/** On a phone, the points of a whole figure would be too close together for a finger. */
function zoomOn(garment) {
  if (!garment) return WHOLE;
  const spans = [0, 1].map((axis) => {
    const shares = garment.points.map((point) => clamp(point.at[axis] / state.view.size[axis], 0, 1));
    return [Math.min(...shares), Math.max(...shares)];
  });
  const scale = clamp(0.72 / Math.max(...spans.map(([low, high]) => high - low)), 1, MOST_ZOOM);
  return { scale, centre: spans.map(([low, high]) => (low + high) / 2) };
}

function renderPoints() {
  const garment = selectedGarment();
  const subject = [tab.mode, state.view.person, garment?.category, garment?.piece, phone.matches].join();
  if (tab.zoom.subject !== subject)
    tab.zoom = { subject, ...zoomOn(tab.mode === "points" && phone.matches && garment) };
  const points = garment?.points ?? [];
  rebuild(
    $("points"),
    points.map((point) => point.name),
    () => points.map(pointHandle),
  );
  for (const point of points) {
    const handle = keyed($("points"), point.name);
    const chosen = point.name === selectedPoint().name;
    handle.classList.toggle("moved", point.offset.some(Boolean));
    handle.classList.toggle("chosen", chosen);
    handle.tabIndex = chosen ? 0 : -1;
    if (handle !== dragging?.handle && !waiting.length) placeHandle(handle, point.at);
  }
}

function pointHandle({ name, label }) {
  return h("button", { class: "point", "data-key": name, "aria-label": label, title: label });
}

/** `at` is in pixels of the framed photo. A point beyond its edge waits there, within reach. */
function placeHandle(handle, at) {
  const { size } = state.view;
  handle.at = at;
  handle.style.left = clamp((100 * (at[0] + 0.5)) / size[0], 0, 100) + "%";
  handle.style.top = clamp((100 * (at[1] + 0.5)) / size[1], 0, 100) + "%";
}

function sendHandle(handle) {
  const name = handle.dataset.key;
  act("drag_point", { category: state.category, name, to: handle.at }, { key: `${state.category} ${name}` });
}

/** Their touch areas overlap, so the one on top may not be the one meant. */
function nearestHandle(event) {
  const gap = (handle) => {
    const box = handle.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
  };
  return $$(".point").reduce((best, handle) => (gap(handle) < gap(best) ? handle : best), event.target);
}

function startDrag(event) {
  if (dragging || event.button || !event.target.matches(".point")) return;
  event.preventDefault();
  const handle = nearestHandle(event);
  dragging = { handle, from: handle.at, grip: [event.clientX, event.clientY], pointer: event.pointerId };
  handle.setPointerCapture(event.pointerId);
  handle.focus({ preventScroll: true });
  state.point = handle.dataset.key;
  render();
}

function moveDrag(event) {
  if (event.pointerId !== dragging?.pointer) return;
  const travel = [event.clientX - dragging.grip[0], event.clientY - dragging.grip[1]];
  const scale = state.view.size[1] / tab.part("frame").clientHeight;
  dragging.moved ||= Math.hypot(...travel) > SLOP;
  if (dragging.moved)
    placeHandle(
      dragging.handle,
      dragging.from.map((at, axis) => at + scale * travel[axis]),
    );
}

function endDrag(event) {
  if (event.pointerId !== dragging?.pointer) return;
  const { handle, moved } = dragging;
  dragging = null;
  if (moved && event.type === "pointerup") sendHandle(handle);
  else render();
}

function nudge(event) {
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  const step = NUDGE * state.view.size[1] * (event.shiftKey ? 5 : 1);
  placeHandle(
    event.target,
    event.target.at.map((at, axis) => at + step * arrow[axis]),
  );
  sendHandle(event.target);
}

function setUpPoints() {
  Object.assign($("points"), { onpointerdown: startDrag, onpointermove: moveDrag, onkeydown: nudge });
  $("points").onpointerup = $("points").onpointercancel = endDrag;
}
