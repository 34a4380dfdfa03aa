// Says one sentence after another, and never falls far behind the game.

import { showCaption } from "./captions.js";
import { PAUSE, load } from "./phrases.js";
import { channels, duck, isHeard } from "./sound.js";

const LAG_MS = 5000; // what older news may still take once there is newer
const PAUSE_S = 0.1;
const LETTER_S = 0.06; // for reading a caption that is not spoken
let queue = []; // the first is being said
let isBusy = false;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function decode(text) {
  const { lang } = document.documentElement;
  const file = (await load(`voice/${lang}.json`))[text];
  if (text === PAUSE || !file) return { duration: PAUSE_S };
  const response = await fetch(`/static/voice/${lang}/${file}`);
  return channels().audio.decodeAudioData(await response.arrayBuffer());
}

function playAll(buffers) {
  const { audio, voice } = channels();
  const out = new GainNode(audio);
  out.connect(voice);
  let at = audio.currentTime;
  for (const buffer of buffers) {
    if (buffer instanceof AudioBuffer) {
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(out);
      source.start(at);
    }
    at += buffer.duration;
  }
  duck(true);
  return () => {
    out.gain.setTargetAtTime(0, audio.currentTime, 0.02);
    duck(false);
  };
}

async function speak(sentence) {
  const { caption, clips, dropped, notBefore, isAloud } = sentence;
  const decoding = Promise.all(isAloud() ? clips.map(decode) : []).catch(() => []); // the caption says it too
  const [buffers] = (await Promise.race([dropped, Promise.all([decoding, sleep(notBefore - performance.now())])])) ?? [];
  if (!buffers) return;
  const ms = 1000 * (buffers.reduce((sum, { duration }) => sum + duration, 0) || 0.5 + caption.length * LETTER_S);
  if (performance.now() + ms > sentence.deadline) return;
  showCaption("speech", caption, ms);
  const stop = buffers.length && isAloud() ? playAll(buffers) : null;
  await Promise.race([dropped, sleep(ms)]);
  stop?.();
}

async function work() {
  if (isBusy) return;
  isBusy = true;
  while (queue.length) {
    await speak(queue[0]);
    queue.shift();
  }
  isBusy = false;
}

function sentenceOf(words, more) {
  const sentence = { ...words, deadline: Infinity, notBefore: 0, isAloud: () => isHeard("voice"), ...more };
  sentence.dropped = new Promise((resolve) => (sentence.drop = resolve));
  return sentence;
}

function drop(isOutdated) {
  if (queue[0] && isOutdated(queue[0])) queue[0].drop();
  queue = queue.filter((sentence, place) => !place || !isOutdated(sentence));
}

// Play has moved on.
export function hurry() {
  const older = queue.filter((sentence) => !sentence.isPrompt);
  for (const sentence of older) sentence.deadline = Math.min(sentence.deadline, performance.now() + LAG_MS);
  setTimeout(() => drop((sentence) => older.includes(sentence)), LAG_MS);
}

// News goes before a prompt that is still waiting.
export function tell(sentences, waitMs = 0, more = {}) {
  hurry();
  const prompt = queue.findIndex((sentence, place) => place && sentence.isPrompt);
  const news = sentences.map((words) => sentenceOf(words, { notBefore: performance.now() + waitMs, ...more }));
  queue.splice(prompt < 0 ? queue.length : prompt, 0, ...news);
  work();
}

// It takes the last one's place, since nobody needs to hear whose turn it was.
export function prompt(sentences, waitMs = 0) {
  drop((sentence) => sentence.isPrompt);
  queue.push(...sentences.map((words) => sentenceOf(words, { isPrompt: true, notBefore: performance.now() + waitMs })));
  work();
}

export function hush() {
  drop(() => true);
}
