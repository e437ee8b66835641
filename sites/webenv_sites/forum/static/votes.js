// A second click on the same arrow takes the vote back.
on("click", ".votes button", async (button) => {
  const votes = button.parentElement;
  const reply = await request(votes.dataset.address, { value: button.ariaPressed === "true" ? 0 : button.value });
  if (reply.error) return toast(reply.error, "error");
  for (const arrow of votes.querySelectorAll("button")) arrow.ariaPressed = Number(arrow.value) === reply.value;
  votes.querySelector("span").textContent = reply.score;
});
