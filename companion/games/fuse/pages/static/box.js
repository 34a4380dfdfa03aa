// The editor for the cards of a FUSE box: it watches the camera, and sends changes to the table.

import { openSheet } from "../controls.js";
import { complain, post } from "../post.js";
import { bomb, draft, see, startAgain, take } from "./box_draft.js";

const LOOK_MS = 500;
const MOST_BYTES = 256 * 1024; // that the table receives. It refuses far fewer, and says so
const byId = (id) => document.getElementById(id);
const noCard = byId("no-card");
let isSaving = false;

// The page is drawn afresh, which also clears it for the next card.
function reload(then = "") {
  history.replaceState(null, "", `/fuse/box${then}`);
  location.reload();
}

async function change(body, then) {
  if (isSaving) return;
  isSaving = true;
  if (await post("/fuse/box", body)) reload(then);
  else isSaving = false;
}

// Returns why not, if the cards were not added.
async function add(path, type, body) {
  const response = await fetch(path, { method: "POST", headers: { "Content-Type": type }, body }).catch(() => null);
  const { added, html } = (await response?.json().catch(() => null)) ?? {};
  if (response?.ok) return reload(`?added=${added}#entered`);
  return html ?? byId("refusal").dataset.unsent;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button");
  const { card, fuse, forget } = button?.dataset ?? {};
  if (card) take(JSON.parse(card));
  if (fuse) change({ type: "fuse", sign: fuse }, "#fuse-card");
  if (forget) change({ type: "remove", names: JSON.parse(forget) }, "#entered");
  if (button?.id === "forget") change({ type: "remove", names: [`bomb ${draft.number}`] });
  if (button?.id === "add-known") {
    const trouble = await add("/fuse/box/known", "application/json", "{}");
    if (trouble) complain(trouble);
  }
});

byId("import").addEventListener("change", async ({ target }) => {
  const file = target.files[0]?.slice(0, MOST_BYTES);
  if (file) byId("bad-file").innerHTML = (await add("/fuse/box/deck.toml", "application/octet-stream", file)) ?? "";
  target.value = ""; // so that the same file can be chosen again, once it is mended
});

byId("bomb").addEventListener("submit", (event) => {
  event.preventDefault();
  if (bomb()) change({ ...bomb(), is_a_copy: event.submitter?.id === "copy" });
});

async function look() {
  const response = await fetch(`/fuse/box/shown?seen=${draft.shot ?? ""}`);
  const shown = await response.json();
  if (!draft.follows || isSaving) return;
  const hasNoCamera = ["no_picture", "simulated_table"].includes(shown.refused);
  const why = hasNoCamera ? noCard.dataset.cameraless : (shown.html ?? "");
  if (noCard.innerHTML !== why) noCard.innerHTML = why;
  if (response.ok ? shown.picture : draft.picture) see(shown);
}

async function keepLooking() {
  if (draft.follows && !document.hidden) await look().catch(() => {}); // the table may be restarting
  setTimeout(keepLooking, LOOK_MS);
}

openSheet(location.hash.slice(1));
history.replaceState(null, "", "/fuse/box");
startAgain();
keepLooking();
