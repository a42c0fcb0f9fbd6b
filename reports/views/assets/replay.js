
// The replay viewer. Each step comes ready to show, from reports/views/replay/viewer.py,
// and each card is copied from those that replay.html has drawn.

const viewers = [];

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

class Viewer {
  constructor(root, { goal, steps }) {
    this.root = root;
    this.steps = steps;
    const drawn = [...this.part("template").content.children];
    this.cards = new Map(drawn.map((card) => [card.dataset.card, card]));
    this.part(".goal").textContent = goal;
    this.last = steps.length - 1;
    this.difference = Number(root.dataset.difference);
    this.slider = this.part("input");
    this.buttons = root.querySelectorAll("[data-move]");
    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
    for (const button of this.buttons) {
      button.addEventListener("click", () => this.move(button.dataset.move));
    }
    this.part(".flag")?.style.setProperty("--at", this.difference / (this.last || 1));
    this.show(0);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  // The nearest step of one of these kinds in that direction, or else that end of the game.
  seek(direction, ...kinds) {
    let at = this.at + direction;
    while (kinds.length && this.steps[at] && !kinds.includes(this.steps[at].event)) at += direction;
    return Math.max(0, Math.min(this.last, at));
  }

  destination(move) {
    const direction = move.startsWith("previous") ? -1 : 1;
    if (move.endsWith("turn")) return this.seek(direction, "deal", "end_turn", "end_round");
    if (move.endsWith("round")) return this.seek(direction, "deal");
    const difference = Math.min(this.difference, this.last); // One game of a pair may end first.
    return { start: 0, end: this.last, difference }[move] ?? this.seek(direction);
  }

  move(move) {
    const inPair = (viewer) => viewer.root.dataset.pair === this.root.dataset.pair;
    const moved = move === "difference" ? viewers.filter(inPair) : [this];
    for (const viewer of moved) viewer.show(viewer.destination(move));
  }

  show(at) {
    const step = this.steps[at];
    this.at = at;
    this.showWords(step);
    this.showCards(step);
    this.slider.value = at;
    // Dimmed but not disabled, which would drop the keyboard's focus.
    for (const button of this.buttons) {
      button.classList.toggle("spent", this.destination(button.dataset.move) === at);
    }
  }

  showWords(step) {
    const where = `${step.where} · step ${this.at + 1} of ${this.last + 1}`;
    this.part(".where").textContent = where;
    this.slider.setAttribute("aria-valuetext", where);
    this.part(".sentence").textContent = step.sentence;
    this.part(".direction").textContent = step.direction;
    this.part(".difference")?.toggleAttribute("hidden", this.at !== this.difference);
    this.part(".goes-on")?.toggleAttribute("hidden", this.at !== this.last);
  }

  showCards(step) {
    this.drawCards(this.part(".row"), step.row, step.taken_by === null && step.arrived);
    this.drawCards(this.part(".matched"), step.spent);
    this.part(".match .label").textContent = step.spent_as;
    this.part(".match").hidden = !step.spent.length;
    this.root.querySelectorAll(".seat").forEach((place, seat) => {
      place.setAttribute("aria-current", step.active.includes(seat));
      place.classList.toggle("left", step.left.includes(seat));
      place.querySelector(".seat-note").textContent = step.notes[seat];
      place.querySelector(".points").hidden = !step.scores.length;
      place.querySelector(".score").textContent = step.scores[seat];
      this.drawCards(place.querySelector(".hand"), step.hands[seat], step.taken_by === seat && step.arrived);
    });
  }

  drawCards(holder, names, arrived) {
    holder.replaceChildren(...names.map((name) => this.cards.get(name).cloneNode(true)));
    holder.children[names.lastIndexOf(arrived)]?.classList.add("arrived");
  }
}

function heightInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

// A table keeps the focus once it is sorted, but needs the keys only while it can be seen to scroll.
function scrollsByKeys(target) {
  const box = target.closest(".scroll");
  return box && box.scrollWidth > box.clientWidth && heightInView(box) > 0;
}

// Arrow keys go to the viewer in use or, if that is out of sight, to the one most in view.
function viewerForKeys(target) {
  const inView = viewers.filter((viewer) => heightInView(viewer.root) > 0);
  inView.sort((a, b) => heightInView(b.root) - heightInView(a.root));
  return inView.find((viewer) => viewer.root.contains(target)) ?? inView[0];
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || scrollsByKeys(event.target)) return;
  const viewer = viewerForKeys(event.target);
  const by = event.shiftKey ? "-turn" : "";
  const ends = viewer?.root.contains(event.target) ? { Home: "start", End: "end" } : {};
  const move = { ArrowLeft: `previous${by}`, ArrowRight: `next${by}`, ...ends }[event.key];
  if (!viewer || !move) return;
  event.preventDefault();
  viewer.move(move);
});

document.querySelectorAll(".replay").forEach(async (root) => {
  viewers.push(new Viewer(root, await unpack(root.dataset.steps)));
});
