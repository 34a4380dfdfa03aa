// The editor for the cards of a FUSE box: keys that write a card out, and taps on its picture.

import { post } from "../post.js";

const form = document.getElementById("bomb");
const preview = document.getElementById("preview");
const shown = document.getElementById("shown");
const [picture, trouble] = shown.children;
const { dice, points } = form.elements;
let spaces = [];
let saving = false;

async function showPreview() {
  const asked = dice.value;
  const response = await fetch(`/fuse/box/preview?dice=${encodeURIComponent(asked)}`);
  const html = await response.text();
  if (response.ok && asked === dice.value) preview.innerHTML = html;
}

function written(text, key) {
  if (!key) return text.replace(/\s*(\p{L}+|\S)\s*$/u, "");
  if (key === "stack" && text.trim()) return `${text}; stack`;
  const joined = ",/".includes(key) || text.endsWith("/") || (/\d$/.test(text) && /\d/.test(key));
  return joined || !text ? text + key : `${text} ${key}`;
}

// The page is drawn afresh, which also clears it for the next card.
async function change(body) {
  if (saving) return;
  saving = true;
  if (await post("/fuse/box", body)) location.reload();
  else saving = false;
}

document.addEventListener("click", ({ target }) => {
  const { key, change: body } = target.closest("button")?.dataset ?? {};
  if (body) {
    target.closest("dialog").close();
    change(JSON.parse(body));
  } else if (key !== undefined) {
    dice.value = written(dice.value, key);
    showPreview();
  }
});
dice.addEventListener("input", showPreview);

picture.addEventListener("click", ({ offsetX, offsetY }) => {
  if (spaces.length >= (preview.firstElementChild?.dataset.feet ?? 6)) spaces = []; // one tap too many starts again
  spaces.push([offsetX / picture.width, offsetY / picture.height].map((share) => Math.min(1, Math.max(0, share))));
  const dots = spaces.map(([x, y], place) => {
    const dot = Object.assign(document.createElement("b"), { textContent: place + 1 });
    Object.assign(dot.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    return dot;
  });
  shown.replaceChildren(picture, trouble, ...dots);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (preview.querySelector("[data-feet]")) change({ type: "bomb", dice: dice.value, points: Number(points.value), spaces });
});

async function look() {
  const response = await fetch("/fuse/box/shown");
  if (response.ok) {
    const reader = new FileReader();
    reader.onload = () => (picture.src = reader.result);
    reader.readAsDataURL(await response.blob());
  }
  trouble.innerHTML = response.ok ? "" : (await response.json()).html;
  picture.hidden = !response.ok;
}

async function keepLooking() {
  if (!document.hidden) await look().catch(() => {}); // the table may be restarting
  setTimeout(keepLooking, 1000);
}
form.reset();
showPreview();
keepLooking();
