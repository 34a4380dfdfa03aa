// Asks something of the table from a page that has no stream, and shows a refusal.

const refusal = document.getElementById("refusal");
let timer;

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => null);
  if (!response?.ok) refusal.innerHTML = (await response?.json().catch(() => null))?.html ?? refusal.dataset.unsent;
  refusal.hidden = Boolean(response?.ok);
  clearTimeout(timer);
  timer = setTimeout(() => (refusal.hidden = true), 4000);
  return Boolean(response?.ok);
}
