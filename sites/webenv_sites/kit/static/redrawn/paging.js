// A paged list that grows in place: by a button, or as its end is scrolled to. Captions tell the pages apart.
const LIST = ":has(+ .pager[data-page], + p + .pager[data-page])";
const ROWS = `${LIST}:not(article) > article, table${LIST} > tbody > tr:has(td)`;
const pagerOf = (page) => page.querySelector(".pager[data-page]");
const rowsOf = (page) => [...page.querySelectorAll(ROWS)].filter((row) => !row.matches(".page-caption"));
const pager = pagerOf(document);
let next = pager?.querySelector("[rel=next]")?.href;
let loading = false;

function caption({ page, last }, address, row) {
  const text = `Page ${page} of ${last}`;
  const content = row.localName === "tr" ? make("td", { colspan: row.cells.length }, text) : text;
  return make(row.localName === "tr" ? "tr" : "h3", { class: "page-caption", "data-address": address }, content);
}

const endNote = () => make("p", { class: "muted" }, "End of the list");

// "1-24 of 131" becomes "1-48 of 131".
function extendSummary(added) {
  const before = pager.dataset.summary;
  pager.dataset.summary = `${before.split("-")[0]}-${added.split("-")[1]}`;
  for (const line of document.querySelectorAll("main p:not(article *, :has(*))")) {
    if (line.textContent.includes(before)) line.textContent = line.textContent.replace(before, pager.dataset.summary);
  }
}

async function loadNext(control) {
  if (loading) return;
  loading = true;
  try {
    const page = await fetchPage(next);
    const rows = rowsOf(page);
    rowsOf(document).at(-1).after(caption(pagerOf(page).dataset, next, rows[0]), ...rows);
    const following = pagerOf(page).querySelector("[rel=next]");
    next = following && new URL(following.getAttribute("href"), location).href;
    extendSummary(pagerOf(page).dataset.summary);
    if (!next) control.replaceWith(endNote());
    return true;
  } catch {
    toast("No more could be loaded. Try again.", "error");
  } finally {
    loading = false;
  }
}

function moreButton() {
  const button = make("button", { type: "button", class: "button" }, "Show more results");
  button.addEventListener("click", () => loadNext(button));
  return button;
}

function scrollSign() {
  const sign = make("div", { class: "more-sign", role: "progressbar", "aria-label": "Scroll here for more results" });
  onViewChange(async () => {
    while (sign.checkVisibility({ visibilityProperty: true }) && isInView(sign) && (await loadNext(sign)));
  });
  document.documentElement.classList.add("endless");
  return sign;
}

// Back, and a form that returns here, then lead to the page of the row that was used.
function rememberPage({ target }) {
  let row = target.closest(ROWS);
  while (row && !row.matches(".page-caption")) row = row.previousElementSibling;
  if (row) history.replaceState(null, "", row.dataset.address);
}

const [first] = drawn.paging && pager ? rowsOf(document) : [];
if (first) {
  first.before(caption(pager.dataset, location.href, first));
  const earlier = pager.querySelector("[rel=prev]");
  const onward = drawn.paging === "more" ? moreButton : scrollSign;
  pager.replaceChildren(...(earlier ? [earlier] : []), next ? onward() : endNote());
  document.addEventListener("click", rememberPage, true);
}
