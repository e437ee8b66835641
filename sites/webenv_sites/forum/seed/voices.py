"""How members type: each has habits of their own, and anyone can make a typo."""

import re
from collections.abc import Callable
from random import Random

from webenv_sites.kit.chance import Weighted, pick

Voice = Callable[[str], str]

_LONG_WORD = re.compile(r"(?<= )[a-z]{6,}\b")
_CONTRACTION = re.compile(r"\b(?:I'm|I've|I'll|don't|didn't|isn't|wasn't|can't|It's|That's)(?= [a-z])(?! been| you)")
_IN_FULL = {
    "I'm": "I am", "I've": "I have", "I'll": "I will", "don't": "do not", "didn't": "did not", "isn't": "is not",
    "wasn't": "was not", "can't": "cannot", "It's": "It is", "That's": "That is",
}  # fmt: skip


def _plain(text: str) -> str:
    return text


def _hasty(text: str) -> str:
    return text.lower().removesuffix(".")


def _thumbed(text: str) -> str:
    return text.replace("n't", "nt").replace("I'm", "im").replace(" because ", " bc ").replace("Honestly", "Tbh")


def _trailing(text: str) -> str:
    return text.replace(". ", "... ", 1)


def _eager(text: str) -> str:
    return text[:-1] + "!" if text.endswith(".") else text


def _formal(text: str) -> str:
    return _CONTRACTION.sub(lambda found: _IN_FULL[found[0]], text)


VOICES: Weighted[Voice] = Weighted(
    ((_plain, 58), (_hasty, 9), (_thumbed, 9), (_trailing, 7), (_eager, 7), (_formal, 10))
)


def mistyped(rng: Random, text: str) -> str:
    """With two letters of one long word swapped, if it has such a word."""
    if not (words := list(_LONG_WORD.finditer(text))):
        return text
    at = pick(rng, words).start() + 2
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]
