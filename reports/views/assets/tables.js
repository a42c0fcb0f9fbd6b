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

document.querySelectorAll("table").forEach(makeSortable);
