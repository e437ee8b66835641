// The table of episodes. All are filtered and sorted, and only one page of them is drawn.
const episodes = JSON.parse(byId("data").textContent);
const PAGE_OF_ROWS = 50;
const FILTERS = {
  outcome: "Outcome", site: "Site", kind: "Kind", split: "Split", possibility: "Possibility",
  task: "Template", failed_errands: "Failed errand", notes: "Note",
};
const COLUMNS = [
  { title: "Task", key: (one) => one.task, cell: (one) => make("a", { href: address(one, 1) }, one.task) },
  { title: "Seed", key: (one) => Number(one.seed), cell: (one) => one.seed, number: true },
  { title: "Trial", key: (one) => one.trial, number: true },
  { title: "Outcome", key: (one) => one.outcome, cell: (one) => badge(one.outcome) },
  episodes.some((one) => one.errands) && {
    title: "Errands right", key: (one) => one.errands && one.errands[0] / one.errands[1], cell: (one) => one.errands?.join(" of "), number: true,
  },
  { title: "End", key: (one) => one.end },
  { title: "Steps", key: (one) => one.steps || null, number: true },
  { title: "Reference", key: (one) => one.reference, number: true },
  { title: "Seconds", key: (one) => one.seconds, cell: (one) => one.seconds.toFixed(1), number: true },
  { title: "Cost", key: (one) => one.cost, cell: (one) => one.dollars, number: true },
  { title: "Notes", key: (one) => one.notes.join(", ") || null, cell: (one) => quiet("span", one.notes.join(", ")) },
].filter(Boolean);
const table = { listed: episodes, page: 0, column: null, direction: 1 };

function listEpisodes() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = [...byId("choices").children].filter((choice) => choice.value).map(({ name, value }) => [name, value]);
  table.listed = episodes.filter((one) => {
    const text = `${one.task} ${one.seed} ${one.end} ${one.error}`.toLowerCase();
    return words.every((word) => text.includes(word)) && chosen.every(([name, value]) => [one[name]].flat().includes(value));
  });
  if (table.column) table.listed.sort((a, b) => order(table.column.key(a), table.column.key(b)));
  showPage(0);
}

// What is unknown comes last either way: an unknown cost is not the cheapest.
function order(a, b) {
  if (a === null || b === null) return (a === null) - (b === null);
  return table.direction * ((a > b) - (a < b));
}

function showPage(page) {
  const [first, total] = [page * PAGE_OF_ROWS, table.listed.length];
  const shown = table.listed.slice(first, first + PAGE_OF_ROWS);
  const cell = (one, column) => make("td", { className: column.number ? "number" : "" }, (column.cell ?? column.key)(one) ?? "–");
  table.page = page;
  fill("episodes", shown.map((one) => make("tr", {}, COLUMNS.map((column) => cell(one, column)))));
  fill("range", total ? `${first + 1}–${first + shown.length} of ${counted(total, "episode")}` : "No episode matches.");
  byId("earlier").disabled = page === 0;
  byId("later").disabled = first + shown.length >= total;
}

function turnPage(by) {
  showPage(table.page + by);
  byId("list").scrollIntoView();
}

function heading(column) {
  const button = make("button", { className: "link" }, column.title);
  const cell = make("th", { scope: "col", className: column.number ? "number" : "" }, button);
  button.onclick = () => {
    Object.assign(table, { column, direction: table.column === column ? -table.direction : 1 });
    for (const other of byId("headings").children) other.ariaSort = null;
    cell.ariaSort = table.direction > 0 ? "ascending" : "descending";
    listEpisodes();
  };
  return cell;
}

function choice([name, label]) {
  const values = [...new Set(episodes.flatMap((one) => one[name]))].filter(Boolean).sort();
  const options = [new Option(`Any ${label.toLowerCase()}`, ""), ...values.map((value) => new Option(value, value))];
  return make("select", { name, ariaLabel: label, hidden: !values.length }, options);
}

function showOnly(name, value) {
  for (const field of byId("filters").querySelectorAll("input, select")) field.value = field.name === name ? value : "";
  listEpisodes();
}

fill("headings", COLUMNS.map(heading));
fill("choices", Object.entries(FILTERS).map(choice));
byId("filters").oninput = listEpisodes;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("filters").onreset = () => showOnly();
byId("earlier").onclick = () => turnPage(-1);
byId("later").onclick = () => turnPage(1);
for (const button of document.querySelectorAll("[data-filter]")) {
  button.onclick = () => {
    showOnly(button.dataset.filter, button.value);
    byId("list").scrollIntoView();
  };
}
listEpisodes();
