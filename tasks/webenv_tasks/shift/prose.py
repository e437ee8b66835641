"""The words of a shift's mail."""

from functools import cache
from pathlib import Path

from webenv_sites.kit.prose import Grammar, vocabularies

words = vocabularies(Path(__file__).parent / "data")


@cache
def grammar() -> Grammar:
    return Grammar(words("mail")["grammar"] | words("chatter")["grammar"])
