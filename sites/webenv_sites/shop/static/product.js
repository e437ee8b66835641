function showPhoto(chosen) {
  Object.assign(document.getElementById("photo"), { src: chosen.dataset.photo, alt: chosen.dataset.alt });
  for (const button of chosen.parentElement.children) button.ariaPressed = button === chosen;
}

on("click", "[data-photo]", showPhoto);

// A colour without a picture of its own gets the main one.
function showColor(form) {
  const color = new FormData(form).get("color");
  const buttons = [...document.querySelectorAll("[data-photo]")];
  if (color && buttons.length) showPhoto(buttons.find((button) => button.dataset.color === color) ?? buttons[0]);
}

on("change", "#purchase [name=color]", (choice) => showColor(choice.form));

// Once every option is chosen, the price, stock and SKU are those of that variant.
function showOffer(form) {
  const box = document.getElementById("offer");
  const offers = JSON.parse(box.dataset.offers);
  const chosen = ["size", "color"].filter((name) => form.elements[name]).map((name) => [name, new FormData(form).get(name)]);
  if (offers.length < 2 || chosen.some(([, value]) => value === null)) return;
  const offer = offers.find((each) => chosen.every(([name, value]) => each[name] === value));
  box.querySelector(".stock").textContent = offer?.stock ?? "Not sold in this combination";
  box.querySelector(".sku").textContent = offer ? `SKU: ${offer.sku}` : "";
  const was = offer?.was ? [" ", make("span", { class: "was" }, offer.was)] : [];
  box.querySelector(".price").replaceChildren(offer?.price ?? "–", ...was);
}

on("change", "#purchase", showOffer);
// A refused form, or going back, brings the page up with options already chosen.
addEventListener("pageshow", () => {
  const form = document.forms.purchase;
  if (!form) return;
  showOffer(form);
  showColor(form);
});
