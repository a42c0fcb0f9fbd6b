// The Play screen. The lab sends the table ready drawn, a frame at a time, so this knows no rules.

import { ask, explain, fill, pause, post } from "./dom.js";

const byId = (id) => document.getElementById(id);
const isStill = matchMedia("(prefers-reduced-motion: reduce)");
const GETTING_READY = "Getting the players ready. The first time, that takes up to a minute.";

let table;
let isBusy = false;
let hasCalled = false;
let askedAt = 0; // When the decision that is due was shown.
let goOn = () => {};

const all = (selector) => [...table.querySelectorAll(selector)];
const place = () => table.querySelector(".felt")?.dataset.place;
const cardsOf = (move) => move.dataset.cards.split(" ").filter(Boolean);
const picked = () => all("[data-part=cards][aria-pressed=true]").map((card) => card.dataset.name);

async function act(action, body = {}) {
  if (isBusy) return;
  isBusy = true;
  table.setAttribute("aria-busy", "true");
  const hadFocus = table.contains(document.activeElement);
  const slow = setTimeout(() => {
    byId("status").textContent = GETTING_READY;
  }, 800);
  try {
    const { frames } = await post(`game/${action}`, { place: place(), ...body }).finally(() => {
      clearTimeout(slow);
      byId("status").textContent = "";
    });
    explain(table);
    if (action === "new") byId("setup").open = false;
    if (action !== "look" && action !== "move") hasCalled = false;
    await showAll(frames);
    if (hadFocus) table.querySelector(".move")?.focus({ preventScroll: true });
  } catch (error) {
    explain(table, error.message);
  }
  isBusy = false;
  table.removeAttribute("aria-busy");
}

async function showAll(frames) {
  let isSkipping = false;
  for (const [at, frame] of frames.entries()) {
    const milliseconds = Number(byId("speed").value);
    const endsRound = frame.event === "end_round" && frames[at + 1].event !== "end_game";
    if (frame.event && !endsRound && (isSkipping || !milliseconds)) continue;
    fill(table, frame.html);
    moveCards(Math.min(450, milliseconds));
    if (!frame.event) break;
    const pressed = new Promise((done) => {
      goOn = () => done(true);
    });
    if (endsRound) byId("go-on").focus({ preventScroll: true });
    const isBrief = ["refill", "reshuffle"].includes(frame.event) || at === 0;
    const wasPressed = await (endsRound ? pressed : Promise.race([pressed, pause(milliseconds / (isBrief ? 2 : 1))]));
    isSkipping = Boolean(wasPressed) && !endsRound;
  }
  if (frames.length > 2) hasCalled &&= Boolean(byId("call"));
  byId("call")?.setAttribute("aria-pressed", hasCalled || byId("always-call").checked);
  if (byId("game-over")) byId("setup").open = true;
  askedAt = performance.now();
  showChoices();
}

function moveCards(milliseconds) {
  for (const card of isStill.matches ? [] : all("[data-from]")) {
    const [from, to] = [byId(card.dataset.from), card].map((each) => each?.getBoundingClientRect());
    if (!from) continue;
    const [x, y] = [from.x + from.width / 2 - to.x - to.width / 2, from.y + from.height / 2 - to.y - to.height / 2];
    const start = { transform: `translate(${x}px, ${y}px) scale(0.6)`, opacity: 0.4 };
    card.animate([start, {}], { duration: milliseconds, easing: "ease-out" });
  }
}

// Return what is left of some cards without others, or null if those are not all among them.
function without(cards, taken) {
  const left = [...cards];
  for (const card of taken) {
    if (!left.includes(card)) return null;
    left.splice(left.indexOf(card), 1);
  }
  return left;
}

const movesOpen = () => all(".move").filter((move) => without(cardsOf(move), picked()));
const movesReady = () => movesOpen().filter((move) => cardsOf(move).length === picked().length);

// Offer only the moves that use the cards picked so far, and only the cards that lead to one.
function showChoices() {
  const open = movesOpen();
  const wanted = new Set(open.flatMap((move) => without(cardsOf(move), picked())));
  const centres = new Set((picked().length ? movesReady() : open).map((move) => move.dataset.on));
  for (const move of all(".move")) move.hidden = !open.includes(move);
  for (const card of all(".pick")) {
    const { part, name } = card.dataset;
    card.disabled = part === "on" ? !centres.has(name) : !(wanted.has(name) || card.getAttribute("aria-pressed") === "true");
  }
  table.classList.toggle("choosing", open.some((move) => move.dataset.cards));
}

function make(move) {
  const called = hasCalled || byId("always-call").checked;
  act("move", { move: move.dataset.move, called, seconds: (performance.now() - askedAt) / 1000 });
}

function pick(card) {
  const { part, name } = card.dataset;
  if (part === "on") {
    const moves = (picked().length ? movesReady() : movesOpen()).filter((move) => move.dataset.on === name);
    if (moves.length === 1) return make(moves[0]);
    for (const move of all(".move[data-on]:not([data-on=''])")) move.hidden = !moves.includes(move);
    return;
  }
  card.setAttribute("aria-pressed", card.getAttribute("aria-pressed") !== "true");
  const [only, ...others] = movesOpen();
  if (picked().length && !others.length && !only.dataset.on) return make(only);
  showChoices();
}

async function hint() {
  const about = place();
  for (let seen = 0; place() === about && !isBusy; ) {
    const news = await (await ask(`live/hint?seen=${seen}`)).json();
    if (place() !== about || isBusy) return;
    seen = news.stamp;
    if (news.html) fill(byId("hint"), news.html);
    else byId("hint").textContent = news.error ? `There is no hint here. ${news.error}` : news.status;
    if (news.done) return;
  }
}

function pressed(event) {
  const button = event.target.closest("button");
  if (!button || event.detail > 1) return; // The second click of two would land on another move.
  if (button.id === "go-on") return goOn();
  if (isBusy) return;
  if (button.matches(".move")) make(button);
  else if (button.matches(".pick")) pick(button);
  else if (button.dataset.game) act(button.dataset.game);
  else if (button.id === "ask") hint();
  else if (button.id === "call") {
    hasCalled = !hasCalled;
    button.setAttribute("aria-pressed", hasCalled);
  }
}

export function startPlay(holder) {
  table = holder;
  table.addEventListener("click", pressed);
  byId("new-game").addEventListener("submit", (event) => {
    event.preventDefault();
    act("new", { bots: new FormData(event.target).getAll("bot") });
  });
  document.addEventListener("redrawn", () => act("look"));
  act("look");
}
