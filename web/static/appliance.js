// Turns the kiosk within the screen. The browser turns touches with it, which a compositor would have to be told.

const frame = document.querySelector("iframe");

// The Pi's touch displays are portrait panels, and most cases hold them on their side.
const turns = () => Number(localStorage.getItem("turns") ?? Number(innerHeight > innerWidth));

function turn() {
  frame.style.rotate = `${90 * turns()}deg`;
  frame.classList.toggle("sideways", turns() % 2 === 1);
}

window.addEventListener("turn", () => {
  localStorage.setItem("turns", (turns() + 1) % 4);
  turn();
});
window.addEventListener("resize", turn);
frame.addEventListener("load", () => frame.focus());
turn();
