// On the Pi's own screen: the button that turns it, and keys for a text field that is touched.

const LETTERS = ["qwertyuiop", "asdfghjkl-", "⇧zxcvbnm⌫", "…␣⏎"];
const OTHERS = ["1234567890", "äöüßéèáàçñ", "⇧íóúøå'.⌫", "…␣⏎"];
const SIGNS = ["1234567890", ":/,_@#$%&*", "⇧.!?+=()⌫", "…␣⏎"]; // for addresses and passwords
const TYPED = "input:is(:not([type]), [type=text], [type=password], [type=search], [type=number]), textarea";
const keys = Object.assign(document.createElement("div"), { id: "keyboard", popover: "manual" });
let field, rows, isShifted;

const isForWords = () => field.getAttribute("autocapitalize") !== "none";

function draw() {
  const textContent = field.type === "password" ? "•".repeat(field.value.length) : field.value;
  const shown = Object.assign(document.createElement("output"), { textContent });
  const key = (sign) => Object.assign(document.createElement("span"), { role: "button", textContent: isShifted && sign !== "ß" ? sign.toUpperCase() : sign });
  keys.replaceChildren(shown);
  for (const row of rows) keys.appendChild(document.createElement("div")).append(...[...row].map(key));
}

function open(input) {
  field = input;
  field.inputMode = "none"; // a desktop's own keyboard would lie behind the kiosk
  rows = field.type === "number" ? OTHERS : LETTERS;
  isShifted = isForWords() && !field.value;
  (field.closest("dialog") ?? document.body).append(keys); // nothing outside an open sheet takes a touch
  draw();
  keys.togglePopover(true);
}

// As typing does, so that the field's own limits hold.
function press(sign) {
  if (sign === "⇧") isShifted = !isShifted;
  else if (sign === "…") rows = rows !== LETTERS ? LETTERS : isForWords() ? OTHERS : SIGNS;
  else if (sign === "⌫") document.execCommand("delete");
  else if (sign === "⏎") {
    field.form?.requestSubmit();
    field.blur();
  } else {
    document.execCommand("insertText", false, sign === "␣" ? " " : sign);
    isShifted = isForWords() && sign === "␣";
  }
  draw();
}

if (window.name === "appliance") {
  document.documentElement.classList.add("appliance");
  document.addEventListener("click", ({ target, pointerType }) => {
    if (target.closest("#turn-screen")) parent.dispatchEvent(new Event("turn"));
    if (pointerType !== "mouse" && target.matches(TYPED)) open(target);
  });
  document.addEventListener("focusout", () => keys.remove());
  keys.addEventListener("pointerdown", (event) => event.preventDefault()); // the field keeps the focus
  keys.addEventListener("mousedown", (event) => event.preventDefault());
  keys.addEventListener("click", ({ target }) => target.role === "button" && press(target.textContent));
}
