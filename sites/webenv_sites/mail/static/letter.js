// Enter in To, Cc or Subject would send a message that is only half written.
on("keydown", ".letter input:not([type=file])", (input, event) => {
  if (event.key === "Enter") event.preventDefault();
});
