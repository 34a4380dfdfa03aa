// Opens the first start on a table that has never been played on, and goes on with it after a change of page or language.

import { openSheet } from "./controls.js";

const live = document.getElementById("live");
const root = document.documentElement;
const isNew = live.querySelector("[data-unplayed]") && !localStorage.getItem("started");
const isTheWayIn = root.classList.contains("at-the-front") || window.name === "appliance";
const step = sessionStorage.getItem("first-start") ?? (isNew && isTheWayIn && "first-start-1");

function noteTheStep({ target }) {
  if (!target.matches(".first-start")) return;
  const open = live.querySelector(".first-start[open]");
  if (open) return sessionStorage.setItem("first-start", open.id);
  sessionStorage.removeItem("first-start");
  localStorage.setItem("started", "yes");
}

live.addEventListener("opened", noteTheStep);
live.addEventListener("close", noteTheStep, true);
if (step && live.querySelector("#first-start")) {
  root.classList.add("at-the-front");
  openSheet(step);
}
