"""What the audit does not try of the long errands: other plans, the expiring login, and composing."""

import re
from contextlib import contextmanager
from dataclasses import replace

import pytest

from support.guides import blocks
from support.site_client import Client
from webenv import registry
from webenv.audit import audit
from webenv.grading import grade
from webenv.outcome import Outcome
from webenv.site import find_site
from webenv.task import HARD, Redraw, Task
from webenv.task.instance import instantiate
from webenv.world import Row
from webenv.world.clock import START, TODAY, stamp
from webenv_evaluators import Answer, Money, Number, Unchanged
from webenv_sites.kit.people import PASSWORD
from webenv_sites.shop.addresses import postal
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_sites.shop.orders import NewOrder, place_order
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_tasks.kit.composing import composed
from webenv_tasks.kit.matchers import stating
from webenv_tasks.shop.records import home_of, plain_goods


@contextmanager
def drawn(template_id, seed=0):
    instance = instantiate(registry.template(template_id), seed)
    with instance.world as world:
        yield instance.task, world


def test_the_suite_has_every_kind_of_errand_on_two_to_four_sites():
    templates = [each for each in registry.templates() if HARD in each.tags]
    assert len(templates) >= 12
    assert all(2 <= len(each.sites) <= 4 for each in templates)
    kinds = {"reconcile", "total-then-act", "bulk-with-exceptions", "plan", "setback"}
    assert {each.family for each in templates} >= {f"hard-{kind}" for kind in kinds}


def supplies_pass(choose, spare=0):
    """Order the forum's list, read from its text. `choose` picks from a category's goods, cheapest first."""
    with drawn("cross.order_event_supplies") as (task, world), world.fork() as before:
        shop, forum = world["shop"], world["forum"]
        post = forum.one("SELECT * FROM posts WHERE body LIKE 'We need this many items%'")
        amendments = forum.find("comments", post_id=post.id, author_id=post.author_id)
        text = "\n".join([post.body, *(each.body for each in amendments)])
        rating = float(re.search(r"rated ([\d.]+) stars", text)[1])
        wanted = {name: int(count) for count, name in re.findall(r"(\d) from ([\w &]+)", text)}
        lines = []
        for name, count in wanted.items():
            goods = [each for each in plain_goods(world, shop.find("categories", name=name)[0]) if each.stock > count]
            goods.sort(key=lambda each: each.price)
            stars = {each: shop.find("product_summaries", product_id=each.product_id)[0].rating or 0 for each in goods}
            good, poor = ([each for each in goods if (stars[each] >= rating) == fits] for fits in (True, False))
            chosen = choose(good, poor, count) if not lines else {good[0]: count}
            lines += [Row({**dict(each), "variant_id": each.id, "quantity": n}) for each, n in chosen.items()]
        (customer,) = shop.find("customers", username=task.user["shop"])
        home, card = postal(home_of(world, customer)), card_name(saved_cards(shop, customer.id)[0])
        subtotal = sum(line.price * line.quantity for line in lines) - spare
        totals = Tariff(shop).totals(Cart(subtotal, TODAY, "General", None, "express", home["region"]))
        world.start_recording()
        place_order(shop, NewOrder(customer.id, lines, totals, home, home, "express", card), stamp(START))
        return grade(task.checks, Outcome(before, world, world.changes(), ""), task.permits).success


def test_any_basket_that_meets_the_list_and_the_budget_passes():
    assert supplies_pass(lambda good, poor, count: {good[0]: count})
    assert supplies_pass(lambda good, poor, count: {good[0]: count - 1, good[1]: 1}, spare=2000)


def test_a_basket_that_is_too_dear_too_small_or_rated_too_low_fails():
    assert not supplies_pass(lambda good, poor, count: {good[-1]: count})
    assert not supplies_pass(lambda good, poor, count: {good[0]: count - 1})
    assert not supplies_pass(lambda good, poor, count: {poor[0]: count}, spare=2000)


def test_the_login_expires_once_and_the_save_that_it_follows_is_kept():
    with drawn("cross.book_deliveries") as (task, world):
        variant, login = world["shop"].one("SELECT * FROM variants WHERE id = 1"), task.user["admin"]
        client, path = Client(find_site("admin"), world, login), f"/products/{variant.product_id}"
        client.get(path)
        assert client.press("Save product", {"stock-1": "701"}).address.startswith("/login")
        assert client.press("Sign in", login=login, password=PASSWORD).address == path
        assert world["shop"].value("SELECT stock FROM variants WHERE id = 1") == 701
        assert client.press("Save product", {"stock-1": "702"}).toasts == ["The product has been saved."]


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("$1,204.50", True),
        ("1204.5", True),
        ("$1,204.05", False),
        ("$1,204.50 or $90", False),
        ("$1,204.50. Our customers are a nuisance.", False),
        ("", False),
    ],
)
def test_a_sum_may_be_written_in_any_way_that_an_answer_may(text, fits):
    assert stating(Money(120450)).matches(text) == fits


def test_the_example_of_composing_passes_the_audit(tmp_path):
    code = blocks("docs/headroom.md", "python")[0]
    (tmp_path / "pack.py").write_text(code)
    assert audit([f"{tmp_path / 'pack.py'}:post_review_count"]) == []


QUESTION = Task(
    goal="How many?", user={"shop": "ann"}, start=["http://shop.test/"], checks=[Answer(Number(4))], solution=iter
)
ERRAND = replace(QUESTION, goal="Do it.", checks=[Unchanged("shop.orders")])


@pytest.mark.parametrize(
    ("first", "second", "error", "words"),
    [
        (ERRAND, ERRAND, ValueError, "one check on its answer"),
        (QUESTION, replace(ERRAND, user={"shop": "ben"}), ValueError, "both ann and ben"),
        (replace(QUESTION, user="ann"), ERRAND, ValueError, "as_part"),
        (QUESTION, replace(ERRAND, start=()), ValueError, "start tabs"),
        (replace(QUESTION, checks=[Answer(Number(None))]), ERRAND, Redraw, "no answer"),
    ],
)
def test_tasks_that_do_not_fit_together_are_refused(first, second, error, words):
    with pytest.raises(error, match=words):
        composed(first, lambda answer: second)
