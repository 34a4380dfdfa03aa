// Lets go of the oldest pick when one too many is made. An option's data-allows raises the limit, as in "targets 2".

let picks = 0;

document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-picking]");
  if (!form) return;
  target.picked = ++picks;
  for (const name of form.dataset.picking.split(" ")) {
    const allowed = Number(form.querySelector(`[data-allows^="${name} "]:checked`)?.dataset.allows.split(" ")[1] ?? 1);
    const ticked = [...form.querySelectorAll(`[name="${name}"]:checked`)].sort((a, b) => b.picked - a.picked);
    for (const box of ticked.slice(allowed)) box.checked = false;
  }
});

// A window, and not a tab, so that the kiosk stays in view beside it.
document.addEventListener("click", (event) => {
  const link = event.target.closest("#open-stand");
  if (link && window.open(link.href, link.target, "width=400,height=800")) event.preventDefault();
});

// The campaign's log starts what it shows as chosen: the lobby's mission, or else the group's next.
document.addEventListener("opened", ({ target }) => {
  if (target.id !== "campaign") return;
  const chosen = target.closest("form").elements.number.value;
  const box = target.querySelector(`[value="${chosen}"]:enabled`) ?? target.querySelector(".next-mission input");
  box.checked = true;
  box.scrollIntoView({ block: "nearest" });
});

// The lobby shows only some missions, so a choice in the campaign's log does not outlast that sheet.
document.addEventListener(
  "close",
  ({ target }) => {
    if (target.id !== "campaign" || !target.querySelector(":checked")) return;
    const shown = [...target.closest("form").querySelectorAll(":scope > .missions input")];
    const { value } = target.querySelector(":checked");
    (shown.find((box) => box.value === value) ?? shown.find((box) => box.defaultChecked)).checked = true;
  },
  true,
);
