// A win or an explosion fills the screen for a moment, and then gives way to the game's own ending.

import { closeSheets } from "./controls.js";

const finale = document.getElementById("finale");
const SHOWN_MS = { defused: 3400, exploded: 3400, blast: 1600 };
const STILL_MS = 1600;
const BUZZES = { defused: [80, 60, 80, 60, 250], exploded: [700, 80, 300], blast: [250] };
const FLASH_GAP_MS = 1000; // so that an undo and a quick replay cannot make it flicker
let timer;
let shownAt = -Infinity;

export const isFinale = (effect) => effect in SHOWN_MS;

export function endFinale() {
  clearTimeout(timer);
  if (finale.matches(":popover-open")) finale.hidePopover();
}

function begin(effect, lines, isQuiet) {
  const isStill = isQuiet || matchMedia("(prefers-reduced-motion: reduce)").matches;
  const ms = isStill ? STILL_MS : SHOWN_MS[effect];
  const [headline, reason] = finale.querySelectorAll("[data-text]");
  headline.dataset.text = lines[0];
  reason.dataset.text = lines[1] ?? "";
  finale.className = `${effect} ${isStill ? "still" : "moving"}`;
  finale.style.setProperty("--lasts", `${ms}ms`);
  finale.style.setProperty("--letters", Math.max(6, lines[0].length / 2, ...lines[0].split(/[ -]/).map((word) => word.length)));
  if (effect !== "blast") closeSheets();
  finale.showPopover();
  if (!isQuiet && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZES[effect]);
  shownAt = performance.now();
  timer = setTimeout(endFinale, ms);
}

export function showFinale(effect, lines, isQuiet) {
  const wait = shownAt + FLASH_GAP_MS - performance.now();
  const next = () => {
    endFinale();
    finale.getAnimations({ subtree: true }); // lets the browser see it closed, so that its animations start again
    begin(effect, lines, isQuiet);
  };
  clearTimeout(timer);
  if (wait > 0) timer = setTimeout(next, wait);
  else next();
}

finale.addEventListener("click", endFinale);
