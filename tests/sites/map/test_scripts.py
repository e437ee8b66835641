"""Moving the map, in real Chromium and through the public actions."""

import gymnasium as gym

from support.playing import errand_at, play_errand
from webenv.actions import ClickAt, Press
from webenv_tasks.map.steps import read_results, search

errand = errand_at("http://map.test/place/900")


def test_buttons_keys_and_dragging_move_the_map_and_a_pin_opens_its_page():
    def steps(page):
        def view():
            return tuple(map(int, page.url.partition("#")[2].split("/")))

        assert not page.find("application", "Map").children
        yield page.click("button", "Zoom out")
        zoom, x, y = view()
        yield page.click("button", "Pan east")
        assert view()[0::2] == (zoom, y) and view()[1] > x
        yield Press("ArrowLeft", page.find("application", "Map").id)
        assert view() == (zoom, x, y)
        yield Press("-", page.find("application", "Map").id)
        assert view() == (zoom - 1, x, y)
        yield page.drag(page.find("application", "Map"), page.find("button", "Zoom in"))
        assert view()[1] < x and view()[2] < y
        yield from search(page, "Halvenby airport")
        airport = read_results(page)[0].link.name
        yield ClickAt(840, 366)
        assert page.has("heading", airport)

    with gym.make("webenv/Task-v0", task=errand) as env:
        play_errand(env, errand, steps)
