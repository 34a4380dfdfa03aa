// Sends the room's forms, and keeps what their receivers report up to date.

import { morph } from "./morph.js";
import { post } from "./post.js";

const page = document.getElementById("room");

async function refresh() {
  const response = await fetch("/room/forms");
  if (response.ok) morph(page, await response.text());
}

page.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (!(await post(`/room/${form.id}/test`, Object.fromEntries(new FormData(form))))) return;
  await refresh();
  form.reset(); // to what was saved, which leaves the password out
});

page.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-off]") && (await post(`/room/${target.form.id}/off`))) await refresh();
});

async function keepLooking() {
  if (!document.hidden) await refresh().catch(() => {}); // the table may be restarting
  setTimeout(keepLooking, 700);
}
keepLooking();
