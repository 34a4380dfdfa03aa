// Plays the panel's cues, with the tunes that the buzzer plays, and the spoken time calls.

let audio;

export function wake() {
  audio ??= new AudioContext();
  return audio.resume(); // browsers allow it after the first touch
}

// An iPhone counts only a finished tap. Its switch mutes a page's sounds, unless they are what it was asked to play.
function unlock() {
  const { classList } = document.documentElement;
  if (navigator.audioSession) navigator.audioSession.type = classList.contains("kiosk") || classList.contains("speaks") ? "playback" : "auto";
  wake();
}
for (const gesture of ["click", "touchend", "keydown"]) window.addEventListener(gesture, unlock);

function fading(start, seconds, loudness) {
  const gain = new GainNode(audio);
  gain.gain.setValueAtTime(loudness, start);
  gain.gain.exponentialRampToValueAtTime(0.005, start + seconds);
  gain.connect(audio.destination);
  return gain;
}

function rumble(seconds, hertz) {
  const buffer = new AudioBuffer({ length: audio.sampleRate * seconds, sampleRate: audio.sampleRate });
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(new BiquadFilterNode(audio, { frequency: hertz })).connect(fading(audio.currentTime, seconds, 1));
  source.start();
}

function isSilent() {
  wake();
  return document.documentElement.classList.contains("muted") || audio.state !== "running";
}

export async function say(call) {
  if (isSilent()) return;
  const response = await fetch(`/static/calls/${call}.mp3`);
  const source = new AudioBufferSourceNode(audio, { buffer: await audio.decodeAudioData(await response.arrayBuffer()) });
  source.connect(audio.destination);
  source.start();
}

export function play({ sound, tune }) {
  if (isSilent()) return;
  let start = audio.currentTime;
  for (const [frequency, seconds] of tune) {
    if (frequency) {
      const note = new OscillatorNode(audio, { type: "triangle", frequency });
      note.connect(fading(start, seconds * 2, 0.4));
      note.start(start);
      note.stop(start + seconds * 2);
    }
    start += seconds;
  }
  if (sound === "exploded") rumble(3, 500);
  if (sound === "spark") rumble(0.4, 6000);
}
