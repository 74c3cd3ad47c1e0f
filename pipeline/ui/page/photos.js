// Choosing photos: examples, files and the clipboard.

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

/** A tab's uploads, in the form of the listing's examples. */
function uploadsOf({ view, pictures }) {
  return view.uploads.map((item) => ({ ...item, label: view.labels[item.id], thumbnail: pictures[item.id] }));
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

function onFiles(input, then) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) then(files);
  };
}

/** One after another. A file that fails costs only itself, and its error outlasts the rest. */
async function uploadEach(tab, files, upload) {
  let error;
  for (const file of files) error = (await upload(file)).error ?? error;
  if (error) tab.say(error, true);
}

async function pasteFromClipboard(tab, upload) {
  for (const item of (await navigator.clipboard?.read?.().catch(() => [])) ?? []) {
    const type = item.types.find((name) => name.startsWith("image/"));
    if (type) return upload(new File([await item.getType(type)], "Pasted photo", { type }));
  }
  tab.say("No picture could be read from the clipboard. Copy one, then press Ctrl+V or ⌘V.");
}

/** The buttons under a row of people. */
function setUpOwnPhoto(tab, cameraAdvice, upload) {
  tab.part("camera").onclick = () => openCamera(tab, cameraAdvice, upload);
  tab.part("paste").onclick = () => pasteFromClipboard(tab, upload);
}
