// Subscribe, Pin, Lift ban and the like load the page again, as do the links that sort and page its comments. What was
// typed into a form with data-draft is carried over to that next page, and is kept no longer.
const DRAFT_FIELDS = "[data-draft] :is(textarea, input:not([type=hidden]))";

function carryDraft() {
  const typed = [...document.querySelectorAll(DRAFT_FIELDS)].filter((field) => field.value);
  const values = Object.fromEntries(typed.map((field) => [field.name, field.value]));
  if (typed.length) sessionStorage.setItem("draft", JSON.stringify({ path: location.pathname, values }));
}

function restoreDraft() {
  const draft = JSON.parse(sessionStorage.getItem("draft"));
  sessionStorage.removeItem("draft");
  if (draft?.path !== location.pathname) return;
  for (const field of document.querySelectorAll(DRAFT_FIELDS)) field.value ||= draft.values[field.name] ?? "";
}

on("submit", "#action", carryDraft);
on("click", "main a[href]", (link) => {
  if (link.pathname === location.pathname && link.search !== location.search) carryDraft();
});
restoreDraft();
