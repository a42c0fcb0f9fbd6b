"use strict";

// A heading sorts its column one way, then the other, then restores the report's own order.
function makeSortable(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  if (original.length < 2) return;

  headings.forEach((heading, column) => {
    if (!heading.textContent.trim()) return;
    const numeric = heading.classList.contains("number");
    const orders = numeric ? ["descending", "ascending"] : ["ascending", "descending"];
    const button = document.createElement("button");
    button.type = "button";
    button.title = "Sort by this column";
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const order = orders[orders.indexOf(heading.getAttribute("aria-sort")) + 1];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (order) heading.setAttribute("aria-sort", order);
      body.append(...(order ? sortedRows(original, column, numeric, order) : original));
    });
  });
}

function sortedRows(rows, column, numeric, order) {
  const sign = order === "ascending" ? 1 : -1;
  const words = new Intl.Collator("en", { numeric: true });
  const text = (row) => row.cells[column].textContent.trim();
  const number = (row) => Number(row.cells[column].dataset.sort?.replace("inf", "Infinity"));
  if (!numeric) return [...rows].sort((a, b) => sign * words.compare(text(a), text(b)));
  const unknown = (row) => Number.isNaN(number(row));
  const known = rows.filter((row) => !unknown(row)).sort((a, b) => sign * (number(a) - number(b)));
  return [...known, ...rows.filter(unknown)];
}

// The columns that name a row stay put while the others scroll, unless they would hide too much.
function pinRowNames(table) {
  const box = table.parentElement;
  const naming = [...table.tHead.rows[0].cells].slice(0, table.dataset.naming);
  const pin = () => {
    let left = 0;
    naming.forEach((heading, column) => {
      const right = left + heading.getBoundingClientRect().width;
      const pinned = box.scrollWidth > box.clientWidth && right < 0.65 * box.clientWidth;
      for (const row of [...table.tHead.rows, ...table.tBodies[0].rows]) {
        row.cells[column].classList.toggle("pinned", pinned);
        row.cells[column].style.left = `${left}px`;
      }
      left = right;
    });
  };
  new ResizeObserver(pin).observe(box);
  box.addEventListener("scroll", () => box.classList.toggle("scrolled", box.scrollLeft > 0));
}

// Browsers differ in whether they open a folded section that a link leads into.
function showTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const section = target?.closest("details");
  if (!section) return;
  section.open = true;
  target.scrollIntoView();
}

function unfoldForPrinting() {
  const folded = [...document.querySelectorAll("details:not([open])")];
  const setOpen = (open) => folded.forEach((section) => section.toggleAttribute("open", open));
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

showTarget();
addEventListener("hashchange", showTarget);
addEventListener("beforeprint", unfoldForPrinting);
// Following the same link twice changes no address, and its section may have been shut since.
addEventListener("click", (event) => event.target.hash === location.hash && showTarget());

for (const table of document.querySelectorAll(".grid table")) {
  makeSortable(table);
  pinRowNames(table);
}
