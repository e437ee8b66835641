"""Precedents are refused if two rules fit them and decide a waiting case differently."""

from itertools import product

import pytest

from webenv_tasks.kit.precedents import Case, OnlyRule, and_or, any_two_tests, one_test, readings, two_questions

PAIRED = (and_or, any_two_tests, two_questions)


def cases(*rows):
    return [Case({"days": days, "photo": photo}, decision) for days, photo, decision in rows]


def violation(settled, waiting, rivals):
    return OnlyRule(settled, cases(waiting), rivals).violation(None)


def book(rule):
    """Precedents on both sides of a gap from 5 to 9 days, with a photo and without."""
    return cases(*((days, photo, rule(days <= 5, photo)) for days, photo in product((3, 5, 9, 12), (True, False))))


@pytest.mark.parametrize("rivals", [one_test, *PAIRED])
def test_a_case_between_two_precedents_has_no_one_decision(rivals):
    settled = book(lambda is_prompt, photo: is_prompt)
    assert violation(settled, (4, True, True), rivals) is None
    assert violation(settled, (10, True, False), rivals) is None
    assert "days <= 5" in violation(settled, (7, True, True), rivals)
    assert "days <= 7" in violation(settled, (7, True, False), rivals)


@pytest.mark.parametrize("rivals", [one_test, *PAIRED])
def test_two_facts_that_sort_the_precedents_alike_give_two_decisions(rivals):
    settled = cases((3, True, True), (5, True, True), (6, False, False), (12, False, False))
    assert "photo" in violation(settled, (4, False, True), rivals)
    assert readings(settled, [{"days": 4, "photo": False}], rivals).keys() == {(True,), (False,)}


@pytest.mark.parametrize("rivals", PAIRED)
def test_a_rule_of_two_conditions_needs_a_precedent_at_each_limit(rivals):
    settled = book(lambda is_prompt, photo: is_prompt and photo)
    assert violation(settled, (4, True, True), rivals) is None
    assert violation(settled, (7, False, False), rivals) is None
    assert "fits too" in violation(settled, (7, True, True), rivals)
    assert "no rule fits" in violation(settled, (4, True, True), one_test)


def test_wider_rivals_take_in_more_rules():
    just_one = book(lambda is_prompt, photo: is_prompt != photo)
    assert [bool(readings(just_one, [], rivals)) for rivals in PAIRED] == [False, True, True]
    two_limits = cases(
        *((days, photo, days <= (9 if photo else 3)) for days in (3, 5, 9, 12) for photo in (True, False))
    )
    assert [bool(readings(two_limits, [], rivals)) for rivals in PAIRED] == [False, False, True]
