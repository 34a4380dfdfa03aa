// Brings the page to match new HTML in place, so that focus, typing, open sheets and animations survive.

// These belong to the person at the screen, not to the server.
const isLocal = (element, name) =>
  ["open", "aria-disabled"].includes(name) || (name === "aria-pressed" && element.hasAttribute("data-toggle"));

const alike = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

function update(node, wanted) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== wanted.nodeValue) node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node.hasAttribute("data-keep")) return;
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !isLocal(node, name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  updateChildren(node, wanted);
}

function updateChildren(parent, wanted) {
  const ids = new Set([...wanted.children].map((child) => child.id));
  for (const child of [...parent.children]) if (child.id && !ids.has(child.id)) child.remove();
  let node = parent.firstChild;
  for (const next of [...wanted.childNodes]) {
    // Whatever stands before an element with an id goes; moving the element itself would close a sheet.
    const kept = next.id && [...parent.children].find((child) => alike(child, next));
    while (kept && node && node !== kept) node = drop(node);
    if (node && alike(node, next)) {
      update(node, next);
      node = node.nextSibling;
    } else {
      parent.insertBefore(next, node);
    }
  }
  while (node) node = drop(node);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

const boxes = (element) => [...element.querySelectorAll("[type=radio], [type=checkbox]")];
const keyOf = (box) => `${box.parentElement.closest("[id]").id} ${box.name} ${box.value}`;

// A choice stays for as long as it is offered, wherever that has moved to. Otherwise the page's own comes back.
function keepChoices(element) {
  const changed = boxes(element).filter((box) => box.checked !== box.defaultChecked && (box.checked || box.type === "checkbox"));
  const chosen = new Set(changed.map((box) => `${keyOf(box)} ${box.checked}`));
  return () => {
    for (const box of boxes(element)) box.checked = box.defaultChecked;
    for (const box of boxes(element)) if (chosen.has(`${keyOf(box)} ${!box.defaultChecked}`)) box.checked = !box.defaultChecked;
  };
}

// A sheet stays open for as long as there is one with its id.
function keepSheets(element) {
  const open = [...element.querySelectorAll(".sheet[open]")];
  return () => {
    for (const { id, about } of open.filter((sheet) => !sheet.isConnected)) {
      Object.assign(document.getElementById(id) ?? {}, { about }).showModal?.();
    }
  };
}

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const kept = [keepChoices(element), keepSheets(element)];
  updateChildren(element, template.content);
  for (const restore of kept) restore();
}
