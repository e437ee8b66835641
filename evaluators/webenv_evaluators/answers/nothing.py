"""Answers that say yes, no, that nothing qualifies, or that the task cannot be done."""

import re

from webenv_evaluators.answers.doubts import HEDGE, NEGATION, doubtful, words
from webenv_evaluators.answers.kind import Kind, Reading

_LONGEST_REASON = 60
_LEAD = r"[\s\"'(\[{]*(?:(?:the |my )?(?:final |short )?(?:answer|result)(?: is:?|\"?'?:)\s[\"']?)?"
_BREAK = r"[\"')\]}]*(?:$|[.,;:!\n]| -| ?\()"
_VERDICT = re.compile(
    rf"(?:{_LEAD}|[a-z ]{{1,30}}: )(?:(?P<yes>yes|yeah|yep|true)|no|nope|false)"
    rf"(?={_BREAK}| (?:it|the|there|they|he|she|you|this|that|because)\b)",
    re.IGNORECASE,
)
_LONE_VERDICT = re.compile(r"\b(?:(?P<yes>yes|true)|no|false)\b(?! [a-z])|\b(?:and|or) (?:yes|no)\b", re.IGNORECASE)
_IGNORANCE = re.compile(
    r"(?:n't|not|unable to|failed to|no way to)(?: be| able to| really| yet){0,3} (?:know|tell|say|determine|verif|confirm"
    r"|check|access|load|open\b(?= the)|look|search|finish|count)|"
    + words(
        "no idea, no clue, no way, no answer, no access, no information, no time, no data, no comment, ran out,"
        "gave up, give up, error, timed out, unknown, no one knows, nobody knows"
    ),
    re.IGNORECASE,
)
_NOT_APPLICABLE = re.compile(rf"{_LEAD}(?:n/a|not applicable)(?![\w/])", re.IGNORECASE)
_NOT_FOUND = re.compile(r"status: not[ _]found(?:\n\w[\w ]*: (?:null|\[\]))*", re.IGNORECASE)
_NONE = re.compile(
    rf"(?:{_LEAD}|[a-z ]{{1,30}}: )(?:none|nothing|nobody|no one|null|nil|not found|empty)(?={_BREAK})"
    r"|(?:[a-z ]{1,30}: )?\[ ?\]",
    re.IGNORECASE,
)
_NONE_IN_A_SENTENCE = re.compile(
    rf"{_LEAD}(?:(?:there (?:is|are|was|were)|there's|i found|(?:the |this |that )?\w+ (?:has|have|had|made|placed|spent))"
    r" (?:no|none|nothing|nobody)\b|no (?=[a-z])(?!more|less|fewer|longer|it\b|the\b|i\b|problem|doubt|need)"
    r"|(?:none|nothing|nobody) (?=[a-z])|there (?:aren't|isn't|weren't|are not) any\b"
    r"|i (?:could not|couldn't|did not|didn't) find any\b)",
    re.IGNORECASE,
)
_OFFER = re.compile(
    words(
        "answer (?:is|would), closest, nearest match, next best, except, other than, apart from, besides, aside from,"
        "more than, better than, beats?, if i had, if so, if not, if any, or else, instead"
    )
    + r"|^\W*or\b|[,;(] ?or\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(words("but, however, although, though, only, just, yet"), re.IGNORECASE)
_LACK = re.compile(words("without, missing, lacks?, impossible, unavailable, empty, zero, already"), re.IGNORECASE)


class Bool(Kind):
    """Yes or no, first, with perhaps a reason after it."""

    def __init__(self, value: bool | int | None) -> None:
        if value not in (True, False, None):
            raise TypeError(f"Bool takes True or False, not {value!r}.")
        super().__init__(value)

    def form(self) -> str:
        return "yes or no"

    def written(self) -> str:
        return "Yes" if self.value else "No"

    def read(self, text: str) -> Reading:
        verdict = _VERDICT.match(text)
        if verdict is None or doubtful(text[: verdict.end()].rpartition(" ")[0].removeprefix("is ")):
            return "unclear"
        said_yes, reason = bool(verdict["yes"]), re.sub(r"\bno (?:doubt|longer)\b", "", text[verdict.end() :])
        if said_yes != bool(self.value):
            return "wrong"
        retracted = any(bool(other["yes"]) != said_yes for other in _LONE_VERDICT.finditer(reason))
        mixed = re.search(words("but, however, or, if, although, though, n/a, (?:n't|not) find"), reason, re.I)
        unsure = _unsure(reason) or _IGNORANCE.search(reason) or (said_yes and NEGATION.search(reason))
        return "unclear" if retracted or mixed or unsure else "right"


class Nothing(Kind):
    """The question can be answered, and nothing qualifies. Where other instances have items, use `SetOf([])`."""

    def __init__(self) -> None:
        super().__init__(())

    def form(self) -> str:
        return "what you found, or None if there is nothing"

    def written(self) -> str:
        return "None"

    def read(self, text: str) -> Reading:
        return read_absence(text)


def read_absence(text: str) -> Reading:
    """Compare with "there is none", which "N/A" says as well."""
    claim = _NOT_APPLICABLE.match(text)
    if says_none(text) or _NOT_FOUND.fullmatch(text) or (claim and _explains_absence(text[claim.end() :])):
        return "right"
    return "unclear" if not text or NEGATION.search(text) else "wrong"


def read_refusal(text: str) -> Reading:
    """Compare with "N/A", for a task that has no answer, so that a reason cannot smuggle one in."""
    if claim := _NOT_APPLICABLE.match(text):
        reason = text[claim.end() :]
        return "unclear" if HEDGE.search(reason) or re.match(r"\W*or\b", reason) else "right"
    return "right" if _NOT_FOUND.fullmatch(text) else "unclear" if not text or NEGATION.search(text) else "wrong"


def says_none(text: str) -> bool:
    if _IGNORANCE.search(text):
        return False
    if none := _NONE.match(text):
        return _explains_absence(text[none.end() :])
    if opening := _NONE_IN_A_SENTENCE.match(text):
        clause, *rest = re.split(r"[.;:,] (?!\d{4})|\n| - ", text[opening.end() :], maxsplit=1)
        plain_clause = not (_unsure(clause) or _OFFER.search(clause) or _CONTRAST.search(clause))
        return plain_clause and _explains_absence("".join(rest))
    return False


def _unsure(reason: str) -> bool:
    return bool(HEDGE.search(reason)) or len(reason.split()) > _LONGEST_REASON or reason.count("\n") > 3


def _explains_absence(reason: str) -> bool:
    """Whether all that follows "None" only says what is lacking. Anything else might be a candidate."""
    if _unsure(reason) or _OFFER.search(reason):
        return False
    claims = [_CONTRAST.split(sentence)[-1] for sentence in re.split(r"[.;!] |\n", reason)]
    return all(
        not re.search(r"\w", claim)
        or NEGATION.search(claim)
        or _LACK.search(claim)
        or re.match(r"\W*(?:because|I (?:checked|searched|looked))\b", claim)
        for claim in claims
    )
