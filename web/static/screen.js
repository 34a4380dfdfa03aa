// Keeps a kiosk or a phone in step with the table.

import "./camera.js";
import "./taps.js";
import { follow, loseTheTable } from "./announcer.js";
import { closeSheets, openSheet, showSwitches } from "./controls.js";
import { morph } from "./morph.js";

const SILENCE_MS = 5000; // more than two missed heartbeats
const RETRY_MS = 700;
const BUZZ_MS = 2500;
const live = document.getElementById("live");
const offline = document.getElementById("offline");
const { page } = live.dataset;
const shown = () => ({ ...live.firstElementChild.dataset });
const otherTabs = new BroadcastChannel(page);
let stream, deadline;

// The phone may be in other hands by now, and a sheet may show the code too.
function hideSecrets() {
  document.documentElement.classList.remove("pinned");
  closeSheets();
  showSwitches();
}

// A request for a seat lies above any sheet, which only a modal dialog can.
function raiseClaims(again = false) {
  const claims = live.querySelector("#claims.to-answer");
  const isCovered = Boolean(document.querySelector(".sheet[open]"));
  if (!claims || (claims.matches(":modal") === isCovered && !again)) return;
  claims.close();
  if (isCovered) claims.showModal();
  else claims.setAttribute("open", "");
}
live.addEventListener("opened", () => raiseClaims(true));
live.addEventListener("close", () => raiseClaims(), true);

// An iPhone cannot vibrate and may be muted, so the screen's rim lights up too.
function buzz() {
  navigator.vibrate?.([200, 100, 200]);
  document.documentElement.classList.add("buzzing");
  setTimeout(() => document.documentElement.classList.remove("buzzing"), BUZZ_MS);
}

function show(html, catchingUp) {
  const before = shown();
  const buzzed = live.querySelector("[data-buzz]");
  morph(live, html);
  const { match, me, sound } = shown();
  if (match !== before.match || me !== before.me) hideSecrets();
  raiseClaims();
  showSwitches();
  if (!buzzed && live.querySelector("[data-buzz]")) buzz();
  follow(JSON.parse(sound), catchingUp);
}

function heard() {
  deadline = Date.now() + SILENCE_MS;
  offline.hidden = true;
}

function showOffline() {
  offline.hidden = false;
  loseTheTable();
}

function connect() {
  let catchingUp = true;
  stream?.close();
  deadline = Date.now() + SILENCE_MS;
  stream = new EventSource(`/${page}/stream`);
  if (!document.hidden) otherTabs.postMessage("connected");
  stream.addEventListener("beat", heard);
  stream.onmessage = ({ data }) => {
    heard();
    show(JSON.parse(data), catchingUp);
    catchingUp = false;
  };
  stream.onerror = async () => {
    const refused = stream.readyState === EventSource.CLOSED;
    stream.close();
    showOffline();
    deadline = Date.now() + RETRY_MS;
    // The join code may have changed, and a table that cannot start has a page that says why.
    if (refused && [403, 503].includes((await fetch(`/${page}`).catch(() => null))?.status)) location.reload();
  };
}

// A browser has six connections to the table for all its tabs, and taps need one.
function disconnect() {
  stream?.close();
  deadline = Infinity;
  loseTheTable();
}

function hide() {
  hideSecrets();
  if (page === "phone") disconnect(); // a kiosk behind another window still has to be heard
}

// Plain http has no wake lock, so phones do sleep, and wake with a line that only looks open.
setInterval(() => {
  if (Date.now() < deadline) return;
  showOffline();
  connect();
}, 200);
document.addEventListener("visibilitychange", () => (document.hidden ? hide() : connect()));
otherTabs.addEventListener("message", () => document.hidden && disconnect());
window.addEventListener("online", () => document.hidden || connect());
if (document.hidden) disconnect();
else connect();
if (location.hash) openSheet(location.hash.slice(1));
history.replaceState(null, "", location.pathname);
