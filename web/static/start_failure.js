// Waits for the table to start. A plain reload could land between two tries, and leave the browser on its error page.

import { morph } from "./morph.js";
import "./post.js";

const page = document.getElementById("trouble");

async function look() {
  const response = await fetch("/healthz");
  if (response.ok) return location.reload();
  morph(page, new DOMParser().parseFromString(await response.text(), "text/html").getElementById("trouble").innerHTML);
}
setInterval(() => look().catch(() => {}), 1000);
