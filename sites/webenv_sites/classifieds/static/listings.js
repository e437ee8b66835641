// A thumbnail puts its photo in the large frame.
on("click", "[data-shows]", (chosen) => {
  const thumbnails = [...chosen.parentElement.children];
  for (const thumbnail of thumbnails) thumbnail.ariaPressed = thumbnail === chosen;
  const alt = `Photo ${thumbnails.indexOf(chosen) + 1} of ${thumbnails.length}`;
  Object.assign(document.getElementById("shown-photo"), { src: chosen.dataset.shows, alt });
  document.getElementById("full-photo").href = chosen.dataset.shows;
});

// Saving keeps the visitor's place in a long list.
on("click", "[data-saves]", async (button, event) => {
  event.preventDefault();
  const address = button.getAttribute("formaction");
  const reply = await request(address, {});
  if (reply.error) return toast(reply.error, "error");
  const verb = address.endsWith("/save") ? "Unsave" : "Save";
  button.textContent = verb;
  button.ariaLabel = button.ariaLabel.replace(/^\w+/, verb);
  button.setAttribute("formaction", address.replace(/\w+$/, verb.toLowerCase()));
  toast(reply.message);
});

// Deleting a comment keeps the one that is being written in its place.
on("click", "[data-deletes]", async (button, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const reply = await request(button.getAttribute("formaction"), {});
  if (reply.error) return toast(reply.error, "error");
  button.closest("article").remove();
  const count = document.querySelectorAll("#comments article").length;
  const heading = count ? `${count} comment${count > 1 ? "s" : ""}` : "No comments yet";
  document.querySelector("#comments h2").textContent = heading;
  toast(reply.message);
});

// On a phone the filters are folded away.
on("click", ".filters-toggle", (button) => {
  button.ariaExpanded = document.getElementById("filters").classList.toggle("open");
});

// A region replaces a city and a city a region. This captures, so that it runs before the form is sent.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.clears && target.value) target.form.elements[target.dataset.clears].value = "";
}, true);
