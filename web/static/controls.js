// What a page does by itself: sheets, language, switches, and holding the code in view.

import "./double_tap.js";
import "./confirm.js";
import "./keyboard.js";

const root = document.documentElement;
const REMEMBERED = ["muted", "mirrored", "speaks"]; // never "pinned": a code is shown afresh by choice

export function showSwitches() {
  for (const button of document.querySelectorAll("[data-toggle]")) {
    button.setAttribute("aria-pressed", root.classList.contains(button.dataset.toggle));
  }
}

export function closeSheets() {
  for (const sheet of document.querySelectorAll(".sheet[open]")) sheet.close();
}

function toggle(name) {
  const on = root.classList.toggle(name);
  if (REMEMBERED.includes(name)) localStorage.setItem(name, on ? "on" : "");
  showSwitches();
}

export function openSheet(id, about) {
  const sheet = document.getElementById(id);
  if (!sheet?.matches(".sheet")) return;
  sheet.about = about && JSON.parse(about); // it completes the move that is tapped there
  sheet.showModal();
  sheet.dispatchEvent(new Event("opened", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".sheet") || target.closest("[data-close]")) target.closest("dialog")?.close();
  const { open, about, toggle: name, language } = target.closest("button, label[data-open] input")?.closest("button, label").dataset ?? {};
  if (open) openSheet(open, about);
  if (name) toggle(name);
  if (language) {
    document.cookie = `language=${language}; path=/; max-age=31536000; samesite=lax`;
    top.location.reload();
  }
});

function hold(event) {
  if (event.target.closest("[data-hold]") && [undefined, " ", "Enter"].includes(event.key)) root.classList.add("held");
}
document.addEventListener("pointerdown", hold);
document.addEventListener("keydown", hold);
for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) {
  window.addEventListener(release, () => root.classList.remove("held"));
}
document.addEventListener("contextmenu", (event) => event.target.closest("[data-hold]") && event.preventDefault());

for (const name of REMEMBERED) root.classList.toggle(name, Boolean(localStorage.getItem(name)));
showSwitches();
