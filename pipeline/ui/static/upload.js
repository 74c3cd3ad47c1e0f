// Sends chosen, dropped, pasted or photographed files to the server's memory, and then triggers "upload".

const IN_FOLDER = /\.(jpe?g|jfif|png|webp|avif|hei[cf]|tiff?|bmp|gif|json)$/i;
const COUNTDOWN = 5;
const OFFLINE = "The fitting room did not answer. Check your connection and try again.";
const NO_CAMERA = "The camera could not be opened. Allow it in your browser, or upload a photo.";
const NO_CLIPBOARD = "No picture could be read from the clipboard. Copy one, then press Ctrl+V or ⌘V.";
const part = (selector) => element.querySelector(selector);
let countdownTimer;

/** Browsers differ in the name that they send for a folder's file, so the folder goes apart from it. */
async function sendOne(chosen) {
  if (chosen.size > props.most_bytes)
    return { error: `${chosen.name}: the file is over ${props.most_bytes / 1e6} MB. Save a smaller copy.` };
  const folder = (chosen.webkitRelativePath ?? "").split("/").slice(0, -1).join("/");
  const data = { keys: JSON.stringify(fittingRoom.keys()), folder, file: new File([chosen], chosen.name) };
  return (await server.receive({ binary: true, data }).catch(() => null)) ?? { error: OFFLINE };
}

async function send(files) {
  const answers = [];
  fittingRoom.begin();
  for (const file of props.takes ? files : files.slice(0, 1)) answers.push(await sendOne(file));
  const field = (name) => answers.map((answer) => answer[name]).filter(Boolean);
  trigger("upload", { ids: field("id"), errors: field("error") });
  setTimeout(fittingRoom.end, 100);
}

const refuse = (error) => trigger("upload", { ids: [], errors: [error] });

function receive(event, transfer) {
  if (event.defaultPrevented || !transfer?.files.length || !element.closest("[role=tabpanel]")?.offsetParent) return;
  event.preventDefault();
  send([...transfer.files]);
}

async function paste() {
  for (const item of (await navigator.clipboard?.read?.().catch(() => [])) ?? []) {
    const type = item.types.find((name) => name.startsWith("image/"));
    if (type) return send([new File([await item.getType(type)], "Pasted photo", { type })]);
  }
  refuse(NO_CLIPBOARD);
}

/** It opens under its button, which is on screen even in a frame. */
async function openCamera() {
  closeCamera();
  const video = { facingMode: "user", width: { ideal: 1920 }, height: { ideal: 1080 } };
  const stream = await navigator.mediaDevices?.getUserMedia({ video }).catch(() => null);
  if (!stream) return refuse(NO_CAMERA);
  part("video").srcObject = stream;
  part(".viewfinder").hidden = false;
  part(".viewfinder").scrollIntoView({ block: "end" });
  part(".later").focus({ preventScroll: true });
}

function closeCamera() {
  clearTimeout(countdownTimer);
  for (const track of part("video").srcObject?.getTracks() ?? []) track.stop();
  part("video").srcObject = null;
  part("output").textContent = "";
  part(".viewfinder").hidden = true;
  part(".camera").focus({ preventScroll: true });
}

function snapIn(seconds) {
  clearTimeout(countdownTimer);
  part("output").textContent = seconds || "";
  const { videoWidth: width, videoHeight: height } = part("video");
  if (seconds || !width) {
    countdownTimer = setTimeout(() => snapIn(Math.max(seconds - 1, 0)), 1000);
    return;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(part("video"), 0, 0);
  closeCamera();
  canvas.toBlob((blob) => send([new File([blob], "Camera photo")]), "image/jpeg", 0.95);
}

part("input").onchange = ({ target }) => {
  const files = [...target.files].filter((file) => !target.webkitdirectory || IN_FOLDER.test(file.name));
  if (files.length) send(files.filter((file) => !file.name.startsWith(".") || !target.webkitdirectory));
  target.value = "";
};
const dropZone = props.words ? element.closest(".card") : document;
dropZone.addEventListener("dragover", (event) => event.preventDefault());
dropZone.addEventListener("drop", (event) => receive(event, event.dataTransfer));
if (props.words) part(".choose").onclick = () => part("input").click();
else document.addEventListener("paste", (event) => receive(event, event.clipboardData));
if (props.camera) {
  part(".camera").onclick = openCamera;
  part(".paste").onclick = paste;
  part(".cancel").onclick = closeCamera;
  part(".now").onclick = () => snapIn(0);
  part(".later").onclick = () => snapIn(COUNTDOWN);
  new ResizeObserver(() => !element.offsetParent && part("video").srcObject && closeCamera()).observe(element);
}
