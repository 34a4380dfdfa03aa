// While a level of Defuse! is edited, shows how often it is won. Each answer rests on more trial bombs.

import { fields } from "../fields.js";

const SETTLE_MS = 300;
let edits = 0;
let asking = Promise.resolve();

async function sharpen(edit, sheet, shown) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" } };
  for (let batches = 1; edit === edits && sheet.open; batches++) {
    const body = JSON.stringify(fields(sheet.closest("form")));
    const { html, more } = await (await fetch(`/defuse/forecast/${batches}`, { ...request, body })).json();
    if (edit === edits) shown.innerHTML = html;
    if (!more) return;
  }
}

function forecast({ target }) {
  const sheet = target.closest("#own-level");
  if (!sheet) return;
  for (const slider of sheet.querySelectorAll("[type=range]")) slider.nextElementSibling.value = slider.value;
  const shown = sheet.querySelector("#forecast");
  const edit = ++edits;
  shown.textContent = shown.dataset.waiting;
  // One request at a time, or a dragged slider would queue up work for levels that nobody wants.
  const ask = () => sharpen(edit, sheet, shown).catch(() => edit === edits && (shown.textContent = ""));
  setTimeout(() => (asking = asking.then(ask)), SETTLE_MS);
}

// The editor starts from the level that was chosen last.
document.addEventListener("change", ({ target }) => {
  for (const [field, value] of Object.entries(JSON.parse(target.dataset.level ?? "{}"))) {
    const slider = target.form.elements[`own:${field}`];
    if (slider) slider.value = value;
  }
});
document.addEventListener("opened", forecast);
document.addEventListener("input", forecast);
