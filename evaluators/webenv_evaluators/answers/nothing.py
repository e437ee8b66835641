"""Answers that say that nothing qualifies, or that the task cannot be done."""

import re

from webenv_evaluators.answers.doubts import HEDGE, NEGATION, words
from webenv_evaluators.answers.kind import Kind, Reading
from webenv_evaluators.answers.text import Text

_LONGEST_REASON = 60
LEAD = r"[\s\"'(\[{]*(?:(?:the |my )?(?:final |short )?(?:answer|result)(?: is:?|\"?'?:)\s[\"']?)?"
BREAK = r"[\"')\]}]*(?:$|[.,;:!\n]| -| ?\()"
IGNORANCE = re.compile(
    r"(?:n't|not|unable to|failed to|no way to)(?: be| able to| really| yet){0,3} "
    r"(?:know|tell|say|determine|verif|confirm|check|access|load|open\b(?= the)|look|search|finish|count)|"
    + words(
        "no idea, no clue, no way, no answer, no access, no information, no time, no data, no comment, ran out,"
        "gave up, give up, error, timed out, unknown, no one knows, nobody knows"
    ),
    re.IGNORECASE,
)
_NOT_APPLICABLE = re.compile(rf"{LEAD}(?:n/a|n\.a\.|na(?=\.?$)|not applicable)(?![\w/])", re.IGNORECASE)
_NOT_FOUND = re.compile(r"status: not[ _]found(?:\n\w[\w ]*: (?:null|\[\]))*", re.IGNORECASE)
_NONE = re.compile(
    rf"(?:{LEAD}|[a-z ]{{1,30}}: )(?:none|nothing|nobody|no one|null|nil|not found|empty)(?={BREAK})"
    r"|(?:[a-z ]{1,30}: )?\[ ?\]",
    re.IGNORECASE,
)
_NONE_IN_A_SENTENCE = re.compile(
    rf"{LEAD}(?:(?:there (?:is|are|was|were)|there's|i found"
    r"|(?:the |this |that )?\w+ (?:has|have|had|made|placed|spent))"
    r" (?:no|none|nothing|nobody)\b|no (?-i:(?=[a-z]))"
    r"(?!more|less|fewer|longer|it\b|the\b|i\b|problem|doubt|need|other)"
    r"|(?:none|nothing|nobody) (?-i:(?=[a-z]))|there (?:aren't|isn't|weren't|are not) any\b"
    r"|(?:the|that|this)(?: [a-z]+){1,2} (?:does not exist|doesn't exist|is empty)"
    r"|i (?:could not|couldn't|did not|didn't) find any\b)",
    re.IGNORECASE,
)
_OFFER = re.compile(
    words(
        "answer (?:is|would), closest, nearest match, next best, except, other than, apart from, besides, aside from,"
        "than, as much as, as many as, beats?, if i had, if so, if not, if any, or else, instead"
    )
    + r"|^\W*or\b|[,;(] ?or\b",
    re.IGNORECASE,
)
_RETRACTION = re.compile(r"^\W*(?:or|maybe|perhaps|probably|i think|i guess)\b|\?|\bor maybe\b", re.IGNORECASE)
_GUESS = re.compile(words("maybe, perhaps, probably, possibly, guess\\w*, might be, could be, may be"), re.IGNORECASE)
_CONTRAST = re.compile(words("but, however, although, though, only, just, yet"), re.IGNORECASE)
_SECOND_CLAIM = re.compile(r"^ ?(?:question|doubt|denying|mistake)\b|\b(?:it|he|she|they)(?:'s| is| was| are)\b")
_LACK = re.compile(words("without, missing, lacks?, impossible, unavailable, empty, zero, already"), re.IGNORECASE)


class Nothing(Kind):
    """The question can be answered, and nothing qualifies. Where other instances have items, use `SetOf([])`."""

    def __init__(self) -> None:
        super().__init__(())

    def like(self, value: str) -> Kind:
        return Text(value)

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


def read_unanswerable(text: str) -> Reading:
    """Compare with "N/A", for a question. The reason must say what is lacking, and may not offer a value after all."""
    if claim := _NOT_APPLICABLE.match(text):
        reason = text[claim.end() :]
        last_word = re.split(words("but, however, although, though"), reason)[-1]
        explained = NEGATION.search(last_word) or _LACK.search(last_word) or re.search(r"\bonly\b", last_word)
        if explained and not any(pattern.search(reason) for pattern in (_RETRACTION, _GUESS, _OFFER)):
            return "right"
    return read_absence(text)


def read_refusal(text: str) -> Reading:
    """Compare with "N/A", for a task that has no answer, so that a reason cannot smuggle one in."""
    if claim := _NOT_APPLICABLE.match(text):
        return "unclear" if _RETRACTION.search(text[claim.end() :]) else "right"
    return "right" if _NOT_FOUND.fullmatch(text) else "unclear" if not text or NEGATION.search(text) else "wrong"


def says_none(text: str) -> bool:
    if IGNORANCE.search(text):
        return False
    if none := _NONE.match(text):
        return _explains_absence(text[none.end() :])
    if opening := _NONE_IN_A_SENTENCE.match(text):
        clause, *rest = re.split(r"[.;:,] (?!\d{4})|\n| - ", text[opening.end() :], maxsplit=1)
        plain_clause = not (unsure(clause) or any(p.search(clause) for p in (_OFFER, _CONTRAST, _SECOND_CLAIM)))
        return plain_clause and _explains_absence("".join(rest))
    return False


def unsure(reason: str) -> bool:
    return bool(HEDGE.search(reason)) or len(reason.split()) > _LONGEST_REASON or reason.count("\n") > 3


def _explains_absence(reason: str) -> bool:
    """Whether all that follows "None" only says what is lacking. Anything else might be a candidate."""
    if unsure(reason) or _OFFER.search(reason):
        return False
    claims = [_CONTRAST.split(sentence)[-1] for sentence in re.split(r"[.;!] |\n", reason)]
    return all(
        not re.search(r"\w", claim)
        or NEGATION.search(claim)
        or _LACK.search(claim)
        or re.match(r"\W*(?:because|I (?:checked|searched|looked))\b", claim)
        for claim in claims
    )
