// The test sound, the off switch, and restoring a backup.

import { post } from "./post.js";
import { play, wake } from "./sound.js";

const CHIME = [[523, 0.12], [659, 0.12], [784, 0.3]];

document.getElementById("beep").addEventListener("click", async () => {
  await wake();
  play({ tune: CHIME });
});
document.getElementById("shut-down")?.addEventListener("click", () => post("/doctor/shut-down"));

const PIECE_BYTES = 256 * 1024;
const upload = document.getElementById("upload");
const progress = document.getElementById("restoring");

async function uploaded(file) {
  for (let at = 0; at < file.size; at += PIECE_BYTES) {
    progress.lastElementChild.value = at / file.size;
    if (!(await post(`/doctor/upload?at=${at}`, file.slice(at, at + PIECE_BYTES)))) return false;
  }
  return true;
}

// The table starts again with it, and has done so once it answers under another number.
async function waitForTheTable() {
  const response = await fetch("/healthz").catch(() => null);
  const started = response?.headers.get("Started");
  if (response && started !== progress.dataset.started) location.assign(document.documentElement.classList.contains("kiosk") ? "/kiosk" : "/phone");
  else setTimeout(waitForTheTable, 500);
}

document.addEventListener("click", async ({ target }) => {
  const name = target.closest("[data-restore]")?.dataset.restore;
  if (name === undefined) return;
  progress.hidden = false;
  const isReady = name || (await uploaded(upload.files[0]));
  if (isReady && (await post("/doctor/restore", { name }))) waitForTheTable();
  else progress.hidden = true;
});
upload.addEventListener("change", () => (document.getElementById("restore-upload").disabled = !upload.files[0]?.size));
