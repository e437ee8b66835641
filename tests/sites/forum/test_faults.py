"""What goes wrong on sites when time passes, people act at once or a screen is small, in real Chromium."""

from contextlib import contextmanager
from datetime import timedelta

import gymnasium as gym
import pytest

from support.playing import double_click, errand_at, evaluate, play_errand
from webenv.actions import Goto
from webenv.solution import containing
from webenv.world.clock import STEP

HOME = "http://forum.test"
THREAD = f"{HOME}/f/quince/900001/zyzzy-jam"
DRAFT = "Half a thought,\nand the rest to come"


class Browsing:
    def __init__(self, env, errand):
        self.env = env
        self._errand = errand

    def play(self, steps):
        return play_errand(self.env, self._errand, steps)

    @property
    def world(self):
        return self.env.unwrapped.instance.world

    def evaluate(self, script):
        return evaluate(self.env, script)

    def written(self):
        return [f"{change.kind} {change.table}" for change in self.env.unwrapped.outcome("").changes]


@contextmanager
def browsing(address, plant, user, viewport=(1280, 1400)):
    errand = errand_at(address, plant=plant, user=user)
    with gym.make("webenv/Task-v0", task=errand, viewport=viewport) as env:
        yield Browsing(env, errand)


def with_long_thread(plant):
    """Three pages, on the last of which the fixture's comment has a chain of replies, 900002 to 900009."""

    def plant_more(db):
        plant(db)
        comment = {"post_id": 900_001, "author_id": 900_003, "created_at": "2025-06-02 00:00:00"}
        for depth in range(1, 9):
            db.insert("comments", body=f"Level {depth} of this branch", parent_id=900_000 + depth, **comment)
        for number in range(60):
            db.insert("comments", body=f"Branch {number}", score=1, **comment)

    return plant_more


def typed(page, label):
    return page.find("textbox", label).states.get("value", "")


def test_a_banned_member_writes_again_once_the_last_day_is_over(plant):
    def banned(db):
        plant(db)
        db.insert("bans", forum_id=900_001, user_id=900_003, reason="Cooling off", last_day="2025-06-18")

    def steps(page):
        # The episode starts on June 17 at nine.
        visit.world.clock.steps = timedelta(hours=38, minutes=58) // STEP
        yield Goto(THREAD)
        assert page.has(None, containing("banned from f/quince through Jun 18")) and not page.has("textbox")
        yield page.click("button", "Upvote")
        assert page.has("alert", containing("You are banned"))
        visit.world.clock.steps += timedelta(minutes=2) // STEP
        yield Goto(THREAD)
        assert not page.has(None, containing("banned")) and page.has("link", "Edit comment")
        yield page.click("button", "Upvote")
        yield page.fill("Your comment", "I am back.")
        yield page.click("button", "Post comment")
        yield page.click("link", "New post")
        yield page.type("textbox", "Title", text="Sorry about that", enter=True)

    with browsing(THREAD, banned, "cyd") as visit:
        visit.play(steps)
        assert sorted(visit.written()) == ["inserted comments", "inserted post_votes", "inserted posts"]


@pytest.mark.parametrize(
    ("address", "label", "table"),
    [(THREAD, "Your comment", "comments"), (f"{HOME}/submit?forum=quince", "Title", "posts")],
)
def test_a_double_click_writes_once(plant, address, label, table):
    def steps(page):
        yield page.fill(label, "Only once, please")

    with browsing(address, plant, "ann") as visit:
        visit.play(steps)
        visit.env.step(str(double_click(visit.env, "main form[method=post] .button")))
        assert visit.written() == [f"inserted {table}"]


@pytest.mark.parametrize(
    ("path", "user", "table", "column"),
    [("/f/quince/edit", "ann", "forums", "sidebar"), ("/posts/900001/edit", "bob", "posts", "body")],
)
def test_saving_a_title_keeps_what_was_written_elsewhere_meanwhile(plant, path, user, table, column):
    def steps(page):
        visit.world["forum"].update(table, 900_001, **{column: "Written meanwhile"})
        yield page.type("textbox", "Title", text="A new title", enter=True)

    with browsing(HOME + path, plant, user) as visit:
        (change,) = visit.play(steps).changes
    assert (change.row.title, change.row[column]) == ("A new title", "Written meanwhile")


def test_a_draft_outlasts_the_pages_other_buttons_and_links_but_not_its_sending(plant):
    def steps(page):
        yield page.fill("Your comment", DRAFT)
        for role, name in (("button", "Subscribe"), ("button", "Pin"), ("link", "Old"), ("link", "Next")):
            yield page.click(role, name)
            assert typed(page, "Your comment") == DRAFT
        yield page.click("button", "Post comment")
        assert page.has("status", "Your comment was posted.") and not typed(page, "Your comment")

    with browsing(THREAD, with_long_thread(plant), "ann") as visit:
        visit.play(steps)


def test_a_comment_on_a_post_that_was_locked_meanwhile_is_handed_back(plant):
    def steps(page):
        yield page.fill("Your comment", DRAFT)
        visit.world["forum"].update("posts", 900_001, locked=1)
        yield page.click("button", "Post comment")
        assert page.has(None, containing("This post is locked")) and typed(page, containing("not sent")) == DRAFT

    with browsing(THREAD, plant, "cyd") as visit:
        visit.play(steps)
        assert visit.written() == ["updated posts"]


def test_a_branch_folds_and_unfolds_and_a_permalink_unfolds_it(plant):
    def steps(page):
        assert page.has("StaticText", containing("Level 1")) and not page.has("StaticText", containing("Level 2"))
        yield page.click(None, "7 replies")
        assert page.has("StaticText", containing("Level 6"))
        yield page.click(None, "8 replies")
        assert not page.has("StaticText", containing("Level 1"))
        yield Goto(f"{HOME}/")
        yield Goto(f"{HOME}/comments/900005/context")
        assert page.url == f"{THREAD}?page=3#c900005" and page.has("StaticText", containing("Level 4"))

    with browsing(f"{THREAD}?page=3", with_long_thread(plant), "ann") as visit:
        visit.play(steps)


def test_pages_fit_a_phone_and_deep_replies_keep_a_readable_width(plant):
    paths = ("/", "/forums", "/search?q=jam+set", "/user/cyd/comments", "/comments/900001/history", "/submit")
    tables = ("/f/books/log", "/f/quince/bans")

    def steps(page):
        for address in (*(HOME + path for path in paths + tables), f"{THREAD}?expand=1&page=3"):
            yield Goto(address)
            assert visit.evaluate("document.documentElement.scrollWidth") <= 390, address
        assert visit.evaluate("document.querySelector('#c900007 .text').offsetWidth") > 200

    with browsing(THREAD, with_long_thread(plant), "ann", viewport=(390, 800)) as visit:
        visit.play(steps)
