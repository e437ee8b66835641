from pathlib import Path

import pytest

from webenv.suites import load_suite
from webenv.suites.floor import floor, floor_table
from webenv.suites.lock import out_of_date
from webenv.suites.update import builtin

pytestmark = pytest.mark.timeout(1500)  # Each draws every instance of `test`.


def test_no_template_changed_without_its_version():
    complaints = out_of_date(*builtin())
    assert not complaints, "\n".join(complaints)


def test_no_constant_answer_earns_over_one_percent_and_the_docs_say_so():
    suite = load_suite("test")
    scores = floor(suite)
    assert max(scores.values()) <= 0.01
    page = (Path(__file__).parents[2] / "docs" / "suites.md").read_text("utf-8")
    assert floor_table(suite, scores) in page, "Run `webenv suites --update`."
