// Common buttons show only an icon. Their text stays as their name, and shows under the pointer.
const ICONS = {
  edit: /^Edit\b/,
  delete: /^(Delete|Remove)\b/,
  search: /^(Search|Find)$/,
  reply: /^Reply$/,
  filter: /^(Filter|Apply filters)$/,
  download: /^(Download|Export)\b/,
  send: /^Send( message)?$/,
};

function drawIcons() {
  for (const control of document.querySelectorAll(":is(button, a.button):not([data-icon], dialog *, :has(*))")) {
    const text = control.textContent.trim();
    const icon = Object.keys(ICONS).find((name) => ICONS[name].test(text));
    if (!icon) continue;
    control.ariaLabel ??= text;
    Object.assign(control.dataset, { icon, tip: text });
    control.replaceChildren();
  }
}

if (drawn.buttons) {
  new MutationObserver(drawIcons).observe(document.body, { childList: true, subtree: true });
  drawIcons();
}
