// Saving without leaving the page. Afterwards every [data-region] is drawn anew from the server's own markup.
async function save(address, fields) {
  fields.set("csrf", document.forms.action.csrf.value);
  try {
    const options = { method: "POST", body: fields, headers: { Accept: "application/json" } };
    const reply = await (await fetch(address, options)).json();
    if (reply.error) return reply.error;
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const region of document.querySelectorAll("[data-region]")) {
      const replacement = fresh.getElementById(region.id);
      if (replacement) region.replaceWith(replacement);
    }
    toast(reply.message);
  } catch {
    return "The site could not be reached. Try again.";
  }
}

on("submit", "form[data-live]", async (form, event) => {
  event.preventDefault();
  const error = await save(form.action, new URLSearchParams(new FormData(form)));
  if (!error) return;
  form.querySelector("[role=alert]")?.remove();
  form.lastElementChild.before(make("p", { class: "field-error", role: "alert" }, error));
});

on("click", "button[data-live]", async (button, event) => {
  event.preventDefault();
  const error = await save(button.formAction, new URLSearchParams(button.name && { [button.name]: button.value }));
  if (error) toast(error, "error");
});

// The board: dropping a card on another list moves its issue there.
let dragged = null;

on("dragstart", ".card[draggable]", (card, event) => {
  dragged = card;
  event.dataTransfer.setData("text/plain", card.textContent);
});

on("dragend", ".card", () => (dragged = null));

on("dragover", ".list", (list, event) => {
  if (dragged) event.preventDefault();
});

on("drop", ".list", async (list, event) => {
  event.preventDefault();
  const source = dragged?.closest(".list");
  if (!source || source === list) return;
  const error = await save(dragged.dataset.move, new URLSearchParams({ source: source.dataset.list, target: list.dataset.list }));
  if (error) toast(error, "error");
});
