// What does not fit on this screen: clipped, spilt or tiny text, a sideways scroll, or a target too small for a finger.
() => {
  const TARGET = 44;
  const SMALLEST_TEXT = 11;
  const SLACK = 1.5;
  const top = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  const found = new Set();
  const style = (element) => getComputedStyle(element);
  const name = (element) => element.localName + (element.id ? `#${element.id}` : "") + [...element.classList].map((c) => `.${c}`).join("");
  const report = (fault, element) => found.add(`${fault}: ${name(element.parentElement)} > ${name(element)} "${element.textContent.trim().replace(/\s+/g, " ").slice(0, 40)}"`);

  function* around(element) {
    for (; element && element !== document.body; element = element.parentElement) {
      yield element;
      if (style(element).position === "fixed" || element === top) return;
    }
  }

  function isShown(element) {
    const isForScreenReaders = [...around(element)].some((outer) => style(outer).clipPath === "inset(50%)");
    return element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && !isForScreenReaders;
  }

  // A line's box is taller than its letters.
  function letters({ left, right, top, bottom, height }) {
    return { left, right, top: top + height / 5, bottom: bottom - height / 5 };
  }

  function checkBounds(element, box) {
    const isOutAcross = (outer) => box.left < outer.left - SLACK || box.right > outer.right + SLACK;
    const isOutDown = (outer) => box.top < outer.top - SLACK || box.bottom > outer.bottom + SLACK;
    let scrolls = !document.documentElement.classList.contains("kiosk") && top === document.body;
    let isInPanel = false;
    let isPlacedFreely = false;
    for (const outer of around(element)) {
      const { overflowX, overflowY, backgroundColor, backgroundImage, position, display } = style(outer);
      if (display === "contents" || display === "inline") continue;
      const bounds = outer.getBoundingClientRect();
      const scrollsHere = ["auto", "scroll"].includes(overflowY);
      const isOut = isOutAcross(bounds) || (isOutDown(bounds) && !scrollsHere && !(isInPanel && scrolls));
      if (isOut && (overflowX !== "visible" || overflowY !== "visible")) return report("clipped", element);
      const isPanel = !isInPanel && !isPlacedFreely && (backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none");
      if (isOut && isPanel) return report("spills", element);
      isInPanel ||= isPanel || scrollsHere;
      isPlacedFreely ||= position === "absolute";
      scrolls ||= scrollsHere;
    }
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    if (isOutAcross(screen) || (isOutDown(screen) && !scrolls)) report("off the screen", element);
  }

  const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !isShown(element)) continue;
    const range = new Range();
    range.selectNodeContents(texts.currentNode);
    for (const line of range.getClientRects()) if (line.width) checkBounds(element, letters(line));
    const { a = 1, b = 0 } = element.getScreenCTM?.() ?? {};
    const size = parseFloat(style(element).fontSize) * Math.hypot(a, b);
    const labelsAPiece = element.closest("svg.outlines"); // and is as small as that is in the camera's picture
    if (size && size < SMALLEST_TEXT && !labelsAPiece) report(`text of ${Math.floor(size)} px`, element);
  }

  for (const target of top.querySelectorAll("button, a.button, select, summary, textarea, input, label:has(input)")) {
    const isInItsLabel = target.matches("label input:is([type=radio], [type=checkbox], [type=file])");
    if (!isShown(target) || isInItsLabel) continue;
    const box = target.getBoundingClientRect();
    if (Math.min(box.width, box.height) < TARGET - 0.5) report(`target of ${Math.round(box.width)}x${Math.round(box.height)}`, target);
    checkBounds(target, box);
  }

  for (const element of [document.documentElement, top, ...top.querySelectorAll("*")]) {
    const mayScroll = element === document.documentElement || ["auto", "scroll"].includes(style(element).overflowX);
    if (mayScroll && !element.matches("input") && element.scrollWidth > element.clientWidth + 1) found.add(`scrolls sideways: ${name(element)}`);
  }
  return [...found];
}
