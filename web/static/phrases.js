// Puts a phrase into words: a caption, and the texts of the clips that say it.

const LANGUAGES = ["en", "de"]; // the columns of a phrases.json
const PLAYERS = ["name", "mate"];
export const PAUSE = ",";
const files = new Map();

// A file that has failed is asked for again the next time.
export function load(path) {
  if (!files.has(path)) {
    const loading = fetch(`/static/${path}`).then((response) => response.json());
    loading.catch(() => files.delete(path));
    files.set(path, loading);
  }
  return files.get(path);
}

const plain = (name) => name.normalize("NFD").replace(/\p{M}/gu, "").toUpperCase();

// Only common names are recorded. Anyone else is an agent, by their initial or, if that is taken, by their seat.
export function callSign(id, players, recorded) {
  const wordsOf = ({ name }) => plain(name).match(/\p{L}+/gu) ?? [""];
  const known = (player) => recorded.find((name) => plain(name) === wordsOf(player)[0]);
  const initial = (player) => !known(player) && wordsOf(player)[0].match(/^[A-Z]/)?.[0];
  const lastInitial = (player) => known(player) && wordsOf(player)[1]?.match(/^[A-Z]/)?.[0];
  const ways = [
    (player) => [known(player)],
    (player) => [known(player), lastInitial(player)],
    (player) => ["Agent", initial(player)],
  ];
  const me = players.find((player) => player.id === id);
  const isMineAlone = (way) => players.every((other) => other === me || `${way(other)}` !== `${way(me)}`);
  const way = ways.find((each) => each(me).every(Boolean) && isMineAlone(each));
  return way ? way(me) : ["Agent", `${players.indexOf(me) + 1}`];
}

function numberClips(number) {
  const size = Math.abs(number);
  const rest = size % 100;
  return [number < 0 && "minus", size >= 100 && `${size - rest}`, (rest || !size) && `${rest}`].filter(Boolean);
}

export async function phrasebook(game, language = document.documentElement.lang) {
  const paths = [...(game ? [`${game}/phrases.json`] : []), "phrases.json"];
  const [names, ...books] = await Promise.all(["names.json", ...paths].map(load));
  const find = (within) => books.map(within).find(Boolean)?.[LANGUAGES.indexOf(language)];

  function word(slot, value, players) {
    if (slot === "number") return { caption: `${value}`, clips: numberClips(value) };
    if (PLAYERS.includes(slot)) {
      const player = players.find(({ id }) => id === value);
      return { caption: player.name, clips: callSign(value, players, names) };
    }
    const text = find((book) => book.words[slot]?.[value]) ?? `${value}`;
    return { caption: text, clips: [text] };
  }

  // scripts/record-voice cuts a phrase up in the same way.
  function piece(text) {
    const spoken = text.replace(/^[ ,.:!?]+/, "").trimEnd();
    return { caption: text, clips: [/^[,.:!?]/.test(text) && PAUSE, spoken, /[,.:!?]$/.test(spoken) && PAUSE].filter(Boolean) };
  }

  function list(slot, values, players) {
    const words = [values].flat().map((value) => word(slot, value, players));
    return { caption: words.map(({ caption }) => caption).join(", "), clips: words.flatMap(({ clips }) => [PAUSE, ...clips]).slice(1) };
  }

  return {
    caption: (sound) => find((book) => book.captions?.[sound]),
    say([key, slots], players = []) {
      const text = find((book) => book.phrases[key] ?? (book === books.at(-1) && book.phrases.look));
      const parts = text.split(/\{(\w+)\}/).map((part, place) => (place % 2 ? list(part, slots[part], players) : piece(part)));
      const caption = parts.map((part) => part.caption).join("");
      return { caption: caption[0].toUpperCase() + caption.slice(1), clips: parts.flatMap((part) => part.clips) };
    },
  };
}
