"""Wording that denies or doubts. What may stand around a value is up to `sentence.py`, and not to these lists."""

import re


def words(listing: str) -> str:
    """A pattern for any of some words or phrases, given with commas between them."""
    return rf"(?<![\w'])(?:{'|'.join(item.strip() for item in listing.split(','))})(?!\w)"


NEGATION = re.compile(
    r"n't\b|!=|~~|[❌✗✘]|"
    + words(
        "not, no, non, never, neither, nor, none, nothing, nobody, cannot, isnt, wasnt, arent, unable, n/a, except,"
        "wrong, wrongly, incorrect, incorrectly, false, untrue, mistaken, mistake, ruled? out, unknown, invalid, nope,"
        "apart from, aside from, far from, hardly, failed to, rejected as, disregard, ignore, denied that, outdated"
    ),
    re.IGNORECASE,
)
IGNORANCE = re.compile(
    r"(?:n't|not|unable to|failed to)(?: be| been| able to| really| yet){0,3} "
    r"(?:know|tell|say|show|list|report|determine|verif|confirm|check|access|load|open\b(?= the)|look|search|count)|"
    + words("no answer, no comment, no details?, no value, no time, no number, no count"),
    re.IGNORECASE,
)
"""Sentences of known words that say that the agent did not find out."""
_HEDGE = re.compile(r"\?|" + words("or, either, maybe, perhaps, probably, possibly, might, but, if"), re.IGNORECASE)


def doubtful(text: str) -> bool:
    """Whether a failure is one of format, since the text denies, hedges or offers something else."""
    return bool(NEGATION.search(text) or _HEDGE.search(text))
