// The try-on tab opens on a finished example, or on the look in the page's address.

const tab = new MirrorTab("tryon", {
  blank: { garments: [], uploads: [], warnings: [] },
  render,
  receiveFiles: receivePhotos,
  answered({ select, picture }) {
    if (select) state.category = select;
    if (picture) refreshStages();
  },
  forget: () => $("film-picture").removeAttribute("src"),
});
const { act, say, setMode, state, waiting } = tab;

function render() {
  const dressed = state.view.garments.length > 0;
  if (!dressed && tab.mode !== "result") return setMode("result");
  for (const button of $$("[data-needs-outfit]")) button.disabled = !dressed;
  $("undo").disabled = !state.view.undo;
  $("redo").disabled = !state.view.redo;
  const { warnings } = state.view;
  $("warnings").hidden = !warnings.length;
  rebuild($("warnings"), warnings, () => warnings.map((warning) => h("li", {}, warning)));
  renderChoosing();
  renderWearing();
  renderPoints();
  renderExtras();
}

function undoByKeyboard(event) {
  const elsewhere = tab.panel.hidden || event.target.matches?.("input[type=text]");
  if (elsewhere || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  act(event.shiftKey ? "redo" : "undo");
}

function start() {
  for (const setUp of [setUpPoints, setUpChoosing, setUpWearing, setUpExtras]) setUp();
  for (const step of ["undo", "redo"]) $(step).onclick = () => act(step);
  document.addEventListener("keydown", undoByKeyboard);
  const link = new URLSearchParams(location.search).get("look");
  if (link) {
    tab.open();
    act("open_link", { link }, { doing: "Opening the look" });
  }
  return tab;
}
