"""Runs a reasoning method on questions in text, and scores its answers."""
