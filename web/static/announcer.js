// Turns the table's announcements into music, effects, speech, captions and finales.

import { clearCaptions, hasCaptions, showCaption } from "./captions.js";
import { EFFECTS, LEAD_S } from "./effects.js";
import { endFinale, isFinale, showFinale } from "./finale.js";
import { playMusic, stopMusic } from "./music.js";
import { load, phrasebook } from "./phrases.js";
import { channels, isBlocked, isHeard, isLoudspeaker, isSilenced, setQuiet, wake } from "./sound.js";
import { hurry, hush, prompt, tell } from "./voice.js";

const APART_S = 0.3; // the effects of moves that arrive together
const USUAL_LEAD_S = 0.25;
const blocked = document.getElementById("sound-blocked");
let table = null; // as the last screen had it, while there is a link
let heard = 0; // the number of the last announcement
let captionedDanger = null;
let following = Promise.resolve();

async function tuneMusic() {
  const wantsSound = table?.game && isLoudspeaker() && !isSilenced();
  blocked.hidden = !(wantsSound && isBlocked());
  if (!blocked.hidden) wake(); // a tap beside this frame counts too
  const score = wantsSound && (await load(`${table.game}/music.json`).catch(() => null));
  if (score && table?.game && table.danger !== null && isHeard("music")) playMusic(score, table.danger);
  else stopMusic();
}
document.addEventListener("mixed", tuneMusic);
if (isLoudspeaker()) channels(); // it takes a moment to start

function playEffect(effect, book, after) {
  showCaption("sound", book.caption(effect), 800);
  if (!isHeard("effects")) return;
  const { audio, effects } = channels();
  EFFECTS[effect](effects, audio.currentTime + after);
}

function silence() {
  hush();
  clearCaptions();
  endFinale();
}

async function announce({ game, players, quiet, danger, news, prompt: latest, hushed }, since) {
  const book = await phrasebook(game).catch(() => null);
  if (!book) return; // the link has gone
  const worded = (phrases) => phrases.map((phrase) => book.say(phrase, players));
  const isFollowed = isLoudspeaker() || hasCaptions();
  if (hushed > since) silence();
  if (latest.number > since) hurry();
  let waitMs = 0;
  for (const [place, { effect, phrases }] of news.filter(({ number }) => number > since).entries()) {
    const sentences = worded(phrases);
    waitMs = effect ? 1000 * (place * APART_S + (LEAD_S[effect] ?? USUAL_LEAD_S)) : 0;
    if (isFinale(effect)) showFinale(effect, sentences.slice(0, 2).map(({ caption }) => caption), quiet);
    if (isFollowed && effect) playEffect(effect, book, place * APART_S);
    if (isFollowed && sentences.length) tell(sentences, waitMs);
  }
  if (isFollowed && latest.number > since) prompt(worded(latest.phrases), waitMs);
  if (danger !== null && danger !== captionedDanger) showCaption("music", book.caption(`music ${danger}`), 1500);
  captionedDanger = danger;
}

// The first screen after a reload or a reconnect only shows how things stand.
export function follow(sound, isCatchingUp) {
  const newest = Math.max(sound.hushed, sound.prompt.number, ...sound.news.map(({ number }) => number));
  const since = isCatchingUp ? newest : heard;
  table = sound;
  heard = isCatchingUp ? newest : Math.max(heard, newest);
  setQuiet(sound.quiet);
  tuneMusic();
  following = following.then(() => announce(sound, since)).catch(reportError);
}

export function loseTheTable() {
  table = null;
  hush();
  tuneMusic();
}
