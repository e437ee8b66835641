// A star is set without loading the page again, so that ticked boxes and a half-written reply stay as they are.
on("click", ".star", async (button, event) => {
  event.preventDefault();
  const address = button.getAttribute("formaction");
  const answer = await request(address, {});
  if (answer.error) return toast(answer.error, "error");
  const verb = address.endsWith("/star") ? "Unstar" : "Star";
  button.setAttribute("formaction", address.replace(/\w+$/, verb.toLowerCase()));
  button.ariaLabel = button.ariaLabel.replace(/^\w+/, verb);
  button.textContent = verb;
  toast(answer.message);
});
