from collections import defaultdict
from pathlib import Path

import pytest

from webenv.suites import load_suite
from webenv.suites.floor import floor, floor_table
from webenv.suites.update import TAGGED_SUITES, builtin, changed_since_frozen, frozen_versions

pytestmark = pytest.mark.timeout(1500)  # One draws every instance of `test`.
PAGE = (Path(__file__).parents[2] / "docs" / "suites.md").read_text("utf-8")
UPDATE = "Run `webenv suites --update`."


def test_a_frozen_version_keeps_its_hashes():
    assert changed_since_frozen(builtin()[0]) == [], f"Undo the change, or start the next version. {UPDATE}"


def test_the_suites_hold_the_templates_that_there_are():
    _, templates = builtin()
    assert set(load_suite("test").templates) == {each.id for each in templates}, UPDATE
    train = {each.id for each in templates if each.split == "train"}
    assert set(load_suite("train").templates) == train | {f"shift.train.{size}" for size in (1, 2, 3, 5, 10)}, UPDATE


def test_no_held_out_template_has_a_sibling_in_train():
    _, templates = builtin()
    train = set(load_suite("train").templates)
    held_out = {each.family for each in templates if each.split == "held-out"}
    assert held_out and held_out.isdisjoint(each.family for each in templates if each.id in train)


def test_each_sites_kinds_and_each_tagged_suite_lie_on_both_sides_where_they_have_two_families():
    groups = defaultdict(dict)
    for each in builtin()[1]:
        site = each.id.partition(".")[0]
        for group in (site, (site, each.kind), *set(each.tags).intersection(TAGGED_SUITES)):
            groups[group][each.family] = each.split
    assert [group for group, splits in groups.items() if len(splits) > 1 and len(set(splits.values())) < 2] == []


def test_no_constant_answer_earns_over_one_percent():
    suite = load_suite("test")
    scores = floor(suite)
    assert max(scores.values()) <= 0.01, UPDATE
    assert suite.version not in frozen_versions(builtin()[0]) or floor_table(suite, scores) in PAGE
