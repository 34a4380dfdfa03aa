// The camera's page: a crop is dragged across the picture.

import "./camera.js";
import { showSwitches } from "./controls.js";
import { post } from "./post.js";

const root = document.documentElement;
const box = document.getElementById("crop-box");
let start;

// As shares of the picture, which may not fill its element.
function share({ clientX, clientY }) {
  const svg = document.querySelector(".outlines");
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  const { width, height } = svg.viewBox.baseVal;
  return [x / width, y / height].map((value) => Math.min(1, Math.max(0, value)));
}

function draw({ clientX, clientY }) {
  box.style.left = `${Math.min(start.clientX, clientX)}px`;
  box.style.top = `${Math.min(start.clientY, clientY)}px`;
  box.style.width = `${Math.abs(start.clientX - clientX)}px`;
  box.style.height = `${Math.abs(start.clientY - clientY)}px`;
}

function stop() {
  start = undefined;
  box.hidden = true;
}

document.addEventListener("pointerdown", (event) => {
  if (!root.classList.contains("cropping") || !event.target.closest(".outlines")) return;
  event.preventDefault();
  start = event;
  box.hidden = false;
  draw(event);
});
document.addEventListener("pointermove", (event) => start && draw(event));
document.addEventListener("pointercancel", stop);
document.addEventListener("pointerup", async (event) => {
  if (!start) return;
  const corners = [...share(start), ...share(event)];
  stop();
  if (await post("/camera/frame", { box: corners })) root.classList.remove("cropping");
  showSwitches();
});
