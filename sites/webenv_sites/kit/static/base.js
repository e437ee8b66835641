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

// Gets JSON or, given fields, posts them. A refusal or a failure comes back as {error}.
async function request(address, fields) {
  const options = { headers: { Accept: "application/json" } };
  if (fields) {
    options.method = "POST";
    options.body = new URLSearchParams({ ...fields, csrf: document.forms.action.csrf.value });
  }
  try {
    return await (await fetch(address, options)).json();
  } catch {
    return { error: "The site could not be reached. Try again." };
  }
}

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
