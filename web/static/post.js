// Asks something of the table, and shows a refusal.

import { deafUntil } from "./double_tap.js";

const SHOWN_MS = 5000;
const refusal = document.getElementById("refusal");
let timer;

export function complain(html, isGoodNews = false) {
  refusal.innerHTML = html ?? refusal.dataset.unsent;
  refusal.classList.toggle("note", isGoodNews);
  refusal.hidden = false;
  refusal.togglePopover?.(false); // and up again, above any sheet
  refusal.togglePopover?.(true);
  clearTimeout(timer);
  timer = setTimeout(stopComplaining, SHOWN_MS);
}

export function stopComplaining() {
  refusal.hidden = true;
}

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// Returns whether the table has taken it.
export async function post(path, body = {}) {
  const isBytes = body instanceof Blob;
  const headers = { "Content-Type": isBytes ? "application/octet-stream" : "application/json" };
  const sending = fetch(path, { method: "POST", headers, body: isBytes ? body : JSON.stringify(body) });
  const response = await deafUntil(sending.catch(() => null));
  if (response?.ok) stopComplaining();
  else complain((await response?.json().catch(() => null))?.html);
  return Boolean(response?.ok);
}

// A button with data-post sends its data-body there. It may say what was data-done, or go on to its data-then.
document.addEventListener("click", async ({ target }) => {
  const { post: path, body = "{}", done, then } = target.closest("[data-post]")?.dataset ?? {};
  if (!path || !(await post(path, JSON.parse(body)))) return;
  if (done) complain(done, true);
  if (then) location.assign(then);
});
