// Fills any [data-outlines] element with what the camera sees, twice a second.

import { morph } from "./morph.js";

export function showPicture(element) {
  const image = element.querySelector("image");
  if (element.querySelector("[data-live=true]")) {
    image.setAttribute("href", `/camera/picture.jpg?at=${Date.now()}`);
    image.onerror = () => image.removeAttribute("href");
  } else {
    image?.removeAttribute("href");
  }
}

async function refresh(element) {
  const response = await fetch("/camera/outlines");
  if (response.ok) morph(element, await response.text());
  if (element.hasAttribute("data-picture")) showPicture(element);
}

// The table serves the phone's page only once a host has asked for it.
document.addEventListener("opened", async ({ target }) => {
  const place = target.querySelector("#invitation");
  const response = place && (await fetch("/camera/phone"));
  if (response) place.innerHTML = response.ok ? await response.text() : (await response.json()).html;
});

async function keepLooking() {
  const element = document.querySelector("[data-outlines]");
  if (element && !document.hidden) await refresh(element).catch(() => {}); // the table may be restarting
  setTimeout(keepLooking, 500);
}
keepLooking();
