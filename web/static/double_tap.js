// One rule for every button: whatever lies at a tapped spot is deaf, until a moment after that tap has been answered.
// So a double tap counts once, even if its first half has put another button under the finger.

const DEAF_MS = 450;
const NEAR_PX = 12; // by which a finger misses the same spot
const CONTROLS = "button, a.button, label, summary";
const spots = new Set();
let latest, passing;

function liesAt(control, { x, y, tapped }) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  return control === tapped || (left < x && x < right && top < y && y < bottom);
}

function showDeafness() {
  for (const control of document.querySelectorAll(spots.size ? CONTROLS : "[aria-disabled]")) {
    if ([...spots].some((spot) => liesAt(control, spot))) control.setAttribute("aria-disabled", "true");
    else control.removeAttribute("aria-disabled");
  }
}

function hearAgain(spot) {
  spot.timer = setTimeout(() => {
    spots.delete(spot);
    showDeafness();
  }, DEAF_MS);
}

// For a tap that has gone to the table.
export async function deafUntil(answer) {
  const spot = latest;
  clearTimeout(spot?.timer);
  try {
    return await answer;
  } finally {
    if (spot) hearAgain(spot);
  }
}

// For a tap that has been held back, and is now let through.
export function tapAgain(control) {
  passing = control;
  control.click();
}

function isDouble(control, { x, y }) {
  const isNear = (spot) => Math.hypot(spot.x - x, spot.y - y) < NEAR_PX;
  return control.hasAttribute("aria-disabled") || [...spots].some(isNear);
}

function judge(event) {
  const control = event.target.closest(`${CONTROLS}, dialog`);
  const isTyping = !event.detail && document.activeElement.matches("input:not([type])");
  if (!control || control === passing || isTyping || control.closest("[data-repeats]")) return;
  const spot = event.detail ? { x: event.clientX, y: event.clientY } : {}; // a key has no spot
  if (isDouble(control, spot)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (!control.matches("dialog")) {
    latest = { ...spot, tapped: control };
    spots.add(latest);
    hearAgain(latest);
    passing = event.target.matches("input") || !control.matches("label") ? null : control; // it passes the tap on
    showDeafness();
  }
}

document.addEventListener("click", judge, true);
document.addEventListener("click", ({ target }) => target.matches("input, button") && (passing = null));
const changes = { subtree: true, childList: true, attributeFilter: ["open", "data-tap"] };
new MutationObserver(() => spots.size && showDeafness()).observe(document.body, changes);
