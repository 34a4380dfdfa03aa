// The instruments that the music and the effects are made of. Each plays into `out`, at a time on its clock.

const NOISE_S = 2;
const FAINT = 0.001; // of a sound's level, where it ends
const noises = new WeakMap();

export const hertzOf = (note) => 440 * 2 ** ((note - 69) / 12); // a MIDI note

function glide(parameter, at, seconds, from, to = from) {
  parameter.value = from;
  if (to === from) return;
  parameter.setValueAtTime(from, at);
  parameter.exponentialRampToValueAtTime(to, at + seconds);
}

// A sound rises, holds for a share of its length, and dies away. Its filter may sweep from `cutoff` to `closes`.
function sound(source, out, at, { seconds, level, attack = 0.003, hold = 0, filter = "lowpass", cutoff, closes, Q = 1 }) {
  const envelope = new GainNode(out.context, { gain: 0 });
  envelope.gain.setValueAtTime(0, at);
  envelope.gain.linearRampToValueAtTime(level, at + attack);
  envelope.gain.setValueAtTime(level, at + attack + hold * (seconds - attack));
  envelope.gain.exponentialRampToValueAtTime(level * FAINT, at + seconds);
  let last = source;
  if (cutoff) {
    last = source.connect(new BiquadFilterNode(out.context, { type: filter, Q }));
    glide(last.frequency, at, seconds, cutoff, closes);
  }
  last.connect(envelope).connect(out);
  source.start(at);
  source.stop(at + seconds);
}

export function tone(out, at, { hertz, to, type = "sine", detune = 0, ...shape }) {
  const source = new OscillatorNode(out.context, { type, detune });
  glide(source.frequency, at, shape.seconds, hertz, to);
  sound(source, out, at, shape);
}

export function noise(out, at, shape) {
  const { context } = out;
  if (!noises.has(context)) {
    const buffer = new AudioBuffer({ length: context.sampleRate * NOISE_S, sampleRate: context.sampleRate });
    buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
    noises.set(context, buffer);
  }
  sound(new AudioBufferSourceNode(context, { buffer: noises.get(context), loop: true }), out, at, shape);
}

// Low notes are rich in overtones, because a Pi's small speaker plays nothing else of them.
export const INSTRUMENTS = {
  pad(out, at, hertz, seconds, level) {
    const shape = { type: "sawtooth", seconds: seconds * 1.5, level: level * 0.3, attack: seconds / 4, hold: 0.6, cutoff: 900 };
    tone(out, at, { hertz, ...shape });
  },
  bass(out, at, hertz, seconds, level) {
    tone(out, at, { hertz, type: "sawtooth", seconds: seconds + 0.2, level, hold: 0.3, cutoff: 1100, closes: 250, Q: 3 });
  },
  pluck(out, at, hertz, seconds, level) {
    tone(out, at, { hertz, type: "square", seconds: seconds + 0.25, level: level * 0.6, cutoff: 3500, closes: 400, Q: 4 });
  },
  strings(out, at, hertz, seconds, level) {
    const shape = { hertz, type: "sawtooth", seconds: seconds + 0.15, level: level * 0.4, attack: 0.02, hold: 0.35, cutoff: 2400 };
    for (const detune of [-8, 8]) tone(out, at, { detune, ...shape });
  },
  brass(out, at, hertz, seconds, level) {
    const shape = { hertz, type: "sawtooth", seconds: seconds * 1.4 + 0.1, level: level * 0.5, attack: 0.025, hold: 0.55 };
    for (const detune of [-6, 6]) tone(out, at, { detune, cutoff: hertz * 6, closes: hertz * 2, ...shape });
  },
  bell(out, at, hertz, seconds, level) {
    tone(out, at, { hertz, seconds: seconds + 1.2, level });
    tone(out, at, { hertz: hertz * 4, seconds: 0.35, level: level / 4 });
  },
  marimba(out, at, hertz, seconds, level) {
    tone(out, at, { hertz, seconds: 0.55, level: level * 1.3 });
    tone(out, at, { hertz: hertz * 4, seconds: 0.09, level: level / 2 });
  },
  kick(out, at, hertz, seconds, level) {
    tone(out, at, { hertz: 190, to: 35, type: "triangle", seconds: 0.28, level: level * 2, hold: 0.1 });
  },
  snare(out, at, hertz, seconds, level) {
    noise(out, at, { seconds: 0.2, level: level * 1.4, filter: "bandpass", cutoff: 2200, Q: 0.6 });
  },
  hat(out, at, hertz, seconds, level) {
    noise(out, at, { seconds: 0.07, level: level * 0.6, filter: "highpass", cutoff: 7000 });
  },
  wood(out, at, hertz, seconds, level) {
    tone(out, at, { hertz, to: hertz * 0.85, seconds: 0.07, level: level * 1.3, attack: 0.001 });
  },
};
