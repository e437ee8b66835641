"""Arithmetic in decimals. The text is parsed, never run, and every step has a bounded cost."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, DivisionByZero, InvalidOperation, Overflow, localcontext

from webenv_sites.kit.fields import Invalid

LONGEST = 500
_DEEPEST = 40
_WORKING = Context(prec=50, Emax=99, Emin=-99, traps=[DivisionByZero, InvalidOperation, Overflow])
_SHOWN = Context(prec=20, rounding=ROUND_HALF_UP)
_NUMBER = re.compile(r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|[a-z]+|\*\*|\S")
_SPELLINGS = {"×": "*", "x": "*", "÷": "/", "−": "-", "**": "^"}
_FUNCTIONS: dict[str, Callable[[Decimal], Decimal]] = {
    "sqrt": Decimal.sqrt,
    "abs": Decimal.copy_abs,
    "round": lambda value: value.to_integral_value(ROUND_HALF_UP),
}


def calculate(text: str) -> str:
    """The result, to 20 digits. Raises `Invalid` with the reason if there is none."""
    if len(text) > LONGEST:
        raise Invalid(f"Use at most {LONGEST} characters. This has {len(text):,}.")
    tokens = _TOKEN.findall(text.lower().rstrip("= "))
    parser = _Parser([_SPELLINGS.get(token, token) for token in tokens if token != "$"])
    try:
        with localcontext(_WORKING):
            result = +parser.whole()
    except Overflow:
        raise Invalid("That is too large: a number may have 100 digits.") from None
    except DivisionByZero:
        raise Invalid("Nothing can be divided by zero.") from None
    except InvalidOperation:
        raise Invalid("That has no value, like 0/0 or the root of a negative number.") from None
    return f"{_SHOWN.normalize(result):f}" if result else "0"


class _Parser:
    """Each method reads one level of precedence, from the loosest down."""

    def __init__(self, tokens: list[str]) -> None:
        self._waiting = tokens[::-1]

    def whole(self) -> Decimal:
        value = self._sum(0)
        if self._waiting:
            raise self._expected("an operator")
        return value

    def _sum(self, depth: int) -> Decimal:
        value = self._product(depth)
        while sign := self._take("+", "-"):
            value += self._product(depth) if sign == "+" else -self._product(depth)
        return value

    def _product(self, depth: int) -> Decimal:
        value = self._power(depth)
        while sign := self._take("*", "/"):
            value = value * self._power(depth) if sign == "*" else value / self._power(depth)
        return value

    def _power(self, depth: int) -> Decimal:
        if depth > _DEEPEST:
            raise Invalid(f"Brackets, signs and powers may be nested {_DEEPEST} deep.")
        if sign := self._take("+", "-"):
            return self._power(depth + 1) * (-1 if sign == "-" else 1)
        value = self._operand(depth)
        if self._take("%"):
            value /= 100
        if self._take("^"):
            value **= self._power(depth + 1)
        if value.is_infinite():  # Zero to a negative power, which sets off no trap.
            raise DivisionByZero
        return value

    def _operand(self, depth: int) -> Decimal:
        if self._waiting and _NUMBER.fullmatch(self._waiting[-1]):
            return +Decimal(self._waiting.pop().replace(",", ""))
        function = self._take(*_FUNCTIONS)
        if not self._take("("):
            raise self._expected("an opening bracket" if function else "a number")
        value = self._sum(depth + 1)
        if not self._take(")"):
            raise self._expected("a closing bracket")
        return _FUNCTIONS[function](value) if function else value

    def _take(self, *wanted: str) -> str:
        return self._waiting.pop() if self._waiting and self._waiting[-1] in wanted else ""

    def _expected(self, what: str) -> Invalid:
        return Invalid(
            f"Expected {what} " + (f"where it says “{self._waiting[-1][:20]}”." if self._waiting else "at the end.")
        )
