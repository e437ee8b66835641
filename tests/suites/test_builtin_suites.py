import re
from pathlib import Path

import pytest

from webenv.suites import load_suite
from webenv.suites.floor import floor, floor_table
from webenv.suites.lock import out_of_date
from webenv.suites.update import builtin

pytestmark = pytest.mark.timeout(1500)  # Some draw every instance of `test`.
PAGE = (Path(__file__).parents[2] / "docs" / "suites.md").read_text("utf-8")


def test_a_version_of_a_suite_keeps_its_hash():
    frozen = re.findall(r"(?m)^\| `(\w+)` \| (\d+) \| `(\w+)` \|$", PAGE)
    assert len({row[:2] for row in frozen}) == len(frozen), "A version has two hashes."
    installed = [load_suite(path.stem) for path in builtin()[0].glob("*.json")]
    assert {(suite.name, str(suite.version), suite.hash) for suite in installed} <= set(frozen), "See docs/suites.md."


def test_no_template_changed_without_its_version():
    complaints = out_of_date(*builtin())
    assert not complaints, "\n".join(complaints)


def test_no_constant_answer_earns_over_one_percent_and_the_docs_say_so():
    suite = load_suite("test")
    scores = floor(suite)
    assert max(scores.values()) <= 0.01
    assert floor_table(suite, scores) in PAGE, "Run `webenv suites --update`."
