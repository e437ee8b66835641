"""Methods that answer a question in text, for `webenv solve`. docs/methods.md is the manual."""
