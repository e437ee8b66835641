"""Suites: versioned, hashed lists of episodes, and the headline score on them."""

from webenv.suites.files import load_suite, suite_names
from webenv.suites.suite import TEST_SEEDS, Entry, Suite, headline

__all__ = ["TEST_SEEDS", "Entry", "Suite", "headline", "load_suite", "suite_names"]
