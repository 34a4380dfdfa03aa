// A first game of FUSE cannot be played on the clock alone, and with no camera it starts out with the table's dice.

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".voyage [name=level], .voyage [name=way]")) return;
  const { level, way } = target.form.elements;
  const isClockAlone = level.value === "first" && way.value === "clock";
  if (isClockAlone && target.name === "way") level.value = "training";
  else if (isClockAlone || target.matches("[data-rolls-for-you]")) way.value = "screens";
});
