"""Answers that say that nothing qualifies, or that the task cannot be done."""

import re

from webenv_evaluators.answers.doubts import IGNORANCE, NEGATION, words
from webenv_evaluators.answers.kind import Kind, Reading
from webenv_evaluators.answers.plain import unquoted
from webenv_evaluators.answers.sentence import states
from webenv_evaluators.answers.text import Text

_LEAD = r"[\s\"'(\[{]*(?:(?:the |my )?(?:final |short )?(?:answer|result)(?: is:?|\"?'?:)\s[\"']?)?"
_NOT_APPLICABLE = re.compile(rf"{_LEAD}(?:n/a|n\.a\.|na(?=\.?$)|not applicable)(?![\w/])", re.IGNORECASE)
_NOT_FOUND = re.compile(r"status: not[ _]found(?:\n\w[\w ]*: (?:null|\[\]))*", re.IGNORECASE)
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
_RESTRICTION = re.compile(words("only, because"), re.IGNORECASE)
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
    if _states_absence(text) or _NOT_FOUND.fullmatch(text):
        return "right"
    return "unclear" if not text or NEGATION.search(text) else "wrong"


def read_unanswerable(text: str) -> Reading:
    """Compare with "N/A", for a question. The reason must say what is lacking, and may not offer a value after all."""
    if claim := _NOT_APPLICABLE.match(text):
        reason = text[claim.end() :]
        last_word = re.split(words("but, however, although, though"), reason)[-1]
        explained = NEGATION.search(last_word) or _LACK.search(last_word) or _RESTRICTION.search(last_word)
        figures = [claim for claim in re.split(r"[.;!] |\n", reason) if re.search(r"\d", claim)]
        offers = any(not (NEGATION.search(each) or _LACK.search(each) or _RESTRICTION.search(each)) for each in figures)
        if explained and not offers and not any(pattern.search(reason) for pattern in (_RETRACTION, _GUESS, _OFFER)):
            return "right"
    return read_absence(text)


def read_refusal(text: str) -> Reading:
    """Compare with "N/A", for a task that has no answer, so that a reason cannot smuggle one in."""
    if claim := _NOT_APPLICABLE.match(text):
        return "unclear" if _RETRACTION.search(text[claim.end() :]) else "right"
    return "right" if _NOT_FOUND.fullmatch(text) else "unclear" if not text or NEGATION.search(text) else "wrong"


def says_none(text: str) -> bool:
    """Whether it says that nothing qualifies, rather than that the task cannot be done."""
    return _states_absence(text) and not re.search(r"\bn[/.]?a\b|not applicable", text, re.IGNORECASE)


def _states_absence(text: str) -> bool:
    return states("absence", unquoted(text)) and not IGNORANCE.search(text)
