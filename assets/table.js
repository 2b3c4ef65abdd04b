// Sorts a results table, fits it to its place, and reports the row that is chosen. Gradio provides `element`, `trigger` and `watch`.
let sort = null;

function applySort() {
  const headings = [...element.querySelectorAll("th")];
  const heading = headings.find((each) => each.textContent === sort?.name);
  if (!heading) return;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = sort.direction > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number")
    ? (first, second) => Number(first) - Number(second)
    : new Intl.Collator("en", { numeric: true }).compare;
  const order = (first, second) =>
    !text(first) - !text(second) || sort.direction * compare(text(first), text(second)) || first.dataset.place - second.dataset.place;
  const body = element.querySelector("tbody");
  body.append(...[...body.rows].sort(order));
}

// Where the columns cannot stand side by side with their words whole, each row becomes a card.
function fit() {
  const rows = element.querySelector(".rows");
  if (!rows) return;
  const top = rows.scrollTop;
  element.removeAttribute("data-cards");
  element.toggleAttribute("data-cards", rows.scrollWidth > rows.clientWidth);
  rows.scrollTop = top;
}

new ResizeObserver(fit).observe(element);
// A filter or a save sends the rows again, in the server's order.
watch("value", () => {
  applySort();
  fit();
});

element.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  const row = event.target.closest("tbody tr");
  if (heading) {
    sort = { name: heading.textContent, direction: heading.ariaSort === "ascending" ? -1 : 1 };
    applySort();
  }
  if (!row) return;
  element.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.ariaCurrent = "true";
  trigger("select", { index: Number(row.dataset.row), value: null });
});
