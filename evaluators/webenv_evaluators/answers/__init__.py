"""Typed answers: the kinds of value, and how an answer is read as each."""
