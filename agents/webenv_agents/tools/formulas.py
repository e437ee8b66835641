"""Chemical formulas: which atoms they hold, and what they weigh."""

import re
import unicodedata
from collections import defaultdict
from fractions import Fraction

import molmass

from webenv_agents.errors import ToolError

Atoms = dict[str, Fraction]
_STATE = re.compile(r"\s*\((?:s|l|g|aq|AQ)\)$|[↑↓]$")
_HYDRATE_DOT = r"[·•⋅∙‧・*×]| x "
_TIDYING = (
    (r"_\{([0-9]+)\}|_([0-9]+)", r"\1\2"),
    (r"⁄", "/"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\.([0-9]\.[0-9]+H2O)$", r"·\1"),
)
_PART = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,6}|/[1-9])?)?\s*([A-Z(\[](?:[A-Za-z()\[\]]|[1-9][0-9]{0,5}(?![0-9]))*)")
_LONGEST = 200


def atoms_of(formula: str) -> Atoms:
    """Brackets, hydrates, subscripts and a state such as (aq) are understood."""
    plain = _STATE.sub("", unicodedata.normalize("NFKC", formula).strip())
    for pattern, replacement in _TIDYING:
        plain = re.sub(pattern, replacement, plain)
    parts = re.split(_HYDRATE_DOT if re.search(_HYDRATE_DOT, plain) else r"\.", plain)
    advice = "Write a neutral formula with its capitals and no coefficient, such as Al2(CO3)3 or CuSO4·5H2O."
    problem = ToolError(f"Cannot read {formula[:60]!r} as a formula. {advice}")
    atoms: Atoms = defaultdict(Fraction)
    for place, part in enumerate(parts):
        found = _PART.fullmatch(part.strip())
        if not found or (found[1] and place == 0) or len(plain) > _LONGEST:
            raise problem
        try:
            # Left on, these would read "GC" as a strand of DNA, and "Me" as a methyl group.
            composition = molmass.Formula(found[2], parse_groups=False, parse_oligos=False).composition()
        except ValueError:
            raise problem from None
        for symbol, share in composition.items():
            atoms[symbol] += share.count * Fraction(found[1] or 1)
    if any(symbol not in molmass.ELEMENTS for symbol in atoms):  # Such as an isotope.
        raise problem
    return dict(atoms)


def mass_of(formula: str) -> float:
    return sum(float(molmass.ELEMENTS[symbol].mass * count) for symbol, count in atoms_of(formula).items())
