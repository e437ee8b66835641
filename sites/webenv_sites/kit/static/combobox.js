const INPUT = ".combobox input";
const asking = new WeakSet();

function offer(input, suggestions) {
  const list = input.nextElementSibling;
  const options = suggestions.map(({ label, value, url }, index) => {
    const option = make("div", { role: "option", id: `${list.id}-${index}` }, label);
    Object.assign(option.dataset, url ? { url } : { value: value ?? label });
    return option;
  });
  list.replaceChildren(...options);
  list.hidden = !options.length;
  input.setAttribute("aria-expanded", !list.hidden);
  input.removeAttribute("aria-activedescendant");
}

function choose(input, option) {
  offer(input, []);
  if (option.dataset.url) return location.assign(option.dataset.url);
  input.value = option.dataset.value;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

// One request at a time, repeated until it is for the text as it stands.
on("input", INPUT, async (input) => {
  if (asking.has(input)) return;
  asking.add(input);
  let text, found;
  do {
    text = input.value;
    const address = new URL(input.dataset.source, location);
    address.searchParams.set("q", text);
    found = text.trim() ? await request(address) : [];
  } while (text !== input.value);
  asking.delete(input);
  offer(input, found.error || document.activeElement !== input ? [] : found);
});

on("keydown", INPUT, (input, event) => {
  const options = [...input.nextElementSibling.children];
  const at = options.findIndex((option) => option.ariaSelected === "true");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && options.length) {
    event.preventDefault();
    const next = options.at(at < 0 && step < 0 ? -1 : (at + step) % options.length);
    for (const option of options) option.ariaSelected = option === next;
    input.setAttribute("aria-activedescendant", next.id);
  } else if (event.key === "Enter" && at >= 0) {
    event.preventDefault();
    choose(input, options[at]);
  } else if (event.key === "Escape") {
    offer(input, []);
  }
});

on("focusout", INPUT, (input) => offer(input, []));
// The box keeps the focus, or the list would close before the click arrives.
on("mousedown", ".combobox [role=listbox]", (list, event) => event.preventDefault());
on("click", ".combobox [role=option]", (option) => choose(option.parentElement.previousElementSibling, option));
