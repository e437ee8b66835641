import multiprocessing
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest
from dateutil import relativedelta as real
from hypothesis import given
from hypothesis import strategies as st

from webenv_agents import ProgramError, run_program
from webenv_agents.sandbox import interpreter, program_in
from webenv_agents.sandbox import relativedelta as ours


def solution(body, top=""):
    return f"{top}\ndef solution():\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize(
    ("top", "body", "value"),
    [
        ("import math, json, re", r"return json.dumps([math.comb(5, 2), re.findall('\d', 'a1')])", '[10, ["1"]]'),
        ("from collections import Counter", "return Counter('aab').most_common(1)", [("a", 2)]),
        ("from itertools import *", "return list(accumulate([1, 2]))", [1, 3]),
        ("ids = [id for id in (1, 2)]", "return ids", [1, 2]),
        ("", "odd = (n for n in range(9) if n % 2)\nreturn next(odd), next(odd)", (1, 3)),
        (
            "from itertools import count",
            "return next(n for n in count(1) if n * n > 50), next((n for n in []), 0)",
            (8, 0),
        ),
        (
            "",
            "return any(1 / n for n in (1, 0)), all(1 / n > 1 for n in (1, 0)), all(n for n in ())",
            (True, False, True),
        ),
        ("low = 2\nsome = [any(n > low + m for n, _ in [(3, 0)]) for m in (0, 1)]", "return some", [True, False]),
        ("", "return next(m * n for m in range(10**12) for n in (1, 2) if m * n > 2)", 4),
        ("def any(values): return list(values)", "return any(n for n in (1, 2))", [1, 2]),
        ("", "return {'a': 1}.keys()", ["a"]),
        ("", "return (2 * n for n in range(2))", [0, 2]),
        ("", "totals = {'a': 1, 'b': 3, 'c': 9}\ndel totals['c']\nreturn max(totals, key=totals.get)", "b"),
        ("", "return sorted(map(str.strip, ['B ', ' a']), key=str.lower)", ["a", "B"]),
        ("def twice(n: List[int]) -> Any: return 2 * n", "print('noise')\nreturn twice(10**30)", 2 * 10**30),
        ("import dateutil.relativedelta", "return dateutil.relativedelta.relativedelta(months=14).years", 1),
        (
            "from datetime import date\nfrom dateutil.relativedelta import *",
            "day = date(2024, 1, 31) + relativedelta(months=1)\n"
            "return day, day - relativedelta(weekday=MO(-1)), relativedelta(day, date(2000, 3, 1)).years",
            (date(2024, 2, 29), date(2024, 2, 26), 23),
        ),
    ],
)
def test_what_models_write_runs_as_in_python(top, body, value, capfd):
    assert run_program(solution(body, top)) == value
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("while True: pass", "TimeoutError"),
        ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "TimeoutError"),
        ("return 'a' * 10**10", "MemoryError"),
        ("return 9**9**9", "MemoryError"),
        ("while True: print('a' * 10**6)", "prints too much"),
        ("return solution()", "RecursionError"),
        ("import os", "os is not available"),
        ("from dateutil import parser", "dateutil.parser is not available"),
        ("exec('import os')", "cannot run text as code"),
        ("try: open('notes.txt')\nexcept OSError: return 1", "no files"),
        ("if False: return total", "Line 3: if False: return total\nNameError: name 'total'"),
        ("# A remark.\n\nreturn (1 /\n  0)", "Line 5: return (1 /\nZeroDivisionError"),
        ("return (", "SyntaxError"),
        ("return '\0'", "SyntaxError"),
        ("return " + "1+" * 20_000 + "1", "nested"),
        ("yield 1", "yield"),
        ("return solution", "returned a function"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_stopped_and_explained(body, told, monkeypatch):
    monkeypatch.setattr(interpreter, "SECONDS", 0.3 if told == "TimeoutError" else 5)
    with pytest.raises(ProgramError) as raised:
        run_program(solution(body))
    assert told in str(raised.value)
    assert run_program(solution("return 1")) == 1


def test_a_program_needs_a_solution_and_sees_nothing_of_the_last():
    assert run_program("\ufeffsecret = 1\r\ndef solution():\r\n    return secret\r\n") == 1
    for source in ("", "answer = 1", solution("return secret")):
        with pytest.raises(ProgramError):
            run_program(source)


def test_it_works_from_threads_and_does_not_hang_after_a_fork():
    sources = [solution(f"return {n}") for n in range(4)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(run_program, sources)) == [0, 1, 2, 3]
    with multiprocessing.get_context("fork").Pool(1) as processes, pytest.raises(RuntimeError, match="spawn"):
        processes.map_async(run_program, sources).get(timeout=60)


@pytest.mark.parametrize(
    "reply",
    [
        "def solution():\n    return 1",
        "Here it is:\r\n```python\r\ndef solution():\r\n    return 1\r\n```\r\nIt prints:\n```\n1\n```",
        "```py\ndef solution():\n    return 2\n```\nNo, rather:\n  ```\n  def solution():\n      return 1\n  ```",
    ],
)
def test_the_program_is_found_in_a_reply(reply):
    assert program_in(reply) == "def solution():\n    return 1"


MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1))
UNITS = ("years", "months", "weeks", "days", "hours", "minutes", "seconds")
PARTS = {unit: st.integers(-70, 70) for unit in UNITS} | {
    "month": st.integers(1, 12),
    "day": st.integers(1, 31),
    "hour": st.integers(0, 23),
    "weekday": st.integers(0, 6),
}


@given(MOMENTS | MOMENTS.map(datetime.date), MOMENTS, st.fixed_dictionaries({}, optional=PARTS), st.integers(1, 3))
def test_our_relativedelta_agrees_with_dateutils(start, end, parts, count):
    def results(module):
        span, gap = module.relativedelta(**parts), module.relativedelta(end, start)
        fridays = [start + module.relativedelta(weekday=module.FR(n)) for n in (count, -count)]
        return start + span, start - span, start + count * span, fridays, [getattr(gap, unit) for unit in UNITS]

    assert results(ours) == results(real)


def test_importing_the_package_is_cheap():
    probe = "import sys, webenv_agents; print({'openai', 'pydantic_monty', 'numpy', 'molmass'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"
