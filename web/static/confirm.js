// A button with data-ask does nothing until its question has been answered with yes.

import { tapAgain } from "./double_tap.js";

const sheet = document.getElementById("confirm");
const yes = document.getElementById("confirm-yes");
let asked, isConfirmed;

const meaning = (button) => JSON.stringify(button.dataset);

function holdBack(event) {
  const button = event.target.closest("[data-ask]");
  if (!button || isConfirmed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  asked = { button, meant: meaning(button) };
  document.getElementById("confirm-question").textContent = button.dataset.ask;
  sheet.showModal();
}

document.addEventListener("click", holdBack, true);
yes.addEventListener("click", () => {
  const { button, meant } = asked;
  sheet.close();
  isConfirmed = true;
  if (button.isConnected && meaning(button) === meant) tapAgain(button); // the page may have moved on meanwhile
  isConfirmed = false;
});
