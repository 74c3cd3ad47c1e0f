// The hairstyle tab. Its pictures of the suggestions follow each answer, a few at a time.

const tab = new MirrorTab("hair", {
  blank: { uploads: [], cuts: [] },
  render,
  receiveFiles: receivePhotos,
  answered({ view, error }) {
    if (view && !error && view.cuts.some((cut) => !state.pictures[cut.picture])) tab.follow("draw_cuts");
  },
});
const { act, setMode, state, waiting } = tab;

/** Set some fields of the sitting. Quick changes of the same ones collapse into the last. */
function change(changes) {
  return act("change", { changes }, { key: Object.keys(changes).join() });
}

/** A change that is made to be seen. */
function restyle(changes) {
  if (tab.mode === "face") setMode("result");
  return change(changes);
}

function receivePhotos([file], kind) {
  if (kind === "portrait") return act("upload_portrait", {}, { file, doing: "Measuring your face" });
  if (kind === "style") return act("upload_style", {}, { file, doing: "Lifting off the hairstyle" });
  askWhich("What does this picture show?", [
    ["The person trying on", listing.portraits[0]?.thumbnail, () => receivePhotos([file], "portrait")],
    ["A hairstyle to try", listing.portraits.at(-1)?.thumbnail, () => receivePhotos([file], "style")],
  ]);
}

function render() {
  const { sitting, wearing } = state.view;
  const choose = (id) => act("choose_portrait", { id }, { doing: "Measuring the face", key: "portrait" });
  renderPicks(tab.part("people"), [...uploadsOf(state), ...listing.portraits], [sitting?.portrait], choose);
  for (const button of $$("[data-needs-style]")) button.disabled = !wearing;
  $("style-worn").textContent = capitalised(wearing ?? "");
  if (!sitting) return;
  renderFace();
  renderCuts();
  if (!waiting.some((job) => job.doing)) for (const show of [showWishes, showFinish]) show(sitting);
}

function start() {
  for (const setUp of [setUpWishes, setUpCuts, setUpFinish]) setUp();
  setUpOwnPhoto(tab, "Look straight at the camera", (file) => receivePhotos([file], "portrait"));
  $("verdict").onclick = () => setMode(tab.mode === "face" ? "result" : "face");
  return tab;
}
