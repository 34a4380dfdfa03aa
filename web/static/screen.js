// Keeps a kiosk or a phone in step with the table, and sends its taps.

import "./camera.js";
import "./forecast.js";
import "./picking.js";
import { closeSheets, showSwitches } from "./controls.js";
import { fields } from "./fields.js";
import { morph } from "./morph.js";
import { play, say } from "./sound.js";

const SILENCE_MS = 5000; // more than two missed heartbeats
const RETRY_MS = 700;
const live = document.getElementById("live");
const offline = document.getElementById("offline");
const refusal = document.getElementById("refusal");
const { page } = live.dataset;
const shown = () => ({ ...live.firstElementChild.dataset });
let said, stream, deadline, refusalTimer;

function show(html, catchingUp) {
  const before = shown();
  const buzzed = live.querySelector("[data-buzz]");
  morph(live, html);
  const { match, cue, quiet } = shown();
  if (match !== before.match) {
    document.documentElement.classList.remove("pinned"); // the phone may be in other hands by now
    closeSheets();
  }
  showSwitches();
  if (!buzzed && live.querySelector("[data-buzz]")) navigator.vibrate?.([200, 100, 200]);
  if (!catchingUp && quiet === "false" && cue !== before.cue && JSON.parse(cue)) play(JSON.parse(cue));
  const speaks = page === "kiosk" || document.documentElement.classList.contains("speaks");
  const call = live.querySelector("[data-say]")?.dataset.say;
  if (speaks && call && said !== `${match} ${call}`) {
    said = `${match} ${call}`;
    say(call).catch(() => {}); // the clock shows it too
  }
}

function heard() {
  deadline = Date.now() + SILENCE_MS;
  offline.hidden = true;
}

function connect() {
  let catchingUp = true;
  stream?.close();
  deadline = Date.now() + SILENCE_MS;
  stream = new EventSource(`/${page}/stream`);
  stream.addEventListener("beat", heard);
  stream.onmessage = ({ data }) => {
    heard();
    show(JSON.parse(data), catchingUp);
    catchingUp = false;
  };
  stream.onerror = async () => {
    const refused = stream.readyState === EventSource.CLOSED;
    stream.close();
    offline.hidden = false;
    deadline = Date.now() + RETRY_MS;
    // A table with a new journal has a new join code, and one that cannot start has a page that says why.
    if (refused && [403, 503].includes((await fetch(`/${page}`).catch(() => null))?.status)) location.reload();
  };
}

// Plain http has no wake lock, so phones do sleep, and wake with a line that only looks open.
setInterval(() => {
  if (Date.now() < deadline) return;
  offline.hidden = false;
  connect();
}, 200);
document.addEventListener("visibilitychange", () => (document.hidden ? closeSheets() : connect())); // a sheet may show the code
window.addEventListener("online", connect);
connect();

function complain(html) {
  refusal.innerHTML = html;
  refusal.hidden = false;
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => (refusal.hidden = true), 4000);
}

async function send(tap) {
  const { match, turn } = shown();
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const body = JSON.stringify({ ...tap, id, match: Number(match), turn: Number(turn) });
  refusal.hidden = true;
  for (let tries = 0; tries < 3; tries++) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(`/${page}/tap`, { method: "POST", headers, body, signal: AbortSignal.timeout?.(2500) });
      if (!response.ok) complain((await response.json()).html);
      return response.ok;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS)); // the same id, so it counts once
    }
  }
  complain(refusal.dataset.unsent);
  return false;
}

live.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tap]");
  if (!button) return;
  const tap = JSON.parse(button.dataset.tap);
  const sheet = button.closest("dialog");
  if (sheet?.about) tap.move = { ...sheet.about, ...tap.move };
  if (!sheet?.classList.contains("stays")) closeSheets();
  send(tap);
});

live.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const { into, form: tap } = form.dataset;
  if (into) closeSheets();
  const sent = await send({ ...JSON.parse(tap), ...(into ? { [into]: fields(form) } : fields(form)) });
  if (sent && !into) form.reset();
});
