// Sends a mix to the table, which says why if it cannot work.

import { fields } from "../fields.js";
import { post } from "../post.js";

const form = document.getElementById("mix");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { equipment = [], characters = [], ...rest } = fields(form);
  const mix = { ...rest, equipment, characters: characters.map(Number) };
  if (await post(form.getAttribute("action"), mix)) location.assign(location.pathname);
});
