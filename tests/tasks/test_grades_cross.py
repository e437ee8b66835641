"""The cross-site templates fail an outcome that overlooks a clause of the goal, and pass a careful one."""

import re
from contextlib import ExitStack

import gymnasium
import pytest

from support.site_client import Client
from webenv import registry
from webenv.actions import TabFocus
from webenv.outcome import Outcome
from webenv.site import find_site
from webenv.solution import play
from webenv.task.assessment import grade_task
from webenv.task.instance import instantiate
from webenv_sites.shop.addresses import address_book, postal
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_tasks.admin import records as admin
from webenv_tasks.admin.order_steps import comment, open_order
from webenv_tasks.admin.selections import ALL_TIME

TEST_SEED = 1_000_000_000
SEEDS = range(TEST_SEED, TEST_SEED + 3)


class Errand:
    """An instance whose user acts without a browser."""

    def __init__(self, instance, before):
        self.task = instance.task
        self.world = instance.world
        self.before = before

    def client(self, site):
        return Client(find_site(site), self.world, self.task.user[site])

    def verdict(self):
        return grade_task(self.task, Outcome(self.before, self.world, self.world.changes(), ""))


@pytest.fixture
def errand():
    with ExitStack() as stack:

        def start(name, seed):
            instance = instantiate(registry.template(f"cross.{name}"), seed)
            stack.enter_context(instance.world)
            started = Errand(instance, stack.enter_context(instance.world.fork()))
            instance.world.start_recording()
            return started

        yield start


def crew_on_forum(forum):
    """The roles by username, as the crew's post and its author's comments give them."""
    post = forum.one("SELECT * FROM posts WHERE title LIKE 'Summer crew for %'")
    crew = dict(re.findall(r"@(\S+) \| (\w+)", post.body))
    for amendment in forum.find("comments", post_id=post.id, author_id=post.author_id):
        username = re.search(r"@(\S+)", amendment.body)[1]
        if role := re.search("Reporter|Developer|Maintainer", amendment.body):
            crew[username] = role[0]
        else:
            del crew[username]
    return {username: role.lower() for username, role in crew.items() if role != "Owner"}


def reconcile(user, *, clearing=True, newcomers_until=""):
    db = user.world["gitlab"]
    project = db.one("SELECT * FROM projects WHERE instr(?, path)", user.task.goal)
    page = f"/{project.path}/-/project_members"
    client = user.client("gitlab")
    crew = crew_on_forum(user.world["forum"])
    for member in db.all("SELECT * FROM project_members JOIN users ON id = user_id WHERE project_id = ?", project.id):
        if role := crew.pop(member.username, None):
            client.post(page, {"member": member.username, "role": role})
            if clearing:
                client.post(f"{page}/{member.username}/expiry", {"expires_on": ""})
        else:
            client.post(f"{page}/{member.username}/remove")
    for username, role in crew.items():
        client.post(page, {"people": username, "role": role, "expires_on": newcomers_until})
    return user.verdict()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_crew_is_reconciled_only_once_nobodys_access_expires(errand, seed):
    assert reconcile(errand("reconcile_members", seed)).success
    overlooked = reconcile(errand("reconcile_members", seed), clearing=False)
    assert not overlooked.success
    assert "expires_on" in overlooked.explain()


def test_a_newcomer_whose_access_expires_fails(errand):
    assert not reconcile(errand("reconcile_members", TEST_SEED), newcomers_until="2026-01-31").success


def send_flowers(user, *, period=None, counting=None, to_first_address=False, quantity=1, **choices):
    db = user.world["shop"]
    period = period or admin.past_days(int(re.search(r"past (\d+) days", user.task.goal)[1]))
    counting = counting or next(each for each in admin.COUNTINGS if each.words in user.task.goal)
    book = address_book(db, admin.customer_totals(user.world, period, counting, "total")[0].id)
    address = next(each for each in book if to_first_address or each.default_shipping)
    bouquet = db.first(
        "SELECT slug, size FROM products p JOIN variants ON product_id = p.id JOIN categories c ON c.id = category_id"
        " WHERE c.name = 'Bouquets' AND enabled AND in_stock AND stock > 5 AND size > ''"
    )
    client = user.client("shop")
    client.get(f"/p/{bouquet.slug}")
    client.press("Add to cart", size=bouquet.size, quantity=str(quantity))
    client.get("/checkout")
    payment = client.press("Continue to payment", ship_to="new", **postal(address), **choices)
    client.get(payment.page.iframe["src"])
    client.press("Confirm card")
    client.get("/checkout/payment")
    assert "/checkout/done/" in client.press("Place order").url
    return user.verdict()


def test_flowers_may_go_by_any_method_and_with_a_card(errand):
    user = errand("flowers_for_top_spender", TEST_SEED)
    assert send_flowers(user, shipping_method="express", gift_message="Thank you for shopping with us!").success


@pytest.mark.parametrize(
    "slip",
    [
        {"period": ALL_TIME},
        {"counting": admin.EVERY_ORDER},
        {"to_first_address": True},
        {"quantity": 5},
        {"bill_to": "same"},
    ],
    ids=lambda slip: next(iter(slip)),
)
def test_flowers_fail_if_a_clause_is_overlooked_or_the_recipient_is_billed(errand, slip):
    assert not send_flowers(errand("flowers_for_top_spender", TEST_SEED), **slip).success


@pytest.mark.parametrize("seed", SEEDS)
def test_every_fallback_card_is_needed_and_the_first_saved_card_is_none_of_them(errand, seed):
    user = errand("send_prizes", seed)
    db = user.world["shop"]
    (customer,) = db.find("customers", username=user.task.user["shop"])
    first, *named = saved_cards(db, customer.id)
    assert not first.declines and card_name(first) not in user.task.goal
    named.sort(key=lambda card: user.task.goal.index(card_name(card)))
    assert [card.declines for card in named] == [1] * (len(named) - 1) + [0]


def test_a_recall_allows_a_staff_note_but_no_hold_on_an_order_that_is_not_pending():
    with gymnasium.make("webenv/Task-v0", task="cross.recall_product") as made:
        env = made.unwrapped
        observation, _ = env.reset(seed=TEST_SEED)
        task = env.instance.task
        passed = []

        def newest(status):
            newest_of_status = "SELECT number FROM orders WHERE status = ? ORDER BY id DESC"
            return env.outcome("").after["shop"].value(newest_of_status, status)

        def solve(page):
            yield from task.solution(page)
            yield TabFocus(1)
            yield from open_order(page, newest("on_hold"))
            yield from comment(page, "Held for the supplier's recall.", notify=False)
            passed.append(grade_task(task, env.outcome("")).success)
            yield from open_order(page, newest("processing"))
            yield page.click("button", "Hold")

        *_, last = play(solve, observation, env.step)
    assert passed == [True]
    assert not last[-1]["verdict"]["success"]
