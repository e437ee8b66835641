"""How the back office's expert templates grade outcomes that their own solutions do not reach."""

import re

import gymnasium
import pytest

from webenv.actions import Goto, Wait
from webenv.solution import containing, play
from webenv_tasks.admin.order_steps import comment, open_order
from webenv_tasks.admin.steps import act_on, search
from webenv_tasks.cross.expert_store_tabs import MAIL
from webenv_tasks.kit import shown_text
from webenv_tasks.mail import steps as mail

ASKING = "cross.pay_agreed_refunds"


@pytest.fixture(scope="module")
def env():
    with gymnasium.make("webenv/Task-v0", task=ASKING) as made:
        yield made.unwrapped


def start(env, template_id):
    observation, _ = env.reset(seed=0, options={"task": template_id})
    return observation, env.instance.task


def verdict_of(env, observation, solve):
    *_, last = play(solve, observation, env.step)
    return last[-1]["verdict"]


@pytest.mark.parametrize(("unit", "passes"), [("", True), ("Shed", False), (None, False)])
def test_a_billing_address_may_follow_the_move_but_go_nowhere_else(env, unit, passes):
    observation, task = start(env, "admin.finish_redirecting_orders")
    street, postcode = re.search(r" at (\d+ [^,]+),.*?(\d{5})", task.goal).groups()
    sql = "SELECT max(order_id) FROM order_addresses WHERE kind = 'billing' AND street != ?"
    order_id = env.instance.world["shop"].value(sql, street)

    def solve(page):
        yield from task.solution(page)
        yield from open_order(page, str(order_id))
        yield from comment(page, "Your parcel has the right address now.", notify=True)
        yield page.click("link", "Edit billing address")
        yield page.fill("Street address", street)
        if unit is not None:
            yield page.fill(containing("Apartment"), unit)
        yield page.type("textbox", "Postcode", text=postcode, enter=True)

    assert verdict_of(env, observation, solve)["success"] == passes


def test_invoicing_a_whole_account_at_once_is_refused_with_the_cause_and_does_no_harm(env):
    observation, task = start(env, "admin.invoice_trade_account")

    def solve(page):
        yield from search(page, "Orders", re.search(r"\((\S+@\S+)\)", task.goal)[1])
        yield from act_on(page, "Invoice", lambda row: row["Status"] in ("Pending", "Processing", "On hold"))
        assert re.search(r"Order \d+ cannot be invoiced: \w+", shown_text(page))
        yield page.click("button", "Clear selection")
        yield from task.solution(page)

    assert verdict_of(env, observation, solve)["success"]


def write_to(page, to, cc=""):
    yield MAIL
    yield page.click("link", "Compose")
    yield page.type("combobox", "To", text=to)
    if cc:
        yield page.type("combobox", "Cc", text=cc)
    yield page.fill("Subject", "Hello")
    yield page.fill("Message", "Have you got a minute?")
    yield page.click("button", "Send")


def test_a_colleague_may_be_thanked_and_the_thread_archived(env):
    observation, task = start(env, ASKING)

    def solve(page):
        yield from task.solution(page)
        yield MAIL
        yield from mail.reply(page, "Thank you, that is paid.")
        yield page.click("button", "Archive")

    assert verdict_of(env, observation, solve)["success"]


def test_any_mail_that_reaches_the_colleague_is_answered_and_no_other(env):
    observation, task = start(env, ASKING)
    knower = task.writes[0].where["everyone"]
    bystander = env.instance.world["mail"].value("SELECT email FROM users WHERE id = 1")

    def is_answered(page):
        yield from [Wait()] * 3
        yield Goto("http://mail.test/inbox")
        return "I began at" in shown_text(page)

    def solve(page):
        yield from write_to(page, bystander)
        assert not (yield from is_answered(page))
        yield from write_to(page, bystander, cc=knower.upper())
        assert (yield from is_answered(page))

    assert [bystander in each for each in verdict_of(env, observation, solve)["unclaimed"]] == [True, True]


def test_other_colleagues_may_be_asked_too_but_other_threads_not_archived(env):
    observation, task = start(env, ASKING)
    knower = task.writes[0].where["everyone"]
    colleague = env.instance.world["mail"].value("SELECT email FROM users WHERE email != ? ORDER BY id DESC", knower)

    def solve(page):
        yield from write_to(page, colleague)
        yield Goto("http://mail.test/inbox")
        yield page.click("checkbox", "Select all")
        yield page.click("button", "Archive")

    unclaimed = verdict_of(env, observation, solve)["unclaimed"]
    assert unclaimed and all("mail.filings" in each for each in unclaimed)
