// The catalogue tab: files go in, each row is shown with its rule, and a run is followed to its end.

const POLL_MS = 600;
const KIND_BY_ENDING = { csv: "table", tsv: "table", xlsx: "table", toml: "rules", json: "garments" };
const IN_FOLDER = /\.(jpe?g|jfif|png|webp|avif|hei[cf]|tiff?|bmp|gif|json)$/i;
let pollTimer;

const tab = new Tab("catalogue", {
  blank: { files: { table: [], garments: [], people: [], rules: [] }, plan: null, outcomes: [] },
  render,
  receiveFiles,
  answered({ view }) {
    clearTimeout(pollTimer);
    const { files, plan, running } = state.view;
    if (view && files.table.length && !plan) tab.follow("plan", "Reading the table");
    else if (running || (files.table.length && !plan))
      pollTimer = setTimeout(() => tab.follow("open_tab"), view ? POLL_MS : RETRY_MS);
  },
});
const { act, state } = tab;

/** Dropped files are told apart by their endings, and photos by where they land or by asking. */
async function receiveFiles(files, target) {
  const kindOf = (file) => KIND_BY_ENDING[file.name.split(".").at(-1).toLowerCase()] ?? target;
  if (!files.every(kindOf))
    return askWhich("What do these photos show?", [
      ["People", listing.people[0]?.thumbnail, () => receiveFiles(files, "people")],
      ["Garments", listing.garments[0]?.thumbnail, () => receiveFiles(files, "garments")],
    ]);
  const adding = files.map((file) => addFile(file, kindOf(file)));
  const errors = (await Promise.all(adding)).map((answer) => answer.error).filter(Boolean);
  if (errors.length)
    tab.say(errors[0] + (errors.length > 1 ? ` ${errors.length - 1} more failed too.` : ""), true);
}

/** Browsers differ in the name that they send for a folder's file, so the folder goes apart from it. */
function addFile(chosen, kind) {
  const folder = chosen.webkitRelativePath.split("/").slice(0, -1).join("/");
  const file = new File([chosen], chosen.name);
  return act("add_file", { kind, folder }, { file, doing: "Adding " + file.name });
}

/** Its photos and looks, without the hidden files and documents that folders collect. */
function receiveFolder(files) {
  const isHidden = (file) => file.webkitRelativePath.includes("/.");
  const wanted = files.filter((file) => !isHidden(file) && IN_FOLDER.test(file.name));
  if (!wanted.length) return tab.say("There are no photos in that folder. Choose another.", true);
  receiveFiles(wanted, "garments");
}

function fileCard(kind, { id, name }) {
  const remove = { class: "icon take-off", "data-key": id, "aria-label": "Remove " + name, title: "Remove" };
  const picture = state.pictures[id];
  const save = { title: "Download it to edit", onclick: () => act("download_file", { id }, PREPARING) };
  const editable = kind === "table" || kind === "rules";
  const face = picture
    ? h("img", { src: picture, alt: name, title: name })
    : h(
        editable ? "button" : "span",
        { class: "named", ...(editable && save) },
        editable && icon("download"),
        name,
      );
  return h(
    "div",
    {},
    face,
    h("button", { ...remove, onclick: () => act("remove_file", { id }) }, icon("close")),
  );
}

function render() {
  for (const [kind, files] of Object.entries(state.view.files))
    rebuild($(kind + "-added"), files, () => files.map((file) => fileCard(kind, file)));
  renderRun();
}

function start() {
  onFiles($("folder-file"), receiveFolder);
  $("use-example").onclick = () => act("use_example", {}, { doing: "Fetching the example" });
  $("clear-order").onclick = () => act("clear");
  $("start-run").onclick = () => act("start_run", {}, { doing: "Starting" });
  $("stop-run").onclick = () => act("stop_run", {}, { doing: "Stopping" });
  $("download-zip").onclick = () => act("download_zip", {}, PREPARING);
  return tab;
}
