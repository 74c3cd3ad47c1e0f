// Choosing the person and the clothes: examples, files, drops and the clipboard.

const categoryWords = Object.fromEntries(opening.categories);
const uploaders = { person: uploadPerson, garment: uploadGarment };

function uploadPerson(file) {
  return act("upload_person", {}, { file, doing: "Looking at your photo" });
}

async function uploadGarment(file) {
  const { choose } = await act("upload_garment", {}, { file, doing: "Cutting out the garment" });
  if (!choose) return;
  const options = choose.map(({ id, label }) => [label, state.pictures[id], () => putOn(id)]);
  await askWhich("Which of the model’s clothes?", options);
}

function putOn(id) {
  return act("put_on", { id }, { doing: "Putting it on" });
}

/** `options` are a label, a picture and what to do. Resolves when the dialog closes. */
function askWhich(title, options) {
  const pick = (then) => () => ($("choice").close(), then());
  $("choice-title").textContent = title;
  $("choice-options").replaceChildren(
    ...options.map(([label, picture, then]) => tile(label, picture, pick(then))),
  );
  $("choice").showModal();
  return new Promise((closed) => ($("choice").onclose = closed));
}

function askWhatItShows(file) {
  const guess = (kind) => opening[kind][0]?.thumbnail;
  askWhich("What does this picture show?", [
    ["The person trying on", guess("people"), () => uploadPerson(file)],
    ["Clothes to try on", guess("garments"), () => uploadGarment(file)],
  ]);
}

async function uploadAll(kind, files) {
  const uploads = kind === "person" ? files.slice(0, 1) : files;
  let error;
  for (const file of uploads) {
    await uploaders[kind](file);
    error = shownError() ?? error;
  }
  if (error) say(error, true);
}

function shownError() {
  return $("message").matches(".error:not([hidden])") ? $("message-text").textContent : null;
}

function renderChoosing() {
  const { view, pictures, filter } = state;
  const uploads = view.uploads.map((item) => ({
    ...item,
    label: view.labels[item.id],
    thumbnail: pictures[item.id],
  }));
  const rank = (item) => Object.keys(categoryWords).indexOf(item.category);
  const people = [...uploads.filter((item) => !item.category), ...opening.people];
  const garments = [
    ...uploads.filter((item) => item.category),
    ...[...opening.garments].sort((a, b) => rank(a) - rank(b)),
  ];
  const choosePerson = (id) => act("choose_person", { id }, { doing: "Changing over", key: "person" });
  renderPicks($("people"), people, [view.person], choosePerson);
  const worn = view.garments.map((garment) => garment.piece);
  const shown = garments.filter((item) => !filter || item.category === filter);
  renderPicks($("wardrobe"), shown, worn, (id, isWorn) => (isWorn ? act("take_off", { id }) : putOn(id)));
  for (const chip of $$("#filters button")) chip.setAttribute("aria-pressed", chip.value === (filter ?? ""));
}

function renderPicks(container, items, chosen, onpick) {
  const pick = ({ id, label, thumbnail }) => {
    const onclick = () => onpick(id, button.getAttribute("aria-pressed") === "true");
    const button = h("button", { class: "pick", "data-key": id, title: label, onclick });
    button.append(h("img", { src: thumbnail, alt: label }));
    return button;
  };
  rebuild(
    container,
    items.map((item) => item.id),
    () => items.map(pick),
  );
  for (const button of container.children)
    button.setAttribute("aria-pressed", chosen.includes(button.dataset.key));
}

async function pasteFromClipboard() {
  for (const item of (await navigator.clipboard?.read?.().catch(() => [])) ?? []) {
    const type = item.types.find((name) => name.startsWith("image/"));
    if (type) return uploadPerson(new File([await item.getType(type)], "Pasted photo", { type }));
  }
  say("No picture could be read from the clipboard. Copy one, then press Ctrl+V or ⌘V.");
}

function receiveFiles(event, transfer, kind) {
  const files = [...transfer.files];
  if (!files.length || !element.offsetParent) return;
  event.preventDefault();
  if (kind) uploadAll(kind, files);
  else askWhatItShows(files[0]);
}

function onFiles(input, then) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) then(files);
  };
}

function setUpChoosing() {
  const chip = ([value, label]) =>
    h("button", { value, onclick: () => ((state.filter = value || null), render()) }, label);
  $("filters").append(...[["", "All"], ...opening.categories].map(chip));
  for (const kind of Object.keys(uploaders)) onFiles($(kind + "-file"), (files) => uploadAll(kind, files));
  $("paste").onclick = pasteFromClipboard;
  document.addEventListener("paste", (event) => receiveFiles(event, event.clipboardData));
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) =>
    receiveFiles(event, event.dataTransfer, event.target.closest("[data-drop]")?.dataset.drop);
}
