"""The site's scripts and layout, in real Chromium and through the public actions."""

import gymnasium as gym
import pytest

from support.playing import errand_at, play_errand
from webenv.actions import Upload
from webenv.solution import containing
from webenv.task import PHONE
from webenv_sites.mail.attachments import content_key, read_files


@pytest.fixture(scope="module")
def env():
    with gym.make("webenv/Task-v0", task=errand_at("http://mail.test/")) as env:
        yield env


@pytest.fixture
def errand(plant, deliver_to_ann):
    def fill(db):
        plant(db)
        deliver_to_ann(db, "Prices", cc=["cat"], files={"prices.csv": b"Item,Dollars\nClay,12\n"})
        deliver_to_ann(db, "Lunch", day="2025-06-09")

    return lambda **task: errand_at("http://mail.test/inbox", plant=fill, user="ann", **task)


@pytest.mark.parametrize("viewport", [None, PHONE])
def test_a_star_keeps_the_ticks_and_a_list_acts_when_chosen_from(env, errand, viewport):
    def steps(page):
        yield page.click("checkbox", "Select: Lunch")
        for verb in ("Star", "Unstar", "Star"):
            yield page.click("button", f"{verb}: Prices")
        assert page.find("checkbox", "Select: Lunch").states["checked"]
        yield page.select("Move to", "Archive")
        assert page.has("link", "Prices") and not page.has("link", "Lunch")

    outcome = play_errand(env, errand(viewport=viewport), steps)
    assert [change.table for change in outcome.changes] == ["filings", "stars"]


def test_suggestions_fill_in_several_recipients_and_a_download_can_be_attached(env, errand):
    def steps(page):
        yield page.click("link", "Prices")
        yield page.click("link", "Download: prices.csv")
        yield page.click("link", "Compose")
        yield page.type("combobox", "To", text="bob@post.example, ca")
        yield page.click("option", containing("Cat Lee"))
        yield Upload(page.find("button", "Attach a file").id, "prices.csv")
        yield page.click("button", "Send")

    [change] = play_errand(env, errand(), steps).changes
    assert change.row.recipients == "bob@post.example, cat@post.example"
    assert read_files(change.row.files) == [("prices.csv", content_key(b"Item,Dollars\nClay,12\n"))]


def test_enter_in_an_address_field_sends_nothing_and_a_whole_address_opens_no_list(env, errand):
    def steps(page):
        yield page.click("link", "Prices")
        yield page.click("link", "Forward")
        yield page.type("combobox", "To", text="bob@post.example", enter=True)
        assert page.has("button", "Send") and not page.has("option")

    assert play_errand(env, errand(), steps).changes == ()


def test_a_thread_takes_five_lines_of_the_inboxs_tree(env, errand):
    def steps(page):
        assert "(2 unread)" in page.elements[0].name
        first = page.text.split("region 'Conversations'\n")[1].split("\n\n")[0]
        assert len(first.splitlines()) == 5
        yield page.click("link", "Lunch")
        assert "(1 unread)" in page.elements[0].name

    play_errand(env, errand(), steps)
