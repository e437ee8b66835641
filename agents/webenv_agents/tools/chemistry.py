"""Molar masses, and balanced reactions."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from webenv_agents.errors import ToolError
from webenv_agents.tools.calculator import format_number
from webenv_agents.tools.formulas import Atoms, atoms_of, mass_of

_SEPARATOR = re.compile(r"[,;\n]|\band\b|\+(?=\s*[\w(\[{?])")
_ARROW = re.compile(r"<?[-=–—]+>|[→⟶⇌⇄↔⇒=]|\\(?:to|rightarrow)\b|\byields\b|\bproducts?\s*:", re.IGNORECASE)
_TERM = re.compile(r"(?:([0-9]{1,9}(?:\.[0-9]{1,9}|/[1-9][0-9]?)?)|\?)?\s*(?:mol(?:es?)?\s+(?:of\s+)?)?(.+)", re.DOTALL)
_GUESS = re.compile(r"=\s*(?:[0-9][0-9.]*\s*(?:g/mol)?|\?)?\s*(?=$|[,;\n]|and\b)")
"""An `=` after a formula, with the mass that the model expects. One within a formula is a double bond."""
_MOST_SUBSTANCES = 20


def molar_masses(text: str) -> str:
    """Gives the molar mass in g/mol of a formula, or of several: Al2(CO3)3, C, CuSO4·5H2O"""
    formulas = _listed(_GUESS.sub("", text))
    if not formulas:
        raise ToolError("Give one or more formulas, such as: Al2(CO3)3, C")
    masses = [_rounded(mass_of(formula)) for formula in formulas]
    return masses[0] if len(masses) == 1 else ", ".join(map(": ".join, zip(formulas, masses, strict=True)))


def balance(text: str) -> str:
    """Balances a reaction. Give all reactants and products, and any amount that you know:
    Ca(OH)2 + 2 CO2 -> CaCO3 + H2O"""
    plain = unicodedata.normalize("NFKC", text).replace("⁄", "/").rstrip("= ")
    sides = _ARROW.split(re.sub(r"\A\s*reactants?\s*:", "", plain, flags=re.IGNORECASE))
    listed = [[_Substance.read(term) for term in _listed(side)] for side in sides]
    if len(listed) != 2 or not all(listed) or sum(map(len, listed)) > _MOST_SUBSTANCES:
        raise ToolError("Give the reactants, an arrow and the products, as in: CH4 + O2 -> CO2 + H2O")
    reactants, products = listed
    amounts = _amounts(reactants, products)
    terms = [f"{format_number(n)} {each.formula}" for n, each in zip(amounts, reactants + products, strict=True)]
    return f"{' + '.join(terms[: len(reactants)])} -> {' + '.join(terms[len(reactants) :])}"


@dataclass(frozen=True)
class _Substance:
    formula: str
    atoms: Atoms
    given: Fraction | None

    @classmethod
    def read(cls, term: str) -> "_Substance":
        amount, formula = _TERM.findall(term)[0]
        return cls(formula, atoms_of(formula), Fraction(amount) if amount else None)


def _amounts(reactants: list[_Substance], products: list[_Substance]) -> list[Fraction]:
    """Each element, and each given amount, is one linear equation."""
    every = reactants + products
    left, right = ({symbol for each in side for symbol in each.atoms} for side in (reactants, products))
    if left != right:
        raise ToolError(f"Only one side has {', '.join(sorted(left ^ right))}. Add the substance that is missing.")
    signs = [1] * len(reactants) + [-1] * len(products)
    conserved = [
        [*(sign * each.atoms.get(symbol, Fraction()) for sign, each in zip(signs, every, strict=True)), Fraction()]
        for symbol in sorted(left)
    ]
    given = {place: each.given for place, each in enumerate(every) if each.given is not None}
    fixed = [
        [*(Fraction(column == place) for column in range(len(every))), amount]
        for place, amount in (given or {0: Fraction(1)}).items()
    ]
    amounts = _solved(conserved + fixed)
    if amounts is None or min(amounts) <= 0:
        advice = "Check the formulas, and give only one amount." if len(given) > 1 else "Check the substances."
        raise ToolError(f"No amounts balance that reaction. {advice}")
    scale = 1 if given else math.lcm(*(amount.denominator for amount in amounts))
    return [amount * scale for amount in amounts]


def _solved(rows: list[list[Fraction]]) -> list[Fraction] | None:
    """Gauss-Jordan elimination. The last column is the right-hand side. None if the equations contradict each other."""
    unknowns, rank = len(rows[0]) - 1, 0
    for column in range(unknowns):
        pivot = next((place for place in range(rank, len(rows)) if rows[place][column]), None)
        if pivot is not None:
            rows[rank], rows[pivot] = rows[pivot], rows[rank]
            unit = [cell / rows[rank][column] for cell in rows[rank]]
            rows = [unit if place == rank else _less(row, unit, row[column]) for place, row in enumerate(rows)]
            rank += 1
    if any(row[-1] for row in rows[rank:]):
        return None
    if rank < unknowns:
        raise ToolError("That balances in more than one way. Give more amounts, or one reaction at a time.")
    return [row[-1] for row in rows[:rank]]


def _less(row: Sequence[Fraction], other: Sequence[Fraction], times: Fraction) -> list[Fraction]:
    return [cell - times * taken for cell, taken in zip(row, other, strict=True)]


def _listed(text: str) -> list[str]:
    return list(filter(None, (item.strip(" \t\r.:`'\"") for item in _SEPARATOR.split(text))))


def _rounded(mass: float) -> str:
    """Four digits, as textbooks have, and at least one decimal."""
    return f"{mass:.{max(1, 4 - len(str(int(mass))))}f}".rstrip("0").rstrip(".")
