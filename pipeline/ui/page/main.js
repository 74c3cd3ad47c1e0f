// Starts the tabs, switches between them, and hands each the files that are meant for it.

const TAB_KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const tabs = {};
/** The examples and limits, which come before any tab starts. */
let listing;

const currentTab = () => Object.values(tabs).find((tab) => !tab.panel.hidden);

function showTab(name) {
  for (const button of $$("[role=tab]")) {
    const panel = $(button.getAttribute("aria-controls"));
    panel.hidden = panel.id !== name;
    button.setAttribute("aria-selected", !panel.hidden);
    button.tabIndex = panel.hidden ? -1 : 0;
  }
  tabs[name]?.open();
}

function switchByKeyboard(event) {
  const buttons = $$("[role=tab]");
  const step = buttons.indexOf(event.target) + TAB_KEYS[event.key];
  const index = { Home: 0, End: -1 }[event.key] ?? step % buttons.length;
  if (Number.isNaN(index)) return;
  event.preventDefault();
  buttons.at(index).focus();
  buttons.at(index).click();
}

/** `from` makes a photo of its result, which the tab called `to` then takes up with the action `choose`. */
async function carry(from, action, to, choose) {
  const { carried } = await from.act(action, {}, { doing: "Taking it across" });
  if (!carried) return;
  tabs[to].act(choose, { id: carried }, { doing: "Changing over" });
  showTab(to);
  $("tab-" + to).focus();
}

function receiveFiles(event, transfer) {
  if (!transfer.files.length || element.querySelector("dialog[open]")) return;
  event.preventDefault();
  const kind = event.type === "drop" ? event.target.closest("[data-drop]")?.dataset.drop : undefined;
  currentTab().hooks.receiveFiles([...transfer.files], kind);
}

async function forgetEverything() {
  for (const tiles of $$("dialog .tiles")) tiles.replaceChildren();
  const answers = await Promise.all(Object.values(tabs).map((tab) => tab.forget()));
  if (!keys.browser && !answers.some((answer) => answer?.error)) currentTab().say(NO_BROWSER_KEY, true);
}

function setUpPage() {
  for (const button of $$("[data-opens]")) button.onclick = () => $(button.dataset.opens).click();
  for (const button of $$("[data-closes]")) button.onclick = () => button.closest("dialog").close();
  for (const input of $$("input[data-kind]"))
    onFiles(input, (files) =>
      tabs[input.closest("[role=tabpanel]").id].hooks.receiveFiles(files, input.dataset.kind),
    );
  document.addEventListener("paste", (event) => receiveFiles(event, event.clipboardData));
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => (event.preventDefault(), receiveFiles(event, event.dataTransfer));
  $("forget").onclick = forgetEverything;
  setUpCamera();
}

async function openPage(starts) {
  for (const button of $$("[role=tab]")) button.onclick = () => showTab(button.getAttribute("aria-controls"));
  $("tabs").onkeydown = switchByKeyboard;
  while (!(listing = await server.listing(null))) await new Promise((later) => setTimeout(later, RETRY_MS));
  for (const tab of starts.map((start) => start())) tabs[tab.name] = tab;
  setUpPage();
  for (const tab of Object.values(tabs)) {
    tab.render();
    tab.panel.inert = false;
  }
  currentTab().open();
}
