// On a page that has no stream: sends a button's tap, and goes where its data-then says.

import { newId, post } from "./post.js";

const home = document.documentElement.classList.contains("kiosk") ? "kiosk" : "phone";

document.addEventListener("click", async ({ target }) => {
  const { send, then } = target.closest("[data-send]")?.dataset ?? {};
  if (send && (await post(`/${home}/tap`, { ...JSON.parse(send), id: newId() }))) location.assign(then);
});
