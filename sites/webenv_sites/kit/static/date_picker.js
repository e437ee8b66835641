const today = document.documentElement.dataset.today;
const iso = (date) => date.toISOString().slice(0, 10);
const spell = (date, parts) => date.toLocaleDateString("en-US", { timeZone: "UTC", ...parts });

function close() {
  const calendar = document.querySelector(".calendar");
  calendar?.previousElementSibling.setAttribute("aria-expanded", false);
  calendar?.remove();
}

function dayButton(date, chosen) {
  const button = make("button", { type: "button", "data-day": iso(date) }, date.getUTCDate());
  button.ariaLabel = spell(date, { dateStyle: "long" });
  if (iso(date) === today) button.ariaCurrent = "date";
  if (iso(date) === chosen) button.ariaPressed = true;
  if (date.getUTCDate() === 1) button.style.gridColumnStart = date.getUTCDay() + 1;
  return button;
}

function draw(picker, within) {
  close();
  const [input, opener] = picker.children;
  const dayOf = (months, day) => new Date(Date.UTC(within.getUTCFullYear(), within.getUTCMonth() + months, day));
  const turn = (label, sign, months) =>
    make("button", { type: "button", "aria-label": label, "data-month": iso(dayOf(months, 1)) }, sign);
  const days = Array.from({ length: dayOf(1, 0).getUTCDate() }, (_, index) => dayOf(0, index + 1));
  picker.append(make(
    "div", { class: "calendar", role: "dialog", "aria-label": "Calendar" },
    turn("Previous year", "«", -12), turn("Previous month", "‹", -1),
    make("strong", {}, spell(within, { month: "long", year: "numeric" })),
    turn("Next month", "›", 1), turn("Next year", "»", 12),
    ...["Su", "Mo", "Tu", "We", "Th", "Fr", "Sa"].map((name) => make("span", { "aria-hidden": true }, name)),
    ...days.map((date) => dayButton(date, input.value)),
  ));
  opener.setAttribute("aria-expanded", true);
}

document.addEventListener("click", ({ target }) => {
  const picker = target.closest(".date-picker");
  if (!picker) return close();
  const [input, opener] = picker.children;
  if (target.dataset.month) {
    draw(picker, new Date(target.dataset.month));
    picker.querySelector(`[aria-label="${target.ariaLabel}"]`).focus();
  } else if (target.dataset.day) {
    input.value = target.dataset.day;
    input.dispatchEvent(new Event("change", { bubbles: true }));
    close();
    input.focus();
  } else if (target === opener) {
    if (opener.ariaExpanded === "true") return close();
    const isDate = /^[12]\d{3}-\d\d-\d\d$/.test(input.value) && !isNaN(new Date(input.value));
    draw(picker, new Date(isDate ? input.value : today));
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") close();
});
