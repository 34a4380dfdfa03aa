// The test sound and the off switch.

import { post } from "./post.js";
import { play, wake } from "./sound.js";

const CHIME = [[523, 0.12], [659, 0.12], [784, 0.3]];

document.getElementById("beep").addEventListener("click", async () => {
  await wake();
  play({ tune: CHIME });
});
document.getElementById("shut-down")?.addEventListener("click", () => post("/doctor/shut-down"));
