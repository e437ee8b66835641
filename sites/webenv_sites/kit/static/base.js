// What the widgets share. They use no timers: a page is at rest as soon as its requests are.

// Listens on the document, so that elements added later work too.
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function toast(message, kind = "success") {
  const role = kind === "error" ? "alert" : "status";
  document.getElementById("toasts").replaceChildren(make("p", { class: `toast ${kind}`, role }, message));
}

async function fetchJson(address, options) {
  try {
    return await (await fetch(address, { ...options, headers: { Accept: "application/json" } })).json();
  } catch {
    return { error: "The site could not be reached. Try again." };
  }
}

// Another page of the site, as a document to take parts from.
async function fetchPage(address) {
  const response = await fetch(address, { headers: { "X-Requested-With": "excerpt" } });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Posts that have not been answered yet, by address and content. None is sent a second time meanwhile.
const underWay = new Map();

// Gets JSON or, given fields, posts them. A refusal or a failure comes back as {error}.
function request(address, fields) {
  if (!fields) return fetchJson(address);
  const body = new URLSearchParams(fields);
  body.set("csrf", document.forms.action.csrf.value);
  const key = `${address} ${body}`;
  if (!underWay.has(key)) {
    underWay.set(key, fetchJson(address, { method: "POST", body }).finally(() => underWay.delete(key)));
  }
  return underWay.get(key);
}

// On the window, so that a form which a script posts has been claimed by then.
window.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const key = `form ${address} ${new URLSearchParams(new FormData(form, submitter))}`;
  if (underWay.has(key)) event.preventDefault();
  underWay.set(key, null);
});

// The page is in use again, after Back or Stop.
window.addEventListener("pageshow", () => underWay.clear());
window.navigation?.addEventListener("navigateerror", () => underWay.clear());

// The answer to the first half of a double click may have come before the second half.
document.addEventListener("click", (event) => {
  const button = event.target.closest?.("button");
  if (event.detail < 2 || button?.type !== "submit" || button.form?.getAttribute("method") !== "post") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, true);

// A toast stays until the next action.
for (const type of ["pointerdown", "keydown"]) {
  document.addEventListener(type, () => document.getElementById("toasts").replaceChildren(), true);
}

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

on("change", "[data-submits]", (control) => control.form.requestSubmit());

// A card's picture follows the card's link, without being a second link to the same place.
on("click", "[data-follows]", (picture) => picture.closest("article, tr").querySelector("a").click());
