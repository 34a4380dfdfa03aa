// The sound effects, under the names that companion/core/announcer.py gives them.

import { INSTRUMENTS, hertzOf, noise, tone } from "./synth.js";

const { bell, brass, kick, marimba, snare, wood } = INSTRUMENTS;
const between = (low, high) => low + Math.random() * (high - low);

// Of [seconds from the start, MIDI notes, seconds long].
function tune(instrument, out, at, level, chords) {
  for (const [after, notes, seconds = 0.1] of chords) {
    for (const note of notes) instrument(out, at + after, hertzOf(note), seconds, level / Math.sqrt(notes.length));
  }
}

// Short clicks that thin out.
function crackle(out, at, seconds, count, level, hertz) {
  for (let click = 0; click < count; click++) {
    const share = (click / count) ** 1.5;
    const shape = { seconds: between(0.02, 0.06), level: level * (1 - 0.8 * share), attack: 0.001, filter: "bandpass", Q: 2 };
    noise(out, at + share * seconds + between(0, 0.02), { cutoff: hertz * between(0.6, 1.6), ...shape });
  }
}

function bang(out, at, seconds) {
  noise(out, at, { seconds: 0.25, level: 0.8, attack: 0.001 });
  noise(out, at, { seconds, level: 1.6, hold: 0.12, cutoff: 2600, closes: 90 });
  tone(out, at, { hertz: 130, to: 24, type: "triangle", seconds: seconds * 0.7, level: 0.9, hold: 0.15 });
  crackle(out, at + 0.3, seconds * 0.6, seconds * 8, 0.7, 1500);
}

function snip(out, at) {
  noise(out, at, { seconds: 0.08, level: 0.5, attack: 0.05, filter: "bandpass", cutoff: 3000, closes: 7000 });
  noise(out, at + 0.08, { seconds: 0.07, level: 0.9, attack: 0.001, filter: "highpass", cutoff: 2500 });
  tone(out, at + 0.08, { hertz: 3400, to: 2900, seconds: 0.12, level: 0.25 });
}

function powerDown(out, at) {
  tone(out, at, { hertz: 900, to: 60, type: "sawtooth", seconds: 0.6, level: 0.2, hold: 0.5, cutoff: 2500, closes: 300 });
}

export const EFFECTS = {
  start(out, at) {
    noise(out, at, { seconds: 0.16, level: 0.8, attack: 0.08, filter: "bandpass", cutoff: 1800, closes: 4500 });
    noise(out, at + 0.14, { seconds: 1.4, level: 0.35, attack: 0.06, hold: 0.3, filter: "highpass", cutoff: 1200, closes: 6000 });
    crackle(out, at + 0.2, 0.9, 12, 0.5, 4000);
    tune(brass, out, at, 0.35, [[0.14, [38, 50, 57], 0.5]]);
  },
  hint: (out, at) => tune(bell, out, at, 0.25, [[0, [83]], [0.1, [88]]]),
  cut(out, at) {
    snip(out, at);
    tune(bell, out, at, 0.2, [[0.18, [79]], [0.26, [84]], [0.34, [91]]]);
  },
  spark(out, at) {
    for (const [after, seconds] of [[0, 0.16], [0.15, 0.12], [0.27, 0.5]]) {
      tone(out, at + after, { hertz: 110, to: 92, type: "sawtooth", seconds, level: 0.45, hold: 0.5, filter: "highpass", cutoff: 250 });
    }
    tone(out, at, { hertz: 5000, to: 300, type: "square", seconds: 0.2, level: 0.25, hold: 0.3 });
    crackle(out, at, 0.7, 22, 1.3, 4500);
  },
  miss(out, at) {
    for (const hertz of [233, 247]) tone(out, at, { hertz, to: hertz * 0.8, type: "square", seconds: 0.5, level: 0.15, hold: 0.6, cutoff: 1500 });
    crackle(out, at + 0.3, 0.15, 4, 0.9, 1800);
    for (const hertz of [190, 517, 843, 1371]) tone(out, at + 0.48, { hertz, seconds: 0.7, level: 0.18 });
    kick(out, at + 0.48, 0, 0, 0.3);
  },
  wait: (out, at) => tune(marimba, out, at, 0.3, [[0, [67]], [0.22, [64]]]),
  question: (out, at) => tune(bell, out, at, 0.25, [[0, [74]], [0.2, [80]]]),
  tick: (out, at) => wood(out, at, 1760, 0, 0.45),
  card(out, at) {
    noise(out, at, { seconds: 0.1, level: 0.4, attack: 0.07, filter: "bandpass", cutoff: 1500, closes: 4000 });
    noise(out, at + 0.09, { seconds: 0.1, level: 0.9, attack: 0.001, cutoff: 1800 });
    tone(out, at + 0.09, { hertz: 260, to: 140, seconds: 0.12, level: 0.4 });
  },
  dice(out, at) {
    for (const after of [0, 0.05, 0.13, 0.17, 0.24, 0.29, 0.33, 0.36]) wood(out, at + after, between(1100, 2400), 0, 0.35 - after / 2);
    crackle(out, at, 0.35, 8, 0.6, 2500);
  },
  place(out, at) {
    wood(out, at, 900, 0, 0.3);
    wood(out, at + 0.05, 1350, 0, 0.3);
  },
  alarm(out, at) {
    for (const after of [0, 0.28]) tone(out, at + after, { hertz: 520, to: 980, type: "sawtooth", seconds: 0.3, level: 0.25, hold: 0.8, cutoff: 2500 });
  },
  defusal(out, at) {
    powerDown(out, at);
    tune(bell, out, at, 0.2, [[0.25, [76]], [0.33, [81]], [0.41, [85, 88]]]);
  },
  score: (out, at) => tune(brass, out, at, 0.35, [[0, [60, 64]], [0.14, [62, 65]], [0.28, [64, 67, 72], 0.45]]),
  blast: (out, at) => bang(out, at, 1.8),
  defused(out, at) {
    snip(out, at);
    powerDown(out, at + 0.08);
    tune(brass, out, at + 0.45, 0.45, [
      [0, [55, 67]], [0.13, [60, 72]], [0.26, [64, 76]], [0.39, [48, 64, 72, 79], 0.3],
      [0.8, [44, 63, 72, 80], 0.2], [1.06, [46, 65, 74, 82], 0.2], [1.32, [48, 67, 76, 84], 0.9],
    ]);
    for (const after of [0.84, 1.25, 1.51, 1.77]) snare(out, at + after, 0, 0, 0.3);
    noise(out, at + 1.77, { seconds: 2.2, level: 0.25, filter: "highpass", cutoff: 5000 });
    tune(bell, out, at + 1.8, 0.1, [[0, [84]], [0.1, [88]], [0.2, [91]], [0.3, [96]]]);
  },
  exploded(out, at) {
    bang(out, at, 4.5);
    noise(out, at + 0.35, { seconds: 2.5, level: 1, attack: 0.03, cutoff: 900, closes: 80 });
  },
};

// How long the voice waits, so that it is not drowned.
export const LEAD_S = { start: 0.7, cut: 0.45, spark: 0.65, miss: 0.7, alarm: 0.55, defusal: 0.5, score: 0.8, blast: 0.9, defused: 2.5, exploded: 1.6 };
