// Sorts a results table, and reports the row that is chosen. Gradio provides `element` and `trigger`.
function sortBy(heading) {
  const body = element.querySelector("tbody");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  element.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number")
    ? (first, second) => Number(first) - Number(second)
    : new Intl.Collator("en", { numeric: true }).compare;
  const order = (first, second) =>
    !text(first) - !text(second) || direction * compare(text(first), text(second)) || first.dataset.place - second.dataset.place;
  body.append(...[...body.rows].sort(order));
}

element.addEventListener("click", (event) => {
  const heading = event.target.closest("th");
  const row = event.target.closest("tbody tr");
  if (heading) sortBy(heading);
  if (!row) return;
  element.querySelector("[aria-current]")?.removeAttribute("aria-current");
  row.ariaCurrent = "true";
  trigger("select", { index: Number(row.dataset.row), value: null });
});
