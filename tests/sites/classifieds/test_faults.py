"""Double clicks, stale forms, typed text, bad addresses and phones, in real Chromium."""

import gymnasium as gym
import pytest

from support.playing import double_click, errand_at, evaluate, play_errand
from webenv.actions import Goto
from webenv.task import PHONE

TALL = (1280, 1400)


def at(path, plant, user=None, viewport=TALL):
    return errand_at(f"http://classifieds.test{path}", plant=plant, user=user, viewport=viewport)


@pytest.fixture(scope="module")
def env():
    with gym.make("webenv/Task-v0", task=at("/", lambda db: None)) as env:
        yield env


def written_by_double_click(env, selector):
    env.step(str(double_click(env, selector)))
    return [change.table for change in env.unwrapped.outcome("").changes]


def test_a_double_click_publishes_one_listing(env, plant):
    def steps(page):
        for label, text in (("Title", "Quux lamp"), ("Description", "Bright."), ("Price", "12")):
            yield page.fill(label, text)
        yield page.select("Category", "Lamps")
        yield page.click("radio", "Good")

    play_errand(env, at("/publish", plant, "ann"), steps)
    assert written_by_double_click(env, "main .button.primary") == ["listings"]


def test_a_double_click_posts_one_comment_and_sends_one_mail(env, plant):
    def steps(page):
        yield page.fill("Comment title", "Bell")
        yield page.fill("Your comment", "Is there one?")

    play_errand(env, at("/listing/900001", plant, "bob"), steps)
    assert written_by_double_click(env, "#comments .button.primary") == ["comments"]
    assert len(env.unwrapped.instance.world["classifieds"].find("outbox")) == 1


def test_saving_a_title_keeps_what_was_changed_in_another_tab(env, plant):
    def steps(page):
        env.unwrapped.instance.world["classifieds"].update(
            "listings", 900_001, price=2500, condition="fair", negotiable=1
        )
        yield page.type("textbox", "Title", text="Quux tourer", enter=True)

    [change] = play_errand(env, at("/listing/900001/edit", plant, "ann"), steps).changes
    row = change.row
    assert (row.title, row.price, row.condition, row.negotiable) == ("Quux tourer", 2500, "fair", 1)


def test_choosing_an_order_keeps_a_typed_price(env, plant):
    def steps(page):
        yield page.fill("Max price", "50")
        yield page.select("Sort by", "Oldest first")
        assert page.url.endswith("/search?q=zyzzy&max=50&sort=oldest")

    play_errand(env, at("/search?q=zyzzy&sort=price-low", plant), steps)


@pytest.mark.parametrize(("answer", "left"), [("OK", "No comments yet"), ("Cancel", "1 comment")])
def test_deleting_a_comment_keeps_the_one_that_is_being_written(env, plant, answer, left):
    def steps(page):
        yield page.fill("Your comment", "How many gears, I meant.")
        yield page.click("button", "Delete comment")
        yield page.click("button", answer)
        assert page.has("heading", left)
        assert page.find("textbox", "Your comment").states["value"] == "How many gears, I meant."

    assert len(play_errand(env, at("/listing/900001", plant, "bob"), steps).changes) == (answer == "OK")


@pytest.mark.parametrize("name", ["category", "region", "city"])
def test_an_unknown_category_or_place_is_not_taken_for_all(env, plant, name):
    def steps(page):
        page.error_expected = True
        yield Goto(f"http://classifieds.test/search?{name}=nosuch")
        assert f"There is no such {name}." in page.text and not page.has("article")

    play_errand(env, at("/", plant), steps)


def test_a_listing_is_found_by_its_number(env, plant):
    def steps(page):
        yield page.type("combobox", "Search listings", text="#900001", enter=True)
        assert page.has("link", "Zyzzy tourer")

    play_errand(env, at("/", plant), steps)


@pytest.mark.parametrize("path", ["/search?q=zyzzy", "/seller/ann"])
def test_a_phone_shows_a_listing_without_scrolling(env, plant, path):
    def rated(db):
        plant(db)
        for _ in range(4):
            db.insert(
                "comments", listing_id=900_001, author_id=1, title="A", body="B", stars=5, created_at="2025-06-02"
            )

    env.reset(seed=0, options={"task": at(path, rated, viewport=PHONE)})
    assert evaluate(env, "document.querySelector('.card').getBoundingClientRect().y") < PHONE[1] - 100
