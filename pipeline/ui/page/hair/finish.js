// The hair's colour, position and size, and what becomes of the picture.

/** A field of the sitting: its slider's label, ends and limits, and its value at rest. In face widths. */
const NUDGES = {
  across: ["Sideways", ["Left", "Right"], [-0.15, 0.15], 0],
  down: ["Up or down", ["Up", "Down"], [-0.15, 0.15], 0],
  scale: ["Size", ["Smaller", "Larger"], [-0.2, 0.25], 1],
};

function swatch(value, label, background) {
  const onclick = () => restyle({ colour: value || null });
  return h("button", { value, title: label, "aria-label": label, style: `--hair:${background}`, onclick });
}

function showFinish(sitting) {
  const custom = sitting.colour?.startsWith("#");
  pressChip($("colours"), sitting.colour);
  $("colours").firstChild.style.setProperty("--hair", state.view.face.colour);
  $("any-colour").value = custom ? sitting.colour : state.view.face.colour;
  $("any-colour").classList.toggle("chosen", Boolean(custom));
  const nudged = Object.entries(NUDGES).map(([name, [, , , rest]]) => [name, sitting[name] - rest]);
  for (const [name, value] of nudged) setSlider(keyed($("nudges"), name), value);
  $("reset-hair").disabled = nudged.every(([, value]) => !value);
}

function setUpFinish() {
  const own = swatch("", "Own colour", "transparent");
  own.append("Own");
  const named = listing.hair.colours.map(([name, hex]) => swatch(name, capitalised(name), hex));
  const any = { id: "any-colour", type: "color", title: "Any colour", "aria-label": "Any colour" };
  $("colours").append(
    own,
    ...named,
    h("input", { ...any, onchange: ({ target }) => restyle({ colour: target.value }) }),
  );
  const atRest = {};
  for (const [name, [label, ends, limits, rest]] of Object.entries(NUDGES)) {
    $("nudges").append(slider(name, label, ends, limits, (value) => restyle({ [name]: rest + value })));
    atRest[name] = rest;
  }
  $("reset-hair").onclick = () => restyle(atRest);
  $("download-hair").onclick = () => act("download_picture", {}, PREPARING);
  $("to-tryon").onclick = () => carry(tab, "carry_to_tryon", "tryon", "choose_person");
}
