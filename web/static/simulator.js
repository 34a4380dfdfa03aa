// The simulated table: pieces to drag, turn and turn over. The server draws them again for the recogniser.

import { complain } from "./post.js";

const STEPS = { ArrowLeft: [-30, 0], ArrowRight: [30, 0], ArrowUp: [0, -30], ArrowDown: [0, 30] };
const RISE = 14; // of each die on a stack, so that those below it show
const felt = document.getElementById("felt");
const cards = new Map();
let table, grip, keyTimer, picked;
let changes = 0;

function place({ element, x, y, degrees, storey }) {
  element.style.left = `${(100 * x) / table.size[0]}%`;
  element.style.top = `${(100 * (y - RISE * Math.max(0, storey - 1))) / table.size[1]}%`;
  element.style.rotate = `${degrees}deg`;
}

function show(view) {
  table = view;
  felt.closest(".workbench").classList.toggle("playing", view.is_playing && view.cards.length > 0);
  for (const [id, { element }] of cards) {
    if (!view.cards.some((card) => card.id === id) && cards.delete(id)) element.remove();
  }
  view.cards.forEach((card, height) => {
    const element = cards.get(card.id)?.element ?? felt.appendChild(document.createElement("img"));
    const alt = card.face_up || card.is_standing ? card.name : felt.dataset[card.name === "bag" ? "bag" : "back"];
    Object.assign(element, { draggable: false, tabIndex: 0, alt });
    element.classList.toggle("standing", card.is_standing);
    element.classList.toggle("locked", card.is_locked);
    element.classList.toggle("cut-out", card.width < view.card_width || card.name === "bag");
    if (element.dataset.name !== card.name) element.src = `/simulator/art/${card.name}.png?deal=${view.deal}`;
    Object.assign(element.dataset, { id: card.id, name: card.name });
    Object.assign(element.style, { width: `${(100 * card.width) / view.size[0]}%`, zIndex: height });
    cards.set(card.id, { ...card, element });
    place(cards.get(card.id));
  });
  pick(picked);
}

// The buttons below the table act on the piece that was touched last.
function pick(id) {
  picked = id;
  for (const card of cards.values()) card.element.classList.toggle("picked", card.id === id);
  for (const button of document.querySelectorAll(".handling button")) button.disabled = !cards.has(id);
}

async function exchange(options) {
  const asked = changes;
  const view = await fetch("/simulator/cards", options).then((response) => response.json(), () => null);
  if (view && !grip && !keyTimer && asked === changes) show(view);
}

function drop({ id, x, y, degrees, face_up }, isTurnedOver = false) {
  changes++;
  const body = JSON.stringify({ card: id, x, y, degrees, face_up: face_up !== isTurnedOver });
  exchange({ method: "POST", headers: { "Content-Type": "application/json" }, body });
}

function slide(card, x, y) {
  card.x = Math.min(Math.max(x, 0), table.size[0] * 1.07);
  card.y = Math.min(Math.max(y, 0), table.size[1]);
  card.element.style.zIndex = cards.size;
  place(card);
}

const cardAt = ({ target }) => cards.get(Number(target.dataset.id));
const under = (card) => [...cards.values()].filter((other) => Math.hypot(other.x - card.x, other.y - card.y) < 5);
const isOnAPile = (card) => card.name === "bag" || (under(card).length > 1 && under(card).every((c) => !c.face_up));
const turnOver = (card) => (card.is_locked ? complain(felt.dataset.locked) : drop(card, true));
const crosswise = (card) => drop({ ...card, degrees: Math.abs(card.degrees) > 45 ? 0 : 90 });

felt.addEventListener("pointerdown", (event) => {
  const card = cardAt(event);
  if (!card || event.button) return;
  pick(card.id);
  grip = { card, fromPile: isOnAPile(card), x: card.x, y: card.y, pointerX: event.clientX, pointerY: event.clientY };
  event.target.setPointerCapture(event.pointerId);
});
felt.addEventListener("pointermove", ({ clientX, clientY }) => {
  const zoom = grip && table.size[0] / felt.clientWidth;
  if (grip) slide(grip.card, grip.x + (clientX - grip.pointerX) * zoom, grip.y + (clientY - grip.pointerY) * zoom);
});
felt.addEventListener("lostpointercapture", () => {
  const { card, x, y, fromPile } = grip;
  grip = null;
  const distance = Math.hypot(card.x - x, card.y - y);
  if (distance > 5) drop(card, fromPile && distance > table.card_width); // a drawn card lands face up
});
felt.addEventListener("dblclick", (event) => cardAt(event) && turnOver(cardAt(event)));
felt.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  if (cardAt(event) && !grip) crosswise(cardAt(event));
});
felt.addEventListener("keydown", (event) => {
  const card = cardAt(event);
  const step = STEPS[event.key];
  if (event.key === "f") turnOver(card);
  if (event.key === "r") crosswise(card);
  if (!step) return;
  event.preventDefault();
  slide(card, card.x + step[0], card.y + step[1]);
  // It lands once the keys rest, so that passing over a wire cuts nothing.
  clearTimeout(keyTimer);
  keyTimer = setTimeout(() => {
    keyTimer = null;
    drop(card);
  }, 900);
});
felt.addEventListener("focusin", (event) => pick(cardAt(event).id));
document.getElementById("turn-over").addEventListener("click", () => turnOver(cards.get(picked)));
document.getElementById("crosswise").addEventListener("click", () => crosswise(cards.get(picked)));

exchange();
setInterval(exchange, 600);
