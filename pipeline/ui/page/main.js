// Starts the page on the example that came with it, or on the look in its address.

function render() {
  const dressed = state.view.garments.length > 0;
  if (!dressed && mode() !== "result") return setMode("result");
  for (const button of $$("[data-needs-outfit]")) button.disabled = !dressed;
  renderChoosing();
  renderWearing();
  renderMirror();
  renderExtras();
}

function undoByKeyboard(event) {
  const typing = event.target.matches?.("input[type=text]");
  if (typing || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || !element.offsetParent)
    return;
  event.preventDefault();
  act(event.shiftKey ? "redo" : "undo");
}

async function start() {
  for (const setUp of [setUpMirror, setUpChoosing, setUpCamera, setUpWearing, setUpExtras]) setUp();
  for (const button of $$("[data-opens]")) button.onclick = () => $(button.dataset.opens).click();
  for (const button of $$("[data-closes]")) button.onclick = () => button.closest("dialog").close();
  document.addEventListener("keydown", undoByKeyboard);
  await receive(JSON.parse(JSON.stringify(opening.first)));
  const link = new URLSearchParams(location.search).get("look");
  if (link) act("open_link", { link }, { doing: "Opening the look" });
  else $("mirror").setAttribute("aria-busy", "false");
}

start();
