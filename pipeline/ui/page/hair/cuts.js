// The suggestions, each with its reason, and the same side by side.

const PROVENANCE = {
  builtIn:
    "No stylist chose these. Each pairs a measured face with the cut nearest to the hair it wore, " +
    "kept only if it should make such a face look more oval.",
  hosted: "These come from this site’s own gallery, in order of how like yours each wearer’s face is.",
};

function cutCard({ id, name, length, reason }) {
  const title = h("strong", {}, capitalised(name), h("em", {}, length));
  const picture = h("img", { alt: "" });
  const star = {
    class: "icon star",
    "data-key": "star " + id,
    "aria-label": `Compare ${name}`,
    title: "Compare this",
  };
  return h(
    "div",
    {},
    h(
      "button",
      { class: "cut", "data-key": id, onclick: () => restyle({ style: id }) },
      picture,
      h("span", {}, title, h("small", {}, reason)),
    ),
    h("button", { ...star, onclick: () => act("star", { id }) }, icon("star")),
  );
}

/** A picture stays until its successor has been drawn, so that the list does not blink. */
function renderCuts() {
  const { cuts, sitting, nothing, more, hosted } = state.view;
  const shape = [sitting.portrait, cuts.map(({ id, reason }) => [id, reason])];
  rebuild($("suggestions"), shape, () => cuts.map(cutCard));
  for (const { id, picture } of cuts) {
    const [card, drawn] = [keyed($("suggestions"), id), state.pictures[picture]];
    card.setAttribute("aria-pressed", id === sitting.style);
    card.nextSibling.setAttribute("aria-pressed", sitting.starred.includes(id));
    if (drawn && card.firstChild.getAttribute("src") !== drawn) card.firstChild.src = drawn;
  }
  $("no-cuts").hidden = !nothing;
  $("no-cuts").textContent = nothing ?? "";
  $("more-cuts").disabled = !more;
  $("provenance").textContent = PROVENANCE[hosted ? "hosted" : "builtIn"];
}

async function showMore() {
  const shown = state.view.cuts.map((cut) => cut.id);
  await change({ top: state.view.more });
  const added = state.view.cuts.find((cut) => !shown.includes(cut.id));
  if (added) keyed($("suggestions"), added.id).focus();
}

async function showSideBySide() {
  $("lineup-tiles").replaceChildren();
  $("lineup").showModal();
  const { tiles = [] } = await act("side_by_side", {}, { doing: "Lining them up" });
  const pick = (id) => id && (() => ($("lineup").close(), restyle({ style: id })));
  $("lineup-tiles").replaceChildren(...tiles.map(({ id, label, picture }) => tile(label, picture, pick(id))));
}

function setUpCuts() {
  $("more-cuts").onclick = showMore;
  $("side-by-side").onclick = showSideBySide;
  $("download-lineup").onclick = () => act("download_side_by_side", {}, PREPARING);
}
