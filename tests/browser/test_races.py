"""Input that meets a navigation has one result, however long either takes."""

import re

import pytest

from support.pages import Visitor
from webenv.browser import deadlines
from webenv.env.gym_envs import TaskEnv
from webenv.observation import parse_tree

FORM = "<form method=post action=/post><input name=q aria-label=Q><button>Send</button></form>"


@pytest.mark.parametrize("seconds_without_a_frame", [60.0, 0.001])
def test_going_to_a_fragment_takes_no_focus_from_later_keys(monkeypatch, seconds_without_a_frame):
    """On a busy machine, frames are drawn while a step waits. On an idle one, none are."""
    monkeypatch.setattr(deadlines, "_UNDRAWN_SECONDS", seconds_without_a_frame)
    with TaskEnv("forum.vote_on_top_posts") as env:
        page = Visitor(env, seed=0).do("goto [http://forum.test/]")
        link = next(each for each in parse_tree(page.text) if re.fullmatch(r"\d\d+ comments", each.name))
        address = page.do(f"click [{link.id}]").do("click [{Reply}]").obs["url"]
        assert "#" in page.do("goto [/]").do(f"goto [{address}]").obs["url"]
        page.do("type [{Your reply}] [Well said] [0]").do("press [Tab]").do("press [Enter]")
        assert page.find("Well said", "StaticText")


@pytest.mark.parametrize(
    "action",
    [
        "press [{Q}] [Shift+Enter]",
        "press [{Link}] [Shift+Enter]",
        "press [{Link}] [Control+Enter]",
        "click('2', button='middle')",
        "click('2', modifiers=['Control'])",
        "click('2', modifiers=['Shift'])",
    ],
)
def test_a_tab_that_a_modifier_opens_is_in_the_same_step(browse, action):
    page = browse("<a href='/echo?ms=400'>Link</a><form action=/echo><input name=ms value=400 aria-label=Q>")
    assert "ECHO_ms_400" in page.do(action).text and page.obs["tabs"].count("Tab ") == 2


def test_a_modifier_opens_no_tab_outside_the_allowlist(browse, outside):
    page = browse(f"<a href='{outside.url}/'>Link</a>").do("press [{Link}] [Control+Enter]")
    assert "Refused to open" in page.error and page.obs["tabs"].count("Tab ") == 1


def test_keys_after_the_one_that_left_the_page_are_dropped(browse, server):
    server.add("/next", "<input aria-label=Next autofocus>")
    page = browse("<form action=/next><input name=q autofocus></form>").do(f"keyboard_type('a\\n{'b' * 200}')")
    assert page.obs["url"].endswith("/next?q=a") and "value" not in page.find("Next").states


def test_a_double_click_has_no_second_click_once_the_first_has_left_the_page(browse, server):
    page = browse(f"<script>onclick = (event) => sessionStorage.clicks = event.detail</script>{FORM}")
    page.do("dblclick('3')")
    assert server.requests.count(("POST", "/post")) == 1
    server.add("/count", "<script>say(`${sessionStorage.clicks} click`)</script>")
    assert "'1 click'" in page.do("goto [/count]").text


@pytest.mark.parametrize("keys", ["modifiers=['Control']", "modifiers=['Alt']", "button='middle'"])
def test_a_download_that_a_modifier_starts_is_in_the_same_step(browse, keys):
    page = browse("<a href='/download?ms=400'>Link</a>").do(f"click('2', {keys})")
    assert "report-7431.csv" in page.text and page.obs["tabs"].count("Tab ") == 1


def test_a_download_that_alt_enter_starts_is_not_left_for_the_next_step(browse):
    """Whether these keys download anything depends on Chromium's version."""
    page = browse("<a href='/download?ms=400'>Link</a>").do("press [{Link}] [Alt+Enter]")
    assert "report-7431.csv" not in page.do("goto [/echo?ms=1200]").text


def test_a_download_that_a_form_sends_to_a_new_tab_is_in_the_same_step(browse):
    page = browse("<form action=/download><button>Export</button></form>").do("click('2', modifiers=['Control'])")
    assert "report-7431.csv" in page.text


@pytest.mark.parametrize("action", ["drag [{From}] [{To}]", "mouse_drag_and_drop(20, 15, 20, 115)"])
def test_after_a_drop_the_pointer_hovers_where_it_is(browse, action):
    page = browse("""<style>a { position: absolute; top: 5px; padding: 9px }
        a:hover::after { content: ' hovered' }</style>
        <a href=/from>From</a><a href=/to style='top: 105px'>To</a>""")
    assert page.do(action).lines[1:] == ["link 'To hovered'"]


def test_a_held_selection_does_not_scroll_its_pane(browse, deterministic):
    page = browse("<textarea style='height: 60px'>" + "line\n" * 300 + "</textarea>")
    page.do("mouse_down(20, 20)").do("mouse_move(40, 60)").do("mouse_move(40, 300)").do("mouse_up(40, 300)")
    assert page.meanwhile("say($('textarea').scrollTop)").do("wait").lines[-1] == "StaticText '0'"


def test_a_held_arrow_of_a_number_steps_once(browse, deterministic):
    page = browse(
        "<input type=number value=1 aria-label=N onmousedown='setTimeout(() => {}, 900)' style='height: 40px'>"
    )
    _, top, right, _ = page.env.box_of(2)
    page.do(f"mouse_down({right - 10}, {top + 17})").do(f"mouse_up({right - 10}, {top + 17})")
    assert page.find("N").states["value"] == "2"
