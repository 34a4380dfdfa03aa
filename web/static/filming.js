// A phone as the camera: asks to be allowed, and then posts one frame after another.

import { post } from "./post.js";

const FRAME_MS = 70;
const RETRY_MS = 1000;
const PATIENCE_MS = 4000;
const LONGEST_SIDE = 1920;
const LARGEST_FRAME = 2e6;
// At 20 frames a second, a lamp's bands stand still on any mains.
const WISHES = { video: { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 }, frameRate: { ideal: 20 } } };
const page = document.getElementById("filming");
const video = page.querySelector("video");
const canvas = document.createElement("canvas");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const ask = () => post("/ask", { key: new URLSearchParams(location.search).get("key") });
const request = (path, options) => fetch(path, { ...options, signal: AbortSignal.timeout?.(PATIENCE_MS) });
const battery = await navigator.getBattery?.().catch(() => null); // iPhones do not tell
let track, wakeLock, isHeld;
let quality = 0.8;

function show(state) {
  page.dataset.state = state;
  for (const part of page.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(state);
}

// A phone takes the lock and the camera away whenever the page is hidden.
async function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  document.getElementById("may-sleep").hidden = Boolean(wakeLock);
}

async function openCamera() {
  if (track?.readyState !== "live") {
    video.srcObject = await navigator.mediaDevices.getUserMedia(WISHES);
    [track] = video.srcObject.getVideoTracks();
    isHeld = false;
  }
  if (video.paused) await video.play();
}

// Browsers have no lock for focus and exposure that keeps their values.
async function holdWhiteBalance(hold) {
  if (hold === isHeld || !track.getCapabilities?.().whiteBalanceMode?.includes("manual")) return;
  isHeld = hold;
  await track.applyConstraints({ advanced: [{ whiteBalanceMode: hold ? "manual" : "continuous" }] }).catch(() => {});
}

function frame() {
  const zoom = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = video.videoWidth * zoom;
  canvas.height = video.videoHeight * zoom;
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
}

// Each is taken only when the one before has arrived, so it is always the newest.
async function film() {
  while (track.readyState === "live" && !track.muted && !video.paused && !document.hidden) {
    const due = pause(FRAME_MS);
    const body = await frame();
    if (body.size > LARGEST_FRAME) {
      quality *= 0.8;
      continue;
    }
    const response = await request(battery && !battery.charging ? `/frame?battery=${battery.level}` : "/frame", { method: "POST", body });
    if (!response.ok) return;
    const { blank, hold, low } = await response.json();
    show(blank ? "blank" : "live");
    document.getElementById("battery").hidden = !low;
    await holdWhiteBalance(hold);
    await due;
  }
}

async function takePart() {
  await stayAwake();
  try {
    await openCamera();
  } catch {
    show("no_camera");
    return;
  }
  const { state, number } = await (await request("/standing")).json();
  page.querySelector(".claim-number").textContent = number;
  if (state === "approved") await film();
  else if (page.dataset.state === "starting" && state === "unasked" && (await ask())) return;
  show(state === "approved" ? "offline" : state);
}

document.getElementById("again").addEventListener("click", () => (track ? ask() : location.reload()));
document.addEventListener("click", stayAwake); // Safari grants it only after a tap
show("starting");
for (;;) {
  if (!document.hidden) await takePart().catch(() => show("offline"));
  await pause(RETRY_MS);
}
