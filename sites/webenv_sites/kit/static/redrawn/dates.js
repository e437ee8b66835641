// The browser's own date field, in place of the kit's picker. One that holds no date keeps its text.
for (const input of drawn.dates ? document.querySelectorAll(".date-picker > input") : []) {
  if (make("input", { type: "date", value: input.value }).value !== input.value) continue;
  input.type = "date";
  input.removeAttribute("placeholder");
  input.parentElement.querySelector("button").remove();
  input.parentElement.className = "native-date";
}
