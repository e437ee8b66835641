"""The rule `newest`, on templates that aim at the shop's reviews."""

import pytest

from webenv.audit.auditor import audit_template
from webenv.task import Task, template
from webenv_evaluators import Answer, Deleted, Inserted, OneOf, Text, Updated
from webenv_tasks.kit.planting import insert_by_date


def rules_broken(place, check, goal="Deal with the review."):
    """`place` takes a copy of a review's columns, plants it and returns its id."""

    @template(family="shop-reviews", kind="mutate")
    def errand(world, rng):
        shop = world["shop"]
        model = shop.first("SELECT * FROM reviews ORDER BY id LIMIT 1 OFFSET ?", rng.randint(100, 999))
        shop.run("DELETE FROM reviews WHERE id = ?", model.id)
        planted = shop.find("reviews", id=place(shop, dict(model) | {"id": None, "title": "A planted title"}))[0]
        return Task(goal=goal, checks=[check(planted)])

    return {problem.rule for problem in audit_template(errand, [], 0).problems}


def last(shop, values):
    return shop.insert("reviews", **values)


def newest(shop, values):
    free = shop.value("SELECT min(id) + 1 FROM reviews WHERE id + 1 NOT IN (SELECT id FROM reviews)")
    return shop.insert("reviews", **values | {"id": free, "created_at": "2031-01-01 00:00:00"})


def among_others(shop, values):
    return insert_by_date(shop, "reviews", "created_at", **values)


CHECKS = {
    "updated": lambda review: Updated("shop.reviews", review.id, status="rejected"),
    "nested": lambda review: OneOf(Deleted("shop.reviews", review.id)),
    "answer": lambda review: Answer(Text(review.title)),
}


@pytest.mark.parametrize("check", CHECKS)
def test_a_target_that_is_the_last_row_fails_and_one_among_others_passes(check):
    assert "newest" in rules_broken(last, CHECKS[check])
    assert "newest" not in rules_broken(among_others, CHECKS[check])


def test_a_target_with_an_early_id_and_the_latest_date_fails():
    assert "newest" in rules_broken(newest, CHECKS["updated"])


def test_the_goal_may_ask_for_the_newest():
    assert "newest" not in rules_broken(newest, CHECKS["updated"], "Reject the most recent review.")
    assert "newest" in rules_broken(newest, CHECKS["updated"], "Reject the review from the last week.")


def test_the_row_that_a_new_one_refers_to_is_a_target():
    @template(family="shop-reviews", kind="mutate")
    def errand(world, rng):
        product_id = world["shop"].value("SELECT max(id) FROM products")
        return Task(goal="Review the kettle.", checks=[Inserted("shop.reviews", product_id=product_id)])

    [cause] = [problem.cause for problem in audit_template(errand, [], 0).problems if problem.rule == "newest"]
    assert cause.startswith("In 50 of 50 instances the target is the newest or last row of shop.products.")
