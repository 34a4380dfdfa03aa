// The mixer: music, effects and voice, each with a volume that this device remembers.

import { tone } from "./synth.js";

const USUAL_VOLUMES = { music: 0.6, effects: 0.8, voice: 1 };
const DUCKED = 0.35; // the music, under the voice
const root = document.documentElement;
let mixer;
let isQuiet = false;

export const volume = (channel) => Number(localStorage.getItem(`volume-${channel}`) ?? USUAL_VOLUMES[channel]);

// Fifty phones should not all talk at once, so a phone has to be asked.
export const isLoudspeaker = () => root.classList.contains("kiosk") || root.classList.contains("speaks");

export const isSilenced = () => isQuiet || root.classList.contains("muted");

export const isBlocked = () => channels().audio.state !== "running";

export const isHeard = (channel) => isLoudspeaker() && !isSilenced() && volume(channel) > 0 && !isBlocked();

export function wire(audio) {
  const master = new GainNode(audio);
  const limiter = new DynamicsCompressorNode(audio, { threshold: -6, knee: 3, ratio: 20, attack: 0.001 });
  master.connect(limiter).connect(new GainNode(audio, { gain: 0.75 })).connect(audio.destination);
  const [ducking, music, effects, voice] = Array.from({ length: 4 }, () => new GainNode(audio));
  music.connect(ducking).connect(master);
  effects.connect(master);
  voice.connect(master);
  return { audio, master, ducking, music, effects, voice };
}

export function channels() {
  if (!mixer) {
    mixer = wire(new AudioContext({ latencyHint: "balanced" }));
    mixer.audio.addEventListener("statechange", adjust);
    adjust();
  }
  return mixer;
}

// The ear hears a squared slider as even.
function adjust() {
  if (mixer) {
    mixer.master.gain.value = isSilenced() ? 0 : 1;
    for (const channel of Object.keys(USUAL_VOLUMES)) mixer[channel].gain.value = volume(channel) ** 2;
  }
  document.dispatchEvent(new Event("mixed"));
}
new MutationObserver(adjust).observe(root, { attributeFilter: ["class"] });
window.addEventListener("storage", adjust);

export function setVolume(channel, level) {
  localStorage.setItem(`volume-${channel}`, level);
  adjust();
}

export function setQuiet(quiet) {
  if (quiet === isQuiet) return;
  isQuiet = quiet;
  adjust();
}

export function duck(isUnderVoice) {
  const { audio, ducking } = channels();
  ducking.gain.setTargetAtTime(isUnderVoice ? DUCKED : 1, audio.currentTime, isUnderVoice ? 0.05 : 0.4);
}

export const wake = () => channels().audio.resume(); // browsers allow it after the first touch

// An iPhone counts only a finished tap. Its switch mutes a page's sounds, unless they are what it was asked to play.
function unlock() {
  if (navigator.audioSession) navigator.audioSession.type = isLoudspeaker() ? "playback" : "auto";
  if (isLoudspeaker()) wake();
}
for (const gesture of ["click", "touchend", "keydown"]) window.addEventListener(gesture, unlock);

// Of [hertz, seconds] pairs, whatever the volumes are.
export function play({ tune }) {
  const { audio, master } = channels();
  let at = audio.currentTime;
  for (const [hertz, seconds] of tune) {
    tone(master, at, { hertz, seconds: seconds * 2, type: "triangle", level: 0.4 });
    at += seconds;
  }
}
