// On a narrow screen the filters are folded away, so that products are in sight.
on("click", ".filter-toggle", (button) => {
  button.ariaExpanded = button.ariaExpanded !== "true";
});
