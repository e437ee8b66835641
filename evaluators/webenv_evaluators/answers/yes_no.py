"""Answers that are yes or no."""

import re

from webenv_evaluators.answers.doubts import NEGATION, doubtful, words
from webenv_evaluators.answers.kind import Kind, Reading
from webenv_evaluators.answers.nothing import BREAK, IGNORANCE, LEAD, unsure

_VERDICT = re.compile(
    rf"(?:{LEAD}|[a-z ]{{1,30}}: )(?:(?P<yes>yes|yeah|yep|true)|no|nope|false)"
    rf"(?={BREAK}| (?:it|the|there|they|he|she|you|this|that|because)\b)",
    re.IGNORECASE,
)
_SPELT_OUT = re.compile(
    r"(?:(?:that|this|it)(?: is|'s) )?(?P<denied>not )?(?P<word>true|false|correct|incorrect)[.!]?", re.IGNORECASE
)
_HARMLESS_DENIAL = re.compile(
    r"\bno (?:doubt|longer)\b|(?<=[a-z]), not (?!sure|really|yet|quite|true|certain)[a-z]+\.?$"
)
_LONE_VERDICT = re.compile(
    r"\b(?:(?P<yes>yes|(?<!not )true)|no|false)\b(?! [a-z])|\b(?:and|or) (?:yes|no)\b", re.IGNORECASE
)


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
        if spelt := _SPELT_OUT.fullmatch(text):
            said_yes = bool(spelt["denied"]) == (spelt["word"].lower() in ("false", "incorrect"))
            return "right" if said_yes == bool(self.value) else "wrong"
        verdict = _VERDICT.match(text)
        if verdict is None or doubtful(text[: verdict.end()].rpartition(" ")[0].removeprefix("is ")):
            return "unclear"
        said_yes, reason = bool(verdict["yes"]), _HARMLESS_DENIAL.sub("", text[verdict.end() :])
        if said_yes != bool(self.value):
            return "wrong"
        retracted = any(bool(other["yes"]) != said_yes for other in _LONE_VERDICT.finditer(reason))
        mixed = re.search(words("but, however, or, if, although, though, n/a, (?:n't|not) find"), reason, re.I)
        shaky = unsure(reason) or IGNORANCE.search(reason) or (said_yes and NEGATION.search(reason))
        return "unclear" if retracted or mixed or shaky else "right"
