// What the advice is limited to, and how much each measurement counts in it.

/** A filter's label, and the words for any of its values that do not speak for themselves. */
const FILTER_WORDS = {
  fringe: ["Fringe", { none: "No fringe" }],
  texture: ["Texture", {}],
  worn_by: ["Cuts for", {}],
  volume: ["Volume", { small: "Small: thin", large: "Large: thick" }],
  hardness: ["Hardness", { soft: "Soft: fine", hard: "Hard: stiff" }],
};
const OWN_HAIR = ["volume", "hardness"];
/** About a weight of 1. */
const WEIGHT_LIMITS = [-1, 3];

function filterMenu(name) {
  const [label, words] = FILTER_WORDS[name];
  const values = listing.hair.filters[name].filter((value) => value !== "anyone");
  const options = values.map((value) => [value, words[value] ?? capitalised(value)]);
  const none = OWN_HAIR.includes(name) ? "Not sure" : "Any";
  return menu(name, label, [["", none], ...options], (value) => change({ [name]: value || null }));
}

function weightSlider(words, index) {
  const weigh = () => change({ weights: $$("#weights input").map((input) => 1 + input.amount()) });
  return slider("weight " + index, capitalised(words), ["None", "More"], WEIGHT_LIMITS, weigh);
}

function showWishes(sitting) {
  pressChip($("lengths"), sitting.length);
  for (const name in FILTER_WORDS) keyed($("wishes-card"), name).value = sitting[name] ?? "";
  sitting.weights.forEach((weight, index) => {
    const input = keyed($("weights"), "weight " + index);
    setSlider(input, weight - 1);
    input.parentNode.querySelector("span").dataset.value = state.view.face.vector[index].toFixed(2);
  });
  const filtered = Object.keys(listing.hair.filters).some((name) => sitting[name]);
  $("clear-wishes").disabled = !filtered && sitting.weights.every((weight) => weight === 1);
}

function setUpWishes() {
  const { filters, ratios } = listing.hair;
  const lengths = [["", "Every length"], ...filters.length.map((name) => [name, capitalised(name)])];
  $("lengths").append(...chips(lengths, (length) => change({ length })));
  for (const name in FILTER_WORDS)
    $(OWN_HAIR.includes(name) ? "filters-own" : "filters-wanted").append(filterMenu(name));
  $("weights").append(...ratios.map(weightSlider));
  const cleared = Object.fromEntries(Object.keys(filters).map((name) => [name, null]));
  $("clear-wishes").onclick = () => change({ ...cleared, weights: ratios.map(() => 1) });
}
