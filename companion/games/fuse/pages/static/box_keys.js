// What a key does to a card that is being written out.

const COLOUR = "red|blue|green|yellow|black";
const SIGN = `${COLOUR}|[1-6#C_]`;
const is = (pattern, key) => new RegExp(`^(${pattern})$`).test(key);
const endsIn = (pattern, text) => new RegExp(`(${pattern})$`).test(text);

// The empty key takes the last sign back.
export function written(text, key) {
  if (!key) return text.replace(/\s*(\p{L}+|\S)\s*$/u, "");
  if (!text.trim()) return key;
  if (key === "stack") return `${text}; stack`;
  const isInATotal = is("\\d", key) && endsIn("[+-][^,]*[=≠<>] \\d", text);
  if (isInATotal || is("[,/]", key) || endsIn("/", text)) return text + key;
  const sharesTheSpace = is("[1-6#]", key) && endsIn(`(^|[^/])(${COLOUR})`, text); // as in "green 2"
  return is(SIGN, key) && endsIn(SIGN, text) && !sharesTheSpace ? `${text}, ${key}` : `${text} ${key}`;
}
