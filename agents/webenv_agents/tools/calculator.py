"""Arithmetic as people write it, in exact fractions. The text is parsed, and never executed."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Context, Decimal
from fractions import Fraction

from webenv_agents.errors import ToolError
from webenv_agents.parsing import parse_expression

_EXAMPLE = "Write one sum, with numbers and + - x / ^ % ( ) sqrt, as in: 12 x 3 / 234 x 100 ="
_NUMBER = r"(?:(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
_TOKEN = re.compile(rf"{_NUMBER}|\*\*|//|[^\W\d_]+|\S")
_SPELLINGS = {
    "*": "* x × · ⋅ ∗ ✕ of times cdot",
    "/": "/ ÷ ⁄ div",
    "+": "+ plus",
    "-": "- − – — minus",
    "**": "** ^",
    "//": "//",
    "%": "mod",
    "(": "( [ {",
    ")": ") ] }",
    "sqrt": "sqrt √",
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_TIDYING = (
    (r"(?i)\bdivided by\b", "/"),
    (r"(?i)\bmultiplied by\b", "*"),
    (r"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^(\g<0>)"),
    (r"([0-9]+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    (r"[¼-¾⅐-⅞]", r"(\g<0>)"),
    (r"(?<![0-9.])([0-9]+) ([0-9]{1,2}/[0-9]+)(?![0-9.])", r"(\1+\2)"),  # Not 1 200/4, which is 300 to many.
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\left|\\right|[$€£¥`\\]", ""),
    (r"(?<=[0-9)])(?: % |%)(?=[0-9(])", " mod "),
    (rf"({_NUMBER}) ?%", r"(\1/100)"),
    (rf"√ ?({_NUMBER})", r"√(\1)"),
)
_EQUALS = re.compile("[=＝≈]")
_NAME = re.compile(r"(?!sqrt|pi\b)[^\W\d][\w ()]*")
_UNKNOWN = re.compile(r"[0-9]x\s*[-+−]")
_PERCENT_ADDED = re.compile(rf"(?<![\w.,])(?!1\s*[-+−]){_NUMBER}\s*[-+−]\s*{_NUMBER} ?%\s*(?:$|\))")
"""A pocket calculator makes 220 of `200 + 10%`, and a spreadsheet 200.1. They agree on `1 + 10%`."""
_OPERATORS: Mapping[type, Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_MOST_BITS = 10_000
_DIGITS = 10
_DECIMALS = 4


def calculate(text: str) -> str:
    """Works out one sum. Give numbers and + - x / ^ % ( ) sqrt, and no units: 12 x 3 / 234 x 100 ="""
    sides = [side.strip() for side in _EQUALS.split(re.sub(r"(?i) ?per ?cent\b", "%", text))]
    # A name may stand before the sum, and a guess after it.
    sums = [side for side in sides if re.search(r"\d", side) and not _NAME.fullmatch(side)] or [text]
    result = _worked_out(sums[0])
    if len(sums) > 1 and sides[-1] in ("", "?") and _worked_out(sums[-1]) != result:
        raise ToolError("That is several different sums. Give one at a time.")
    return result


def _worked_out(text: str) -> str:
    if _UNKNOWN.search(text):
        raise ToolError(f"x means times here, and no equation is solved. {_EXAMPLE}")
    if _PERCENT_ADDED.search(text):
        raise ToolError("Say what the percentage is of, as in: 200 + 10% of 200")
    expression, numbers = _translated(text)
    try:
        return format_number(_value(parse_expression(expression), numbers))
    except ZeroDivisionError:
        raise ToolError("That divides by zero. Check the divisor.") from None
    except OverflowError:
        raise ToolError("The result is too large. Check the powers.") from None
    except (SyntaxError, RecursionError, MemoryError):
        raise ToolError(f"An operator, a number or a bracket is missing. {_EXAMPLE}") from None


def format_number(value: Fraction) -> str:
    """Whole numbers in full. Others to ten digits, but never fewer than four decimals."""
    if value.denominator == 1:
        return str(value.numerator)
    digits = max(_DIGITS, len(str(abs(int(value)))) + _DECIMALS)
    context = Context(prec=digits)
    return format(context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context), "f")


def _translated(text: str) -> tuple[str, dict[str, Fraction]]:
    """The sum in Python's syntax, with a name in the place of each number."""
    for pattern, replacement in _TIDYING:
        text = re.sub(pattern, replacement, text)
    symbols: list[str] = []
    numbers: dict[str, Fraction] = {}
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text).rstrip(" ?")):
        if re.fullmatch(_NUMBER, token) or token in ("pi", "π"):
            symbol = f"n{len(numbers)}"
            numbers[symbol] = Fraction(math.pi) if token in ("pi", "π") else Fraction(token.replace(",", ""))
        elif (symbol := _SYMBOLS.get(token.lower(), "")) == "":
            raise ToolError(f"Cannot read {token[:40]!r}. Leave out words and units. {_EXAMPLE}")
        before = symbols[-1] if symbols else ""
        opens = symbol in ("(", "sqrt") or token in ("pi", "π")
        if (before == ")" and symbol in numbers) or ((before == ")" or before in numbers) and opens):
            symbols.append("*")  # As in 2(3 + 4).
        symbols.append(symbol)
    return " ".join(symbols), numbers


def _value(node: ast.expr, numbers: Mapping[str, Fraction]) -> Fraction:
    match node:
        case ast.Name(name) if name in numbers:
            value = numbers[name]
        case ast.UnaryOp(sign, operand):
            value = _value(operand, numbers) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Pow(), right):
            value = _power(_value(left, numbers), _value(right, numbers))
        case ast.BinOp(left, sign, right):
            value = Fraction(_OPERATORS[type(sign)](_value(left, numbers), _value(right, numbers)))
        case ast.Call(ast.Name("sqrt"), [operand], []):
            value = _power(_value(operand, numbers), Fraction(1, 2))
        case _:
            raise SyntaxError
    if _bits(value) > _MOST_BITS:
        raise OverflowError
    return value


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= _MOST_BITS:
        return base ** int(exponent)
    result = float(base) ** float(exponent)
    if isinstance(result, complex):
        raise ToolError("A negative number has no such root. Check its sign.")
    return Fraction(f"{result:.15g}")


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
