from pathlib import Path

from webenv.suites import load_suite
from webenv.suites.floor import floor, floor_table
from webenv.suites.lock import out_of_date
from webenv.suites.update import builtin


def test_no_template_changed_without_its_version():
    complaints = out_of_date(*builtin())
    assert not complaints, "\n".join(complaints)


def test_no_constant_answer_earns_over_one_percent_and_the_docs_say_so():
    suite = load_suite("test")
    scores = floor(suite)
    # In a suite of under a hundred units, the right answer to any one question earns more than 1%.
    assert max(scores.values()) <= max(0.01, 1 / len(suite.units))
    page = (Path(__file__).parents[2] / "docs" / "suites.md").read_text("utf-8")
    assert floor_table(suite, scores) in page, "Run `webenv suites --update`."
