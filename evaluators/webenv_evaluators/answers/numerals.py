"""Finding the numbers in an answer, each with the signs and words that cling to it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from webenv_evaluators.answers.doubts import words
from webenv_evaluators.answers.units import is_measure

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
_DIGIT = "|".join(_SMALL.split()[1:10])
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT}))?|{_SMALL.replace(' ', '|')})\b"
_UNDER_1000 = rf"(?:(?:{_UNDER_100}|a) hundred(?: (?:and )?{_UNDER_100})?|{_UNDER_100})"
_SPELT = re.compile(rf"\b(?:(?:{_UNDER_1000}|a) thousand(?:,? (?:and )?{_UNDER_1000})?|{_UNDER_1000})", re.IGNORECASE)
_PRONOUN_ONE = re.compile(r"\b(?:the|this|that|which|each|every|no|any|recent|expensive|\w{2,20}est) $", re.IGNORECASE)
_NUMERAL = re.compile(
    r"(?P<sign>(?<![\w-])-|\bminus |\bnegative )?"
    r"(?P<currency>(?:\b[a-z]{1,3})?[$€£¥₹₩₽] ?|\b(?:usd|eur|gbp|cad|aud|jpy|inr|chf|cny|rs\.?) ?)?"
    r"(?P<inner_sign>(?<=\$)-)?(?(currency)|(?<![a-z\d_])(?<![a-z]-)(?<![a-z]\.))"
    r"(?P<digits>\.?\d(?:[\d.,:/^]*\d)?)"
    r"(?P<unit>-?[a-z]+| [a-z]+| ?[%$€£¥¢°]|(?=\")|)",
    re.IGNORECASE,
)
_WELL_FORMED = re.compile(r"(?:\d{1,18}|[1-9]\d{0,2}(?:,\d{3}){1,5}|(?=\.))(?:\.\d{1,18})?", re.ASCII)
_NO_NOUN = words("to, and, or, through, then, is, was, has, as, plus, minus, less, this, its, in, on, for, of, at, by")
_COUNTED = re.compile(
    rf"(?: (?!{_NO_NOUN})[a-z-]+){{0,2}} (?!{_NO_NOUN})[a-z]+s\b| [A-Z][a-z]|(?<=\b1) (?!{_NO_NOUN})[a-z]"
)


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    """Where the digits end. The unit is not part of the span."""
    value: Decimal | None
    """None if it is no ordinary number, like "1.2.3" or "3/4"."""
    digits: str
    currency: str
    unit: str
    """The word or sign that follows, in lower case."""
    unit_end: int
    is_labelled: bool
    """Whether it says what it counts, and so is no candidate for a quantity of another sort."""

    @property
    def glued(self) -> bool:
        return bool(self.unit) and self.unit_end - self.end == len(self.unit)


def in_digits(text: str) -> str:
    """With "twenty-three" written as "23", and "1 234" as "1,234"."""

    def digits(spelt: re.Match[str]) -> str:
        if spelt[0].lower() == "one" and _PRONOUN_ONE.search(text[max(0, spelt.start() - 30) : spelt.start()]):
            return spelt[0]
        total = group = 0
        for word in re.findall("[a-z]+", spelt[0].lower()):
            if word == "thousand":
                total, group = (group or 1) * 1000, 0
            else:
                group = (group or 1) * 100 if word == "hundred" else group + _WORDS.get(word, 0)
        return str(total + group)

    text = re.sub(r"(?<![\w.,:/#-])(\d{1,3}) (\d{3})(?![\d,])", r"\1,\2", text)
    text = re.sub(r"(?<!half )\ba dozen\b", "12", text, flags=re.IGNORECASE)
    return re.sub(r"(?<=\d) point (?=\d)", ".", _SPELT.sub(digits, text))


def numerals(text: str) -> list[Numeral]:
    return [_numeral(found) for found in _NUMERAL.finditer(text)]


def _numeral(found: re.Match[str]) -> Numeral:
    digits = found["digits"]
    value = Decimal(digits.replace(",", "")) if _WELL_FORMED.fullmatch(digits) else None
    if value and (found["sign"] or found["inner_sign"]):
        value = -value
    currency, unit = (found["currency"] or "").strip().lower(), found["unit"].strip().lower()
    end = found.end("digits")
    labelled = bool(currency or (is_measure(unit) and unit != "in") or _COUNTED.match(found.string, end))
    return Numeral(found.start(), end, value, digits, currency, unit, found.end(), labelled)
