on("click", "[data-more]", async (button) => {
  const list = button.getAttribute("aria-controls");
  button.disabled = true;
  try {
    const response = await fetch(button.dataset.more);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.getElementById(list).append(...next.getElementById(list).children);
    button.replaceWith(next.querySelector(`[data-more][aria-controls="${list}"]`) ?? "");
  } catch {
    button.disabled = false;
    toast("No more could be loaded. Try again.", "error");
  }
});
