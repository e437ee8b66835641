// Sorts a table by the column whose heading is pressed: upwards first, then downwards.
const UNKNOWN = "—";
const collator = new Intl.Collator("en");

// Figures, with or without a unit, and dates sort by their value.
function valueOf(text) {
  if (/^[A-Z][a-z]+ \d\d?, \d{4}$/.test(text)) return Date.parse(text);
  const figure = text.match(/^\$?([\d,]+(?:\.\d+)?)(?: \S+)?$/);
  return figure ? Number(figure[1].replaceAll(",", "")) : NaN;
}

on("click", ".sortable th button", (button) => {
  const heading = button.parentElement;
  const body = heading.closest("table").tBodies[0];
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const each of heading.parentElement.cells) each.removeAttribute("aria-sort");
  heading.ariaSort = direction > 0 ? "ascending" : "descending";

  const textOf = (row) => row.cells[heading.cellIndex].textContent;
  const known = [...body.rows].filter((row) => textOf(row) !== UNKNOWN);
  const byValue = known.every((row) => !Number.isNaN(valueOf(textOf(row))));
  const compare = byValue ? (a, b) => valueOf(a) - valueOf(b) : collator.compare;
  body.prepend(...known.sort((a, b) => direction * compare(textOf(a), textOf(b))));
});
