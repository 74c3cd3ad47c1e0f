// A photo from the webcam, with time to step back.

const COUNTDOWN = 5;
const NO_CAMERA = "The camera could not be opened. Allow it in your browser, or upload a photo.";
let countdownTimer;
let onPhoto;

async function openCamera(tab, advice, upload) {
  const video = { facingMode: "user", width: { ideal: 1920 }, height: { ideal: 1080 } };
  const stream = await navigator.mediaDevices?.getUserMedia({ video }).catch(() => null);
  if (!stream) return tab.say(NO_CAMERA, true);
  onPhoto = upload;
  $("camera-title").textContent = advice;
  $("video").srcObject = stream;
  $("camera").showModal();
}

function closeCamera() {
  clearTimeout(countdownTimer);
  $("countdown").textContent = "";
  for (const track of $("video").srcObject?.getTracks() ?? []) track.stop();
  $("video").srcObject = null;
}

function snapIn(seconds) {
  clearTimeout(countdownTimer);
  $("countdown").textContent = seconds || "";
  const { videoWidth: width, videoHeight: height } = $("video");
  if (seconds || !width) {
    countdownTimer = setTimeout(() => snapIn(Math.max(seconds - 1, 0)), 1000);
    return;
  }
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d").drawImage($("video"), 0, 0);
  $("camera").close();
  canvas.toBlob((blob) => onPhoto(new File([blob], "Camera photo")), "image/jpeg", 0.95);
}

function setUpCamera() {
  $("snap").onclick = () => snapIn(0);
  $("snap-later").onclick = () => snapIn(COUNTDOWN);
  $("camera").onclose = closeCamera;
}
