import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.running import TESTS
from webenv_agents import run_tool
from webenv_agents.tools import TOOLS

SUMS = {
    "12 x 3 / 234 x 100 =": "15.38461538",
    "0.1 + 0.2": "0.3",
    "$1,200.50 × 2 − 1 = 999": "2400",
    "total = 2(3 + 4) ÷ [1 + 1]": "7",
    "15% of 80": "12",
    "17 % 5": "2",
    "-2^2 + 2**-1": "-3.5",
    "3² + √16 + sqrt(2.25)": "14.5",
    "1 1/2 + 2½ + ¼": "4.25",
    "6.02e23 / 1e20": "6020",
    "007x2": "14",
    "123456789012345678 * 10": "1234567890123456780",
    "123456789012 / 7": "17636684144.5714",
    "10 divided by 4 multiplied by 20 percent": "0.5",
    "CO2 = 12 + 2 x 16 ≈": "44",
    "５＋３＝": "8",
    "3 x 4 + 5 = 12 + 5 =": "17",
    "200 x (1 + 10%) + 10% of 50 + (50% - 20%)": "225.3",
    "10 % (1 + 2)": "1",
    r"\frac{3}{4} \times 8": "6",
}
MASSES = {
    "Al2(CO3)3": "234",
    "CuSO4·5H2O": "249.7",
    "CuSO4.5H2O": "249.7",
    "CaSO4·0.5H2O": "145.1",
    "CaSO4·½H2O": "145.1",
    "CaSO4.0.5H2O": "145.1",
    "Na2CO3.1.5H2O": "133",
    "CuSO4 x 5H2O": "249.7",
    "K4[Fe(CN)6]": "368.3",
    "K_4{Fe(CN)_{6}}": "368.3",
    "H2O = 18 g/mol, CO2 =": "H2O: 18.02, CO2: 44.01",
    "H₂O(l)": "18.02",
    "CO, Co and C": "CO: 28.01, Co: 58.93, C: 12.01",
}
REACTIONS = {
    "Ca(OH)2 + 2 CO2 -> CaCO3 + H2O": "2 Ca(OH)2 + 2 CO2 -> 2 CaCO3 + 2 H2O",
    "Reactants: Ca(OH)2, 2CO2\nProducts: CaCO3, H2O": "2 Ca(OH)2 + 2 CO2 -> 2 CaCO3 + 2 H2O",
    "C2H6+O2=CO2+H2O": "2 C2H6 + 7 O2 -> 4 CO2 + 6 H2O",
    "H2 + ?O2 → 1 mole of H2O": "1 H2 + 0.5 O2 -> 1 H2O",
    "H₂ + ½O₂ ⇄ H₂O =": "1 H2 + 0.5 O2 -> 1 H2O",
    "KMnO4 + HCl -> KCl + MnCl2 + H2O + Cl2": "2 KMnO4 + 16 HCl -> 2 KCl + 2 MnCl2 + 8 H2O + 5 Cl2",
}
DATES = {
    "2025-06-17 - 55 days": "2025-04-23 (Wednesday)",
    "January 31, 2024 + 1 month + 1 week =": "2024-03-07 (Thursday)",
    "2 years before 02/29/2024": "2022-02-28 (Monday)",
    "2025-06-17 - Mar 1, 2025": "108",
    "2024-03-01-2024-01-01": "60",
    "03/01/2024–01/01/2024": "60",
    "01.02.2024 plus 1,000 days": "2026-10-28 (Wednesday)",
    "days between 2025-03-01 and 2025-06-17": "108",
}


@pytest.mark.parametrize(
    ("tool", "text", "result"),
    [
        (tool, *case)
        for tool, cases in zip(TOOLS, (SUMS, MASSES, REACTIONS, DATES), strict=True)
        for case in cases.items()
    ],
)
def test_results(tool, text, result):
    assert run_tool(tool, text) == result


def test_the_carbon_of_aluminium_carbonate():
    carbon, whole = (run_tool("Molar mass list", formula) for formula in ("C", "Al2(CO3)3"))
    assert round(float(run_tool("Calculator", f"{carbon} x 3 / {whole} x 100 =")), 1) == 15.4


@pytest.mark.parametrize(
    ("tool", "text", "told"),
    [
        ("Calculator", "", "Write one sum"),
        ("Calculator", "3 apples + 2", "'apples'"),
        ("Calculator", "12 34", "missing"),
        ("Calculator", "1,5 + 1", "','"),
        ("Calculator", "1 / (2 - 2)", "zero"),
        ("Calculator", "9^9^9", "too large"),
        ("Calculator", "(-4)^0.5", "negative"),
        ("Calculator", "(" * 900 + "1" + ")" * 900, "bracket"),
        ("Calculator", "1+" * 2000, "several parts"),
        ("Calculator", "200 + 10%", "what the percentage is of"),
        ("Calculator", "2x + 3 = 7", "no equation"),
        ("Calculator", "3 x 4 = 12 + 5 =", "one at a time"),
        ("Calculator", "1 200/4", "missing"),
        ("Molar mass list", "C02", "Cannot read"),
        ("Molar mass list", "CH2=CH2", "Cannot read"),
        ("Date calculator", "2024-03-01-05", "not a date"),
        ("Calculator", "print(1)", "'print'"),
        ("Molar mass list", "water", "capitals"),
        ("Molar mass list", "Ca(OH2", "Cannot read"),
        ("Molar mass list", "2H2O", "no coefficient"),
        ("Molar mass list", "GC", "Cannot read"),
        ("Molar mass list", "Na+", "neutral"),
        ("Chemical reaction predictor", "H2 + O2", "the products"),
        ("Chemical reaction predictor", "H2 -> H2O", "Only one side has O"),
        ("Chemical reaction predictor", "2 H2 + 2 O2 -> H2O", "only one amount"),
        ("Chemical reaction predictor", "C + O2 -> CO + CO2", "more than one way"),
        ("Date calculator", "March 3 + 2 days", "a year"),
        ("Date calculator", "2025-02-30", "not a date"),
        ("Date calculator", "2025-02-03 + 4", "not a date"),
        ("Date calculator", "2025-02-03 + 9999 years", "outside"),
        ("Abacus", "1", "The tools are: Calculator"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_input_gets_advice(tool, text, told):
    result = run_tool(tool, text)
    assert result.startswith("Error: ")
    assert told in result


PIECES = st.sampled_from(
    [*"0129+-*/^%()[]=., x·\n√²½", "e9", "H", "O2", "Ca", "->", "sqrt", "days", "2025-01-02", "mod"]
)


@given(st.text(max_size=20) | st.lists(PIECES, max_size=12).map("".join))
def test_no_input_makes_a_tool_raise(text):
    assert all(run_tool(tool, text) for tool in TOOLS)


def test_the_manuals_examples():
    manual = (TESTS.parent / "docs/methods.md").read_text("utf-8")
    calls = re.findall(r"^\| `<< (.+?) >> (.*)` \| `(.*)` \|$", manual, re.MULTILINE)
    assert len(calls) > 4
    assert [run_tool(tool, text) for tool, text, _ in calls] == [result for *_, result in calls]
