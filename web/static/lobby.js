// The way from the front door into the lobby, whose choices outlast a visit to another page.

import { closeSheets, showSwitches } from "./controls.js";

const root = document.documentElement;
const live = document.getElementById("live");
const offers = () => live.querySelector(".games");
const inputs = () => [...(offers()?.querySelectorAll("input") ?? [])];
const isBox = (input) => ["radio", "checkbox"].includes(input.type);
const keyOf = (input) => `${input.parentElement.closest("[id]").id} ${input.name} ${isBox(input) ? input.value : ""}`;

function remember() {
  const changed = inputs().filter((input) => (isBox(input) ? input.checked !== input.defaultChecked : input.value !== input.defaultValue));
  const choices = changed.map((input) => [keyOf(input), isBox(input) ? input.checked : input.value]);
  sessionStorage.setItem("choices", JSON.stringify(choices));
}

// Each key names the last game, so the choices for an earlier one match nothing.
function restore() {
  const choices = new Map(JSON.parse(sessionStorage.getItem("choices")));
  for (const input of inputs().filter((input) => choices.has(keyOf(input)) && !input.disabled)) {
    input[isBox(input) ? "checked" : "value"] = choices.get(keyOf(input));
    if (!isBox(input)) input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function leaveTheFront() {
  root.classList.remove("at-the-front");
  showSwitches();
}

// After one, people want another round.
function noticeAGame() {
  if (!live.querySelector(".lobby, .arrive")) leaveTheFront();
}

function choose(game, isGuided) {
  const tab = offers().querySelector(`[name=game][value="${game}"]`);
  const offer = tab.closest("label").nextElementSibling;
  const first = offer.querySelector("[data-first]");
  tab.checked = true;
  if (first?.checked) offer.reset();
  if (first && isGuided) {
    first.checked = true;
    first.dispatchEvent(new Event("change", { bubbles: true })); // a game may choose a way to play with it
  }
  remember();
  closeSheets();
  leaveTheFront();
}

live.addEventListener("change", ({ target }) => target.closest(".games") && remember());
live.addEventListener("click", ({ target }) => {
  const { game, guided } = target.closest("#front [data-game]")?.dataset ?? {};
  if (game) choose(game, guided !== undefined);
});
new MutationObserver(noticeAGame).observe(live.firstElementChild, { childList: true });
noticeAGame();
restore();
