// The garments being worn, and the menus and sliders of the selected one.

const POINT_LIMITS = [-0.6, 0.6]; // Shoulder widths.
const AXES = [
  ["Sideways", ["Left", "Right"]],
  ["Up or down", ["Up", "Down"]],
];

function selectedGarment() {
  const { garments } = state.view;
  const garment = garments.find(({ category }) => category === state.category) ?? garments[0];
  state.category = garment?.category;
  return garment;
}

function selectedPoint() {
  const { points } = selectedGarment();
  return (
    points.find(({ name }) => name === state.point) ??
    points.find(({ name }) => /hem|leg/.test(name)) ??
    points[0]
  );
}

function garmentWords({ category, piece }) {
  return piece ? categoryWords[category] : "Own " + categoryWords[category].toLowerCase();
}

function renderWearing() {
  const { garments } = state.view;
  const garment = selectedGarment();
  rebuild(
    $("worn"),
    garments.map(({ category, piece }) => [category, piece]),
    () => garments.map(wornCard),
  );
  for (const { category } of garments)
    keyed($("worn"), category).setAttribute("aria-pressed", category === state.category);
  $("empty").hidden = Boolean(garment) || !tab.returning;
  $("controls").hidden = $("more").hidden = !garment;
  $("reset").disabled = !garments.some(({ edited }) => edited);
  if (!garment) return;
  const shape = [
    garment.category,
    garment.piece,
    garment.menus.map((m) => m.options),
    garment.sliders.map((s) => [s.name, s.limits]),
  ];
  rebuild($("controls"), shape, () => garmentControls(garment));
  rebuild($("point-controls"), [garment.category, garment.points.map((p) => p.name)], () =>
    pointControls(garment),
  );
  if (!waiting.length) showValues(garment);
}

function wornCard(garment) {
  const { category, piece } = garment;
  const select = () => ((state.category = category), render());
  const picture = piece ? h("img", { src: state.pictures[piece], alt: "" }) : icon("hanger");
  const label = "Take off the " + categoryWords[category].toLowerCase();
  const takeOff = {
    class: "icon take-off",
    "aria-label": label,
    title: label,
    onclick: () => act("take_off", { id: piece }),
  };
  return h(
    "div",
    {},
    h(
      "button",
      { class: "garment", "data-key": category, title: state.view.labels[piece], onclick: select },
      picture,
      garmentWords(garment),
    ),
    piece && h("button", takeOff, icon("close")),
  );
}

function garmentControls({ category, piece, menus, sliders }) {
  const styleMenu = ({ group, label, usual, options }) =>
    menu("menu " + group, label, [["", usual], ...options], (name) =>
      name ? act("choose_style", { category, name }) : act("clear_style", { category, group }),
    );
  const correct = (right) =>
    act("correct_category", { id: piece, category: right }, { doing: "Looking again" });
  const offsetSlider = ({ name, label, ends, limits }) =>
    slider(name, label, ends, limits, (value) =>
      act("slide", { category, name, value }, { key: `${category} ${name}` }),
    );
  return [
    h("div", { class: "menus" }, menus.map(styleMenu)),
    ...sliders.map(offsetSlider),
    piece && menu("category", "Kind of garment", listing.categories, correct),
  ];
}

function pointControls({ category, points }) {
  const choose = (name) => ((state.point = name), setMode("points"));
  const move = (axis) => (value) => {
    const { name, offset } = selectedPoint();
    offset[axis] = value;
    act("offset_point", { category, name, offset: [...offset] }, { key: `${category} ${name}` });
  };
  return [
    menu(
      "point",
      "Point",
      points.map(({ name, label }) => [name, label]),
      choose,
    ),
    ...AXES.map(([label, ends], axis) => slider("axis " + axis, label, ends, POINT_LIMITS, move(axis))),
  ];
}

function showValues({ category, piece, menus, sliders }) {
  for (const { group, value } of menus) keyed($("controls"), "menu " + group).value = value;
  for (const { name, value } of sliders) setSlider(keyed($("controls"), name), value);
  if (piece) keyed($("controls"), "category").value = category;
  const { name, offset } = selectedPoint();
  keyed($("point-controls"), "point").value = name;
  offset.forEach((value, axis) => setSlider(keyed($("point-controls"), "axis " + axis), value));
}

async function saveStyle(event) {
  event.preventDefault();
  const { error } = await act("save_style", { category: state.category, label: $("style-name").value });
  if (!error) $("style-name").value = "";
}

function setUpWearing() {
  $("reset").onclick = () => act("reset");
  $("save-style").onsubmit = saveStyle;
  $("one-point").ontoggle = () => $("one-point").open && setMode("points");
}
