// Shows what is heard, or would be. The screens' own prompts serve screen readers.

import { isLoudspeaker } from "./sound.js";

const LINGER_MS = 1200;
const timers = {};

export const hasCaptions = () => (localStorage.getItem("captions") ?? (isLoudspeaker() ? "on" : "")) === "on";

function keepClearOfTheButtons() {
  const captions = document.getElementById("captions");
  const first = document.querySelector(".bar > :is(button, .button, span)");
  if (captions && first) captions.style.setProperty("--room", `${first.getBoundingClientRect().left - 4}px`);
}
window.addEventListener("resize", keepClearOfTheButtons);

// `row` is "music", "sound" or "speech".
export function showCaption(row, text, ms = 0) {
  const element = document.querySelector(`#captions .${row}`);
  if (!element) return;
  clearTimeout(timers[row]);
  element.dataset.text = hasCaptions() ? text : "";
  if (element.dataset.text) keepClearOfTheButtons();
  timers[row] = setTimeout(() => (element.dataset.text = ""), ms + LINGER_MS);
}

export function clearCaptions() {
  for (const row of Object.keys(timers)) showCaption(row, "");
}
