// Steps through the hardware's checks. The table keeps showing one for as long as this page keeps asking about it.

import { morph } from "./morph.js";
import { post } from "./post.js";

const page = document.getElementById("check");
let check = "prop/0";

async function refresh() {
  const asked = check;
  const response = await fetch(`/hardware/${asked}`);
  const html = await response.text();
  if (response.ok && asked === check) morph(page, html);
}

page.addEventListener("click", async ({ target }) => {
  const { go, board } = target.closest("button")?.dataset ?? {};
  if (board) await post("/hardware/board", { board });
  if (!go) return;
  await post(`/hardware/${(check = go)}`);
  refresh().catch(() => {});
});

async function keepLooking() {
  if (!document.hidden) await refresh().catch(() => {}); // the table may be restarting
  setTimeout(keepLooking, 400);
}
keepLooking();
