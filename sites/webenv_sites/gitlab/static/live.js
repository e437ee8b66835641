// Saving without leaving the page. Afterwards every [data-region] is drawn anew from the server's own markup.
async function save(address, fields, sentForm) {
  const reply = await request(address, fields);
  if (reply.error) return reply.error;
  try {
    redraw(await fetchPage(location.href), sentForm);
    toast(reply.message);
  } catch {
    return "This was saved, but the page could not be brought up to date. Reload it.";
  }
}

// A [data-draft] that is in use takes the place of its fresh copy, so nothing that was typed or ticked in it is lost.
function redraw(fresh, sentForm) {
  for (const region of document.querySelectorAll("[data-region]")) {
    const replacement = fresh.getElementById(region.id);
    if (!replacement) continue;
    const drafts = [...region.querySelectorAll("[data-draft]")].filter((draft) => isInUse(draft) && !sentForm?.contains(draft));
    region.replaceWith(replacement);
    for (const draft of drafts) {
      document.getElementById(draft.id)?.replaceWith(draft);
      document.querySelector(`[aria-controls="${draft.id}"]`)?.setAttribute("aria-expanded", true);
    }
  }
  document.dispatchEvent(new Event("redrawn"));
}

function isInUse(draft) {
  return draft.matches("form") ? !draft.hidden : draft.querySelector("textarea").value !== "";
}

on("submit", "form[data-live]", async (form, event) => {
  event.preventDefault();
  const error = await save(form.action, new FormData(form), form);
  if (!error) return;
  form.querySelector("[role=alert]")?.remove();
  form.querySelector(":scope > .row").before(make("p", { class: "field-error", role: "alert" }, error));
});

on("click", "button[data-live]", async (button, event) => {
  event.preventDefault();
  const error = await save(button.formAction, button.name ? { [button.name]: button.value } : {});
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
  const error = await save(dragged.dataset.move, { source: source.dataset.list, target: list.dataset.list });
  if (error) toast(error, "error");
});
