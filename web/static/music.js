// Plays a game's music.json. More danger brings a quicker tempo and more parts, from the next note on.

import { channels } from "./sound.js";
import { INSTRUMENTS, hertzOf } from "./synth.js";

const STEPS = 16; // in a bar, which has one chord
const AHEAD_S = 0.5; // notes are scheduled early, since drawing a screen may keep a Pi busy
const TIMER_MS = 150;
const LEVEL = 0.45;
let playing;

// A digit is that note of the chord, going on into the next octave. "c" is the whole chord, and "x" its root.
function notesOf(sign, chord) {
  if (sign === "c") return chord;
  const place = sign === "x" ? 0 : Number(sign) - 1;
  return [chord[place % chord.length] + 12 * Math.floor(place / chord.length)];
}

// Returns when the next step is due. "-" holds a note, and "." is a rest.
export function playStep(out, at, score, danger, step) {
  const seconds = 60 / score.tempo[danger] / 4;
  const chord = score.chords[Math.floor(step / STEPS) % score.chords.length];
  const late = step % 4 === 2 ? (score.swing ?? 0) * seconds : 0;
  for (const { instrument, danger: [from, to], octave = 0, level, steps } of score.parts) {
    const bars = steps.replaceAll(" ", "");
    const [held] = bars.slice(step % bars.length).match(/^[^.-]-*/) ?? [];
    if (!held || danger < from || danger > to) continue;
    for (const note of notesOf(held[0], chord)) {
      INSTRUMENTS[instrument](out, at + late, hertzOf(score.key + note + 12 * octave), held.length * seconds, level * LEVEL);
    }
  }
  return at + seconds;
}

function schedule() {
  const now = playing.out.context.currentTime;
  playing.at = Math.max(playing.at, now + 0.05); // notes that were missed are not made up for
  while (playing.at < now + AHEAD_S) playing.at = playStep(playing.out, playing.at, playing.score, playing.danger, playing.step++);
}

export function stopMusic() {
  if (!playing) return;
  const { out, timer } = playing;
  clearInterval(timer);
  out.gain.setTargetAtTime(0, out.context.currentTime, 0.04);
  playing = null;
}

export function playMusic(score, danger) {
  if (playing?.score !== score) {
    stopMusic();
    const { audio, music } = channels();
    const out = new GainNode(audio);
    out.connect(music);
    playing = { out, score, step: 0, at: 0, timer: setInterval(schedule, TIMER_MS) };
  }
  playing.danger = danger;
}
