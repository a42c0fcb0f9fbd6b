// The Play screen. The lab sends the table ready drawn, a frame at a time, so this knows no rules.

import { ask, explain, fill, pause, post, Refusal } from "./dom.js";

const byId = (id) => document.getElementById(id);
const isStill = matchMedia("(prefers-reduced-motion: reduce)");
const GETTING_READY = "Getting the players ready. The first time, that takes up to a minute.";

let table;
let request = null; // The one whose answer is awaited.
let showing = null; // The frames that are being shown, until the last of them is.
let calledIn = null; // The turn in which "DOS!" has been called.
let askedAt = 0; // When the decision that is due was shown.
let goOn = () => {};

const all = (selector) => [...table.querySelectorAll(selector)];
const place = () => table.querySelector(".felt")?.dataset.place;
const cardsOf = (move) => move.dataset.cards.split(" ").filter(Boolean);
const picked = () => all("[data-part=cards][aria-pressed=true]").map((card) => card.dataset.name);
const isActing = () => request && request.action !== "look";
const hasCalled = () => byId("always-call").checked || calledIn === byId("call")?.dataset.turn;
const showCall = () => byId("call")?.setAttribute("aria-pressed", hasCalled());

// A refusal is shown in `field`. Anything takes the place of a mere look at the table, but only a
// new game cuts short the showing of frames.
async function act(action, body = {}, field = table) {
  if (isActing() || (showing && action !== "new")) return;
  const own = { action };
  request = own;
  table.setAttribute("aria-busy", "true");
  const slow = setTimeout(() => {
    byId("status").textContent = GETTING_READY;
  }, 800);
  const answer = await post(`game/${action}`, { place: place(), ...body }).catch((error) => ({ error }));
  clearTimeout(slow);
  if (request !== own) return;
  request = null;
  byId("status").textContent = "";
  if (answer.error) {
    explain(field, answer.error instanceof Refusal ? answer.error.message : "The lab did not answer.");
  } else {
    explain(field);
    if (action === "new") byId("setup").open = false;
    await showAll(answer.frames, action !== "look");
  }
  if (!showing && !request) table.removeAttribute("aria-busy");
}

async function showAll(frames, takesFocus) {
  showing = frames;
  let isSkipping = false;
  for (const [at, frame] of frames.entries()) {
    const milliseconds = Number(byId("speed").value);
    const endsRound = frame.event === "end_round" && frames[at + 1].event !== "end_game";
    if (frame.event && !endsRound && (isSkipping || !milliseconds)) continue;
    const isElsewhere = document.activeElement.closest("#watching, .bar");
    fill(table, frame.html);
    moveCards(Math.min(450, milliseconds));
    // Never on a move, which a key that was meant to skip ahead would then make.
    if (takesFocus && !isElsewhere) (byId("go-on") ?? byId("question")).focus({ preventScroll: true });
    if (!frame.event) break;
    const pressed = new Promise((done) => {
      goOn = () => done(true);
    });
    const isBrief = ["refill", "reshuffle"].includes(frame.event) || at === 0;
    const wasPressed = await (endsRound ? pressed : Promise.race([pressed, pause(milliseconds / (isBrief ? 2 : 1))]));
    if (showing !== frames) return;
    isSkipping = Boolean(wasPressed) && !endsRound;
  }
  showing = null;
  askedAt = performance.now();
  showCall();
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
  act("move", { move: move.dataset.move, called: hasCalled(), seconds: (performance.now() - askedAt) / 1000 });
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
  await act("look"); // The hint is for the game as it is, which another tab may have moved on.
  const about = place();
  const isWanted = () => place() === about && !isActing() && !showing;
  for (let seen = 0; isWanted(); ) {
    const news = await (await ask(`live/hint?seen=${seen}`)).json();
    if (!isWanted()) return;
    seen = news.stamp;
    if (news.html) fill(byId("hint"), news.html);
    else byId("hint").textContent = news.error ? `There is no hint here. ${news.error}` : `A hint is coming. ${news.status}`;
    if (news.done) return;
  }
}

function pressed(event) {
  const button = event.target.closest("button");
  if (!button || event.detail > 1) return; // The second click of two would land on another move.
  if (button.id === "go-on") return goOn();
  if (isActing() || showing) return;
  if (button.matches(".move")) make(button);
  else if (button.matches(".pick")) pick(button);
  else if (button.dataset.game) act(button.dataset.game);
  else if (button.id === "another") {
    byId("setup").open = true;
    byId("deal").focus();
  } else if (button.id === "ask") hint().catch(console.warn);
  else if (button.id === "call") {
    calledIn = hasCalled() ? null : button.dataset.turn;
    showCall();
  }
}

// These outlast a reload and a visit to another screen.
function remember(control, property) {
  control[property] = JSON.parse(sessionStorage.getItem(control.id)) ?? control[property];
  control.addEventListener("change", () => {
    sessionStorage.setItem(control.id, JSON.stringify(control[property]));
    showCall();
  });
}

export function startPlay(holder) {
  table = holder;
  table.addEventListener("click", pressed);
  remember(byId("speed"), "value");
  remember(byId("always-call"), "checked");
  byId("new-game").addEventListener("submit", (event) => {
    event.preventDefault();
    act("new", { bots: new FormData(event.target).getAll("bot") }, byId("deal").parentElement);
  });
  document.addEventListener("redrawn", () => act("look"));
  act("look");
}
