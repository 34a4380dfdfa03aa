// The sliders, the switch for captions and the test of volumes.html.

import { hasCaptions, showCaption } from "./captions.js";
import { EFFECTS } from "./effects.js";
import { playStep } from "./music.js";
import { load, phrasebook } from "./phrases.js";
import { channels, isSilenced, setVolume, volume, wake } from "./sound.js";
import { tell } from "./voice.js";

const TEST_STEPS = 32;
const TEST_DANGER = 3;
const TEST_LEAD_MS = 1300;
const panel = document.getElementById("volumes");
const captions = document.getElementById("with-captions");
const test = document.getElementById("test-sound");

function show() {
  captions.setAttribute("aria-pressed", hasCaptions());
  document.getElementById("silenced").hidden = !isSilenced();
  for (const slider of panel.querySelectorAll("[type=range]")) slider.value = volume(slider.name);
}

async function playTest() {
  const [book, score] = await Promise.all([phrasebook(), load(test.dataset.music), wake()]);
  const { audio, music, effects } = channels();
  let at = audio.currentTime;
  for (let step = 0; step < TEST_STEPS; step++) at = playStep(music, at, score, TEST_DANGER, step);
  EFFECTS.cut(effects, audio.currentTime + 0.6);
  showCaption("sound", book.caption("cut"), TEST_LEAD_MS);
  showCaption("music", book.caption(`music ${TEST_DANGER}`), TEST_LEAD_MS);
  tell([book.say(["test", {}])], TEST_LEAD_MS, { isAloud: () => true });
  await new Promise((resolve) => setTimeout(resolve, 1000 * (at - audio.currentTime)));
}

panel.addEventListener("input", ({ target }) => setVolume(target.name, target.value));
captions.addEventListener("click", () => {
  localStorage.setItem("captions", hasCaptions() ? "" : "on");
  show();
});
test.addEventListener("click", () => {
  test.disabled = true;
  playTest().finally(() => (test.disabled = false));
});
document.addEventListener("mixed", show);
show();
