// The card that is being entered: its words, its points, its picture, and where its dice stand.

import { written } from "./box_keys.js";

const byId = (id) => document.getElementById(id);
const [editor, form, dice, preview, note] = ["editor", "bomb", "dice", "preview", "note"].map(byId);
const picture = byId("shown").firstElementChild;
const parts = () => [...preview.querySelectorAll(".space, .link:not(.upwards)")];
const drawn = () => preview.querySelector("[data-facts]");
const facts = () => JSON.parse(drawn()?.dataset.facts ?? "{}");

// A proposal never replaces what the owner has written, and their first touch keeps the picture.
export let draft;
let previews = 0;

function advice() {
  if (draft.chosen) return note.dataset.chosen;
  if (drawn()?.dataset.twin) return drawn().dataset.twin;
  if (draft.picture && drawn() && draft.spaces.length !== facts().feet) return note.dataset.feet;
  if (draft.doubts.length || draft.doubtsPoints) return note.dataset.doubtful;
  if (draft.shot && !draft.isOwn) return dice.value ? note.dataset.proposed : note.dataset.unread;
  return "";
}

function dot([x, y], place) {
  const mark = Object.assign(document.createElement("b"), { textContent: place + 1 });
  Object.assign(mark.style, { left: `${100 * x}%`, top: `${100 * y}%` });
  return mark;
}

function show() {
  for (const image of [picture, byId("fuse-picture")]) {
    image.hidden = !draft.picture;
    if (draft.picture && image.getAttribute("src") !== draft.picture) image.src = draft.picture;
  }
  byId("feet").replaceChildren(...draft.spaces.map(dot));
  byId("retake").hidden = draft.follows;
  if (!draft.follows) byId("no-card").textContent = byId("no-card").dataset.kept;
  parts().forEach((part, place) => {
    part.classList.toggle("doubtful", draft.doubts.includes(place));
    part.classList.toggle("chosen", place === draft.chosen?.place);
  });
  byId("points").classList.toggle("doubtful", draft.doubtsPoints);
  byId("copy").hidden = !drawn()?.dataset.twin;
  byId("save").hidden = !byId("copy").hidden;
  editor.classList.toggle("editing", Boolean(draft.number));
  note.textContent = advice();
}

async function redraw() {
  const asked = ++previews;
  editor.ariaBusy = "true";
  const query = new URLSearchParams({ dice: dice.value, number: draft.number ?? "", shot: draft.shot ?? "" });
  const response = await fetch(`/fuse/box/preview?${query}`).catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (asked !== previews) return;
  preview.innerHTML = html;
  editor.ariaBusy = "false";
  show();
}

function write({ dice: text = "", points, doubts = [], doubts_points: doubtsPoints = false }) {
  dice.value = text;
  for (const option of form.elements.points) option.checked = Number(option.value) === points;
  Object.assign(draft, { doubts, doubtsPoints, chosen: null });
}

function own() {
  draft.isOwn = true;
  draft.follows &&= !draft.picture;
}

export function startAgain() {
  draft = { follows: true, isOwn: false, spaces: [] };
  write({});
  redraw();
}

// What the camera shows, which may be nothing.
export function see({ shot, picture: seen, spaces = [], proposal }) {
  Object.assign(draft, { shot, picture: seen, spaces, follows: !(draft.isOwn && shot) });
  if (!draft.isOwn) write(proposal ?? {});
  redraw();
}

// A known card, or with its number, one of the box.
export function take({ number, picture: stored, spaces, ...card }) {
  if (number) draft = { number, picture: stored, spaces, follows: false };
  own();
  write(card);
  redraw();
}

// As it is saved, or nothing while its words make no card.
export function bomb() {
  const { number, shot, spaces } = draft;
  return drawn() && { type: "bomb", dice: dice.value, points: Number(form.elements.points.value), number, shot, spaces };
}

function press(key) {
  const { chosen } = draft;
  if (chosen) {
    chosen.words = written(chosen.words, key);
    dice.value = chosen.before + chosen.words + chosen.after;
    draft.doubts = draft.doubts.filter((place) => place !== chosen.place);
  } else dice.value = written(dice.value, key);
  own();
  redraw();
}

// The keys then write in its place, until it is tapped again.
function choose(part) {
  const place = parts().indexOf(part);
  const { plain, spans } = facts();
  const [start, end] = spans?.[place] ?? [];
  const isNew = part && place !== draft.chosen?.place;
  draft.chosen = isNew ? { place, before: plain.slice(0, start), words: "", after: plain.slice(end) } : null;
  own();
  show();
}

editor.addEventListener("click", ({ target }) => {
  const key = target.closest("[data-key]")?.dataset.key;
  if (key !== undefined) press(key);
});
preview.addEventListener("click", ({ target }) => choose(parts().find((part) => part.contains(target))));
dice.addEventListener("input", () => {
  Object.assign(draft, { doubts: [], chosen: null });
  own();
  redraw();
});
byId("points").addEventListener("change", () => {
  draft.doubtsPoints = false;
  own();
  show();
});
picture.addEventListener("click", ({ offsetX, offsetY }) => {
  if (draft.spaces.length >= (facts().feet ?? 6)) draft.spaces = []; // one tap too many starts again
  draft.spaces.push([offsetX / picture.width, offsetY / picture.height].map((share) => Math.min(1, Math.max(0, share))));
  own();
  show();
});
byId("retake").addEventListener("click", () => {
  Object.assign(draft, { shot: undefined, follows: true });
  show();
});
byId("clear").addEventListener("click", startAgain);
