// Sends a kiosk's or a phone's taps to the table, in the order in which they were made.

import "./first_start.js";
import "./lobby.js";
import { closeSheets } from "./controls.js";
import { deafUntil } from "./double_tap.js";
import { fields } from "./fields.js";
import { complain, newId, stopComplaining } from "./post.js";

const TRIES = 3;
const PATIENCE_MS = 4000;
const RETRY_MS = 700;
const live = document.getElementById("live");
let queue = Promise.resolve();
let counted; // the next number, where taps are counted and the screen may lag behind them

async function deliver(body) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      const response = await fetch(`/${live.dataset.page}/tap`, { ...request, signal: AbortSignal.timeout?.(PATIENCE_MS) });
      if (!response.ok) complain((await response.json()).html);
      return response.ok;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS)); // the same id, so it counts once
    }
  }
  complain();
  return false;
}

async function send(tap) {
  const { match, turn } = live.firstElementChild.dataset;
  const body = JSON.stringify({ ...tap, id: newId(), match: Number(match), turn: Number(turn) });
  stopComplaining();
  queue = queue.then(() => deliver(body));
  const isTaken = await deafUntil(queue);
  if (!isTaken) counted = undefined;
  return isTaken;
}

// Each die of a roll says how many came before it, and those still on their way count.
function count(move, field) {
  move[field] = Math.max(move[field], counted ?? 0);
  counted = move[field] + 1;
}

live.addEventListener("opened", () => (counted = undefined));

live.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tap]");
  if (!button) return;
  const tap = JSON.parse(button.dataset.tap);
  const sheet = button.closest("dialog");
  const field = button.closest("[data-counts]")?.dataset.counts;
  if (sheet?.about) tap.move = { ...sheet.about, ...tap.move };
  if (field) count(tap.move, field);
  if (!sheet?.classList.contains("stays") && !button.dataset.open) closeSheets();
  send(tap);
});

live.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const { into, form: tap } = form.dataset;
  if (into) closeSheets();
  const isTaken = await send({ ...JSON.parse(tap), ...(into ? { [into]: fields(form) } : fields(form)) });
  if (isTaken && !into) form.reset();
});
