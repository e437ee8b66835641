"""The site's scripts and layout, in real Chromium and through the public actions."""

import gymnasium as gym
import pytest

from support.playing import errand_at, play_errand
from webenv.actions import ClickAt, GoBack
from webenv_sites.classifieds.catalog import GALLERY_COLUMNS
from webenv_tasks.kit.pictures import DESKTOP


def _errand(path, plant=lambda db: None, user=None):
    return errand_at(f"http://classifieds.test{path}", plant=plant, user=user, viewport=DESKTOP)


@pytest.fixture(scope="module")
def env():
    with gym.make("webenv/Task-v0", task=_errand("/")) as env:
        yield env


def test_the_gallery_has_the_rows_that_tasks_count_on(env):
    def steps(page):
        titles = [page.find("link", within=card).name for card in page.all("article")]
        for place, point in ((GALLERY_COLUMNS - 1, (1130, 320)), (GALLERY_COLUMNS, (420, 690))):
            yield ClickAt(*point)
            assert page.find("heading").name == titles[place]
            yield GoBack()

    play_errand(env, _errand("/search?category=tents&view=gallery"), steps)


def test_a_city_replaces_a_region_and_saving_toggles_in_place(env, plant):
    def steps(page):
        yield page.select("City", "Corvane")
        assert page.url.endswith("/search?q=zyzzy&city=Corvane")
        for verb in ("Save", "Unsave", "Save"):
            yield page.click("button", f"{verb}: Zyzzy tourer")

    outcome = play_errand(env, _errand("/search?q=zyzzy&region=Valdorra", plant, "bob"), steps)
    assert [(change.kind, change.table) for change in outcome.changes] == [("inserted", "saved")]


def test_a_bad_price_is_explained_in_place(env, plant):
    def steps(page):
        yield page.click("button", "Edit price: Zyzzy tourer")
        yield page.type("textbox", "Price: Zyzzy tourer", text="-5", enter=True)
        assert "Enter an amount" in page.text
        yield page.type("textbox", "Price: Zyzzy tourer", text="free", enter=True)
        assert page.has("StaticText", "Free")

    assert [change.row.price for change in play_errand(env, _errand("/my/listings", plant, "ann"), steps).changes] == [
        0
    ]
