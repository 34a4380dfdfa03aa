// Steps through a replay in place, and takes the page back to the table when a game begins or is taken up again.

import { morph } from "./morph.js";

const PLAY_MS = 1500;
const { home } = document.querySelector("[data-home]").dataset;
let wanted, player;

async function go(href) {
  wanted = href;
  const page = new DOMParser().parseFromString(await (await fetch(href)).text(), "text/html");
  if (wanted !== href) return;
  const replay = page.getElementById("replay");
  if (!replay) return location.assign(href);
  morph(document.getElementById("replay"), replay.innerHTML);
  document.getElementById("frame").value = page.getElementById("frame").value;
  history.replaceState(null, "", href);
}

function play(on) {
  clearInterval(player);
  document.getElementById("play").setAttribute("aria-pressed", on);
  const next = () => document.querySelector("[rel=next][href]")?.href;
  if (on) player = setInterval(() => (next() ? go(next()) : play(false)), PLAY_MS);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest(".stepper a[rel][href]");
  if (link) {
    event.preventDefault();
    play(false);
    go(link.href);
  }
  if (event.target.id === "play") play(event.target.getAttribute("aria-pressed") !== "true");
});
document.addEventListener("input", ({ target }) => {
  if (target.id === "frame") go(`?step=${JSON.parse(target.dataset.steps)[target.value]}`);
});

let table;
new EventSource(`/${home}/stream`).onmessage = ({ data }) => {
  const html = JSON.parse(data);
  const now = { match: html.match(/data-match="(\d+)"/)[1], over: /id="(ending|lobby)"/.test(html) };
  if (table && (table.match !== now.match || (table.over && !now.over))) location.assign(`/${home}`);
  table = now;
};
