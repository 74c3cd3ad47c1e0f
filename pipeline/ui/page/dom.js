// Helpers for building the page. Text goes in as text, never as markup.

const $ = (id) => element.querySelector("#" + id);
const $$ = (selector) => [...element.querySelectorAll(selector)];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function drawing(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function icon(name) {
  return drawing("svg", { "aria-hidden": true }, drawing("use", { href: "#icon-" + name }));
}

/** Rebuild a container only if what it is made from has changed, and keep the focus on the same `data-key`. */
function rebuild(container, source, build) {
  const signature = JSON.stringify(source);
  if (container.signature === signature) return;
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.signature = signature;
  container.replaceChildren(...build().filter(Boolean));
  if (focused) keyed(container, focused)?.focus({ preventScroll: true });
}

function keyed(container, key) {
  return container.querySelector(`[data-key="${CSS.escape(key)}"]`);
}

/** `options` are pairs of value and label. */
function menu(key, label, options, onchange) {
  const entries = options.map(([value, text]) => h("option", { value }, text));
  const select = h(
    "select",
    { "data-key": key, "aria-label": label, onchange: () => onchange(select.value) },
    entries,
  );
  return h("label", { class: "menu" }, h("span", {}, label), select);
}

/** Zero is in the middle, however unequal the `limits` on either side of it. */
function slider(key, label, ends, limits, onchange) {
  const input = h("input", {
    type: "range",
    "data-key": key,
    "aria-label": label,
    min: -1,
    max: 1,
    step: 0.05,
  });
  input.reach = (side) => Math.abs(limits[side > 0 ? 1 : 0]);
  input.oninput = () => fillTrack(input);
  input.onpointerdown = () => (input.held = true);
  input.onpointerup = input.onpointercancel = input.onblur = () => (input.held = false);
  input.amount = () => input.value * input.reach(input.value);
  input.onchange = () => onchange(input.amount());
  const words = [h("small", {}, ends[0]), h("span", {}, label), h("small", {}, ends[1])];
  return h("label", { class: "slider" }, words, input);
}

function setSlider(input, value) {
  if (input.held) return;
  input.value = value / input.reach(value);
  fillTrack(input);
}

/** Colour the track from its middle to the thumb. */
function fillTrack(input) {
  input.style.setProperty("--from", 50 + 50 * Math.min(input.value, 0) + "%");
  input.style.setProperty("--to", 50 + 50 * Math.max(input.value, 0) + "%");
}

function tile(label, picture, onclick) {
  const content = [h("img", { src: picture, alt: "" }), h("span", {}, label)];
  return onclick ? h("button", { class: "tile", onclick }, content) : h("div", { class: "tile" }, content);
}

/** `options` are pairs of value and label. An empty value is picked as null. */
function chips(options, onpick) {
  return options.map(([value, label]) => h("button", { value, onclick: () => onpick(value || null) }, label));
}

function pressChip(container, value) {
  for (const chip of container.querySelectorAll("button"))
    chip.setAttribute("aria-pressed", chip.value === (value ?? ""));
}

function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
