"""Names and queries, folded so that the ways of writing one thing compare equal."""

import re
import unicodedata

_FILLERS = frozenset({"a", "an", "and", "at", "in", "of", "on", "the"})
_SPELLINGS = {
    "ave": "avenue", "centre": "center", "ct": "court", "dr": "drive", "harbour": "harbor", "ln": "lane",
    "rd": "road", "saint": "street", "st": "street", "ter": "terrace", "theater": "theatre", "theaters": "theatres",
}  # fmt: skip


def words(text: str) -> list[str]:
    """`The Café on Drover's Rd.` is `cafe drovers road`. `Saint` and `Street` are one word, since `St` is both."""
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return [_SPELLINGS.get(word, word) for word in re.findall(r"[^\W_]+", plain) if word not in _FILLERS]


def key(text: str) -> str:
    return " ".join(words(text))
