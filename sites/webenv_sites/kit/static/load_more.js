on("click", "[data-more]", async (button) => {
  const list = button.getAttribute("aria-controls");
  button.disabled = true;
  try {
    const next = await fetchPage(button.dataset.more);
    document.getElementById(list).append(...next.getElementById(list).children);
    button.replaceWith(next.querySelector(`[data-more][aria-controls="${list}"]`) ?? "");
  } catch {
    button.disabled = false;
    toast("No more could be loaded. Try again.", "error");
  }
});
