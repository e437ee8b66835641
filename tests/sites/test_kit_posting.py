"""What the kit does for every form, in real Chromium: one record for one submission, and no edit undone."""

import gymnasium as gym
import pytest

from support.playing import double_click, errand_at, evaluate, play_errand
from support.site_client import Client
from webenv.site import find_site
from webenv.solution import Page
from webenv.world import Row
from webenv_sites.kit import Form
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.fields import Checkbox, Choices, Text
from webenv_sites.kit.people import PASSWORD

CUSTOMER = "bnorwood56"
FIELDS = {"title": Text("Title"), "open": Checkbox("Open"), "labels": Choices("Labels", options="abcd")}


@pytest.fixture
def contact_form():
    errand = errand_at("http://shop.test/contact", user=CUSTOMER)

    def fill_in(page: Page):
        yield page.select("Topic", "Something else")
        yield page.fill("Message", "Where is my parcel? It was due on Monday.")

    with gym.make("webenv/Task-v0", task=errand, viewport=(1280, 1400)) as env:
        play_errand(env, errand, fill_in)
        yield env


def messages_sent(env):
    return [change.table for change in env.unwrapped.outcome("").changes]


def test_a_double_click_sends_a_form_once(contact_form):
    obs, *_ = contact_form.step(str(double_click(contact_form, "main form[method=post] button")))
    assert messages_sent(contact_form) == ["contact_messages"]
    assert "status '" in obs["text"]


def test_a_form_is_not_sent_again_while_its_answer_is_on_the_way(contact_form):
    script = """(() => {
      const form = document.querySelector("main form[method=post]");
      const refused = [];
      window.addEventListener("submit", (event) => refused.push(event.defaultPrevented));
      form.requestSubmit();
      form.requestSubmit();
      return refused;
    })()"""
    assert evaluate(contact_form, script) == [False, True]


def test_a_script_posts_the_same_fields_once_at_a_time(contact_form):
    script = """(async () => {
      const form = document.querySelector("main form[method=post]");
      const send = () => request(form.action, new FormData(form));
      await Promise.all([send(), send()]);
      await send();
    })()"""
    evaluate(contact_form, script)
    assert messages_sent(contact_form) == ["contact_messages"] * 2


def test_saving_one_field_keeps_what_was_written_to_another_meanwhile():
    errand = errand_at("http://shop.test/account/profile", user=CUSTOMER)

    def steps(page):
        env.unwrapped.instance.world["shop"].update("customers", {"username": CUSTOMER}, phone="(555) 201-0000")
        yield page.type("textbox", "First name", text="Quillon", enter=True)

    with gym.make("webenv/Task-v0", task=errand) as env:
        [change] = play_errand(env, errand, steps).changes
    assert (change.row.first_name, change.row.phone) == ("Quillon", "(555) 201-0000")


def posted(initial, shown, *entered):
    page = Form(FIELDS, None, shown)
    return Form(FIELDS, Sent((*entered, *(pair for name in FIELDS for pair in page.shown(name)))), initial)


def test_an_edit_is_applied_to_the_record_as_it_is_now():
    then = Row({"title": "Old", "open": True, "labels": ("a", "b")})
    now = Row({"title": "Theirs", "open": False, "labels": ("a", "b", "c")})
    untouched = posted(now, then, ("title", "Old"), ("open", "1"), ("labels", "a"), ("labels", "b"))
    assert (untouched.values, untouched.changes) == (dict(now), {})
    edited = posted(now, then, ("title", "Mine"), ("open", "1"), ("labels", "b"), ("labels", "d"))
    assert edited.changes == {"title": "Mine", "labels": ("b", "c", "d")}


def test_a_choice_that_someone_else_removed_stays_removed():
    form = posted(Row({"labels": ()}), Row({"labels": ("a",)}), ("title", "New"), ("labels", "a"), ("labels", "b"))
    assert form["labels"] == ("b",)


def test_a_suggested_value_is_taken_as_it_was_sent():
    assert posted({"title": "$30"}, {"title": "$50"}, ("title", "$50"))["title"] == "$50"


def test_changing_a_password_signs_out_the_other_browsers():
    errand = errand_at("http://shop.test/account/password", user=CUSTOMER)

    def steps(page):
        elsewhere = Client(find_site("shop"), env.unwrapped.instance.world, CUSTOMER)
        assert elsewhere.get("/account").address == "/account"
        yield page.fill("Current password", PASSWORD)
        yield page.fill("New password", "a-new-password")
        yield page.type("textbox", "Confirm new password", text="a-new-password", enter=True)
        assert elsewhere.get("/account").address.startswith("/login")
        assert "/login" not in page.url

    with gym.make("webenv/Task-v0", task=errand) as env:
        assert play_errand(env, errand, steps).changes
