// Every screen is drawn by the lab. This sends it what is changed or pressed, and shows its news.

import { ask, explain, fill, morph, pause, post, Refusal } from "./dom.js";
import { startPlay } from "./play.js";

const byId = (id) => document.getElementById(id);
const page = document.body.dataset;

let queue = Promise.resolve(); // Requests go one at a time, in the order in which they were made.
let waiting = 0;
let poll = new AbortController();

function inTurn(task) {
  waiting += 1;
  queue = queue.then(task).catch(console.warn).finally(() => {
    waiting -= 1;
  });
  return queue;
}

async function redraw() {
  const html = await (await ask(location.href)).text();
  const wanted = new DOMParser().parseFromString(html, "text/html");
  document.title = wanted.title;
  morph(document.body, wanted.body);
  document.dispatchEvent(new Event("redrawn"));
}

// `body` is asked for only when the request's turn comes, since a rename may change its path.
function send(field, action, body) {
  field.setAttribute("aria-busy", "true");
  const ticket = Symbol();
  field.latest = ticket;
  return inTurn(async () => {
    try {
      const answer = await post(`do/${action}`, body());
      explain(field);
      if (answer.go) return location.assign(answer.go);
    } catch (error) {
      return refuse(field, error);
    } finally {
      if (field.latest === ticket) field.removeAttribute("aria-busy");
    }
    if (action !== "note") {
      byId("live")?.classList.add("stale");
      poll.abort();
    }
    await redraw();
    // What was refused for clashing with another rule may do now.
    for (const other of document.querySelectorAll(".refused[data-kind]")) {
      if (other !== field && !other.hasAttribute("aria-busy")) sendValue(other);
    }
  });
}

function refuse(field, error) {
  const reason = error instanceof Refusal ? error.message : "The lab did not answer.";
  if (!field.dataset.kind) return explain(field, reason);
  const back = Object.assign(document.createElement("button"), { className: "plain", textContent: "Put it back" });
  back.addEventListener("click", () => {
    explain(field);
    inTurn(redraw);
  });
  explain(field, `Not saved. ${reason} `).append(back);
}

function valueIn(field) {
  const inputs = [...field.querySelectorAll("input:not([type=range]), select")];
  const values = (some) => some.map((each) => each.value.trim());
  const ticked = inputs.filter((each) => (each.type === "checkbox" ? each.checked : each.value.trim()));
  const kinds = { switch: inputs[0].checked, numbers: values(inputs), ticks: values(ticked) };
  return kinds[field.dataset.kind] ?? values(inputs)[0];
}

function sendValue(field) {
  const value = valueIn(field);
  return send(field, field.dataset.do, () => ({ path: JSON.parse(field.dataset.path), value }));
}

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.nextElementSibling.value = target.value;
  else if (target.matches("input")) target.dataset.typing = "yes";
});

document.addEventListener("change", ({ target }) => {
  delete target.dataset.typing;
  const field = target.closest(".field[data-kind]");
  if (field) sendValue(field);
});

function closeMenusBut(target) {
  for (const open of document.querySelectorAll(".ticks[open]")) open.open = open.contains(target);
}

document.addEventListener("click", async (event) => {
  closeMenusBut(event.target);
  if (event.target.closest("#print")) document.querySelector("iframe").contentWindow.print();
  const button = event.target.closest("button[data-do]");
  if (!button || event.detail > 1 || button.getAttribute("aria-disabled")) return;
  const { do: action, path = "[]" } = button.dataset;
  // A change that is still being sent makes a newer version, of which this page knows.
  const pressedAt = waiting && !button.closest(".field").hasAttribute("aria-busy") ? null : page.version;
  const before = new Set(document.querySelectorAll(".form .entry"));
  await send(button.closest(".field"), action, () => ({
    path: JSON.parse(action === "add" ? button.dataset.path : path), // Its card may just have been renamed.
    value: button.value,
    version: pressedAt ?? page.version,
  }));
  if (action === "take" && !button.closest(".refused")) location.assign("rules");
  const added = [...document.querySelectorAll(".form .entry")].find((each) => !before.has(each));
  if (action === "add") added?.querySelector("input").select();
  added?.scrollIntoView({ block: "nearest", behavior: "smooth" });
});

// A menu would hide whatever Tab went on to.
document.addEventListener("keyup", ({ key, target }) => key === "Tab" && closeMenusBut(target));

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault(); // A held key presses once.
  const open = event.key === "Escape" && event.target.closest(".ticks[open]");
  if (!open) return;
  open.open = false;
  open.querySelector("summary").focus();
});

byId("wish")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const values = (row) => [...row.querySelectorAll("input, select")].map((each) => each.value);
  const rows = (selector) => [...event.target.querySelectorAll(selector)].map(values);
  const wish = { path: ["wish"], vary: rows(".vary:has(:checked)"), want: rows(".want").filter(([name]) => name) };
  const field = event.target.querySelector(".submit");
  await send(field, "choose", () => wish);
  if (!field.classList.contains("refused")) byId("figures").scrollIntoView({ behavior: "smooth" });
});

function show(news) {
  const [live, frame] = [byId("live"), document.querySelector("iframe")];
  if (page.panel !== "version") byId("status").textContent = news.status;
  if (live) {
    if (news.error) {
      live.replaceChildren();
      explain(live, news.error);
    } else if (news.html && !frame) {
      explain(live);
      fill(live, news.html);
    }
    // Until a new study has figures, the last one's stay, dimmed and under their own heading.
    if ("html" in news) live.classList.toggle("stale", !news.html && !news.error);
    live.dataset.done = news.done && !live.classList.contains("stale");
  }
  if (frame) {
    if (news.done && !frame.src && !live.classList.contains("refused")) {
      frame.addEventListener("load", () => frame.classList.add("loaded"));
      frame.src = frame.dataset.src;
    }
  }
}

// Asking is also what keeps the lab working on this screen's figures.
async function watch() {
  for (let seen = 0; ; ) {
    poll = new AbortController();
    try {
      const news = await (await ask(`live/${page.panel}?seen=${seen}`, { signal: poll.signal })).json();
      if (!waiting && (news.view !== page.view || news.fault !== page.fault)) await inTurn(redraw);
      seen = poll.signal.aborted ? 0 : news.stamp;
      if (seen) show(news);
    } catch (error) {
      seen = 0;
      if (error.name !== "AbortError") await pause(1000);
    }
  }
}

if (page.panel) watch();
if (byId("table")) startPlay(byId("table"));
// Much may have changed while another tab was in front, or before Back brought this page out of memory.
document.addEventListener("visibilitychange", () => document.hidden || inTurn(redraw));
