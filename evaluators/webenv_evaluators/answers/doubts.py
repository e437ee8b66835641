"""Wording that keeps an answer from being a plain statement of one value."""

import re

LONGEST_FRAME = 300
"""Characters around a value. More are a page dump or a discussion."""
_MOST_LINES = 3


VALUE = "§"
"""Stands where the value was."""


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
HEDGE = re.compile(
    r"\?|(?-i:\bmay\b)|"
    + words(
        r"maybe, perhaps, probabl[ye], possibly, might, could be, could have, can be either, (?:un)?likely, guess\w*,"
        r"i think, i thought, i believe, i'd say, i would say, assum\w+, presumably, suppos\w+, unsure, not sure,"
        r"uncertain, not certain, unclear, unverified, unconfirmed, seems?, seemingly, apparently, alternatively,"
        r"otherwise, candidates?, possibilit\w+, an option, i doubt, doubtful, depend\w+, whether, unless,"
        r"wait, actually, correction, scratch that, kidding, for example, e\.g, hopefully, allegedly, placeholder,"
        r"potentially, possible answers?, suspect, hypothetical\w*, arguably, second thought, tentative\w*"
    ),
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    words(
        "or, either, if, but, however, although, though, whereas, instead, rather, than, versus, vs, unlike, one of,"
        "followed by, runner-up, tied?, used to, previously, formerly, originally, initially, such as, etc, others,"
        "and more, at least, at most, besides, appears to, among them, partial, partly, there are more, first page,"
        "per page, this page, reversed?, backwards, unordered, any order, random order, compared to, similar to,"
        "at the very, searched for, error, stopped, ran out, gave up, timed out, crashed, interrupted,"
        "examples?, some of"
    ),
    re.IGNORECASE,
)
_ECHO = re.compile(
    r"(?:^|[.!\n] ?)[^\w§]{0,3}(?:which|what|who|whom|whose|when|where|how|why|is|are|was|were|does|do|did|has|have|can"
    r"|could|would|should|will|shall|suppose|imagine|say|try|consider|avoid|skip|exclude|forget|compare"
    r"|tell|find|list the|list all|show|give|get|check|count the|please|answer with|reply|you asked|question"
    r"|the question|the task|task|search|searching|searched|looking|i (?:will|need|am going)|i'll|let me(?! know))\b",
    re.IGNORECASE,
)
_DUMP = re.compile(r"\||\[\d+\] \w|StaticText|RootWebArea|</\w+>|\.\.\.")


def doubtful(frame: str) -> bool:
    """Whether the words around a value deny it, hedge, ask, offer something else, or are too many to trust."""
    if len(frame) > LONGEST_FRAME or frame.count("\n") >= _MOST_LINES:
        return True
    return any(pattern.search(frame) for pattern in (NEGATION, HEDGE, _ALTERNATIVE, _ECHO, _DUMP))
