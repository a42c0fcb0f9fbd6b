// Asking the lab for things, and bringing a page up to date without losing focus or typing.

export class Refusal extends Error {}

export async function ask(address, options = {}) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    if (error.name !== "AbortError") document.getElementById("offline").hidden = false;
    throw error;
  }
  // A lab that was started again on the same port has another secret.
  document.getElementById("offline").hidden = response.status !== 403;
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).error : await response.text());
}

export async function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  return (await ask(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// Show a reason beside a control, in place of any earlier one. With no reason, only clear that.
export function explain(field, reason = "") {
  field.querySelector(":scope > .refusal")?.remove();
  field.classList.toggle("refused", Boolean(reason));
  if (!reason) return null;
  const note = Object.assign(document.createElement("span"), { className: "refusal" });
  note.setAttribute("role", "alert");
  note.textContent = reason;
  field.append(note);
  return note;
}

export function fill(holder, html) {
  const template = document.createElement("template");
  template.innerHTML = html; // The lab's own templates have escaped whatever a user wrote.
  morphChildren(holder, template.content);
}

export function morph(old, wanted) {
  if (old.nodeName !== wanted.nodeName || old.id !== wanted.id) return old.replaceWith(wanted);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  // What has been refused, or is still being sent, stays as it was typed.
  const isUnsaved = old.matches(".refused[data-kind], [aria-busy='true'][data-kind]");
  if (old.hasAttribute("data-keep") || (isUnsaved && old.dataset.path === wanted.dataset.path)) return;
  const isTyping = old === document.activeElement && old.dataset.typing;
  const chosen = wanted.value;
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    if (name === "open" || (isTyping && name === "data-typing")) continue;
    if (!wanted.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== wanted.getAttribute(name)) old.setAttribute(name, wanted.getAttribute(name));
  }
  morphChildren(old, wanted);
  if (old.matches("input[type=checkbox]")) old.checked = wanted.checked;
  else if (old.matches("input, select:not([name])") && !isTyping && old.value !== chosen) old.value = chosen;
}

function morphChildren(old, wanted) {
  const [before, after] = [[...old.childNodes], [...wanted.childNodes]];
  for (const [place, node] of after.entries()) {
    if (place < before.length) morph(before[place], node);
    else old.append(node);
  }
  for (const node of before.slice(after.length)) node.remove();
}
