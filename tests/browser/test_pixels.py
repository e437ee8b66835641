"""The mode for agents that see only pixels, and the verbs that act at points."""

import numpy as np
import pytest

from support.pixel_player import OPTIONS, PixelPlayer
from webenv import actions
from webenv.browser.rendering.window import layout
from webenv.env.gym_envs import TaskEnv
from webenv.observation import BARS_HEIGHT

TALL = "<div style='height: 3000px'></div>"
EVENTS = """<div style="position: fixed; inset: 0"></div><script>
    for (const name of ["click", "dblclick", "auxclick", "contextmenu", "mouseup"]) addEventListener(name,
        (event) => say(`${name} ${event.button} ${event.detail} ${event.clientX},${event.clientY}`))</script>"""


@pytest.fixture
def window(browse, server):
    server.add("/two", "<title>Two</title>")
    return lambda html="<title>One</title>", **options: browse(html, image="window", **options)


def click_on(page, part, index=0):
    left, top, right, bottom = layout(1280, page.obs["tabs"].count("\n") + 1, False)[part, index]
    return page.do(f"click_at [{(left + right) // 2}] [{(top + bottom) // 2}]")


def test_without_text_there_are_only_notices(window):
    page = window("<button onclick=alert(1) style='position: fixed; inset: 0; width: 100%'>Secret</button>", text=None)
    assert page.text == "" and page.env.observation_space.contains(page.obs)
    assert page.obs["image"].shape == (720 + BARS_HEIGHT, 1280, 3)
    assert page.do(f"click_at [600] [{BARS_HEIGHT + 9}]").text == "Alert: '1'"


def test_points_and_boxes_are_the_images(window):
    page = window(
        "<button style='position: absolute; top: 0; left: 0; background: red; padding: 30px'>A</button>" + EVENTS
    )
    assert page.env.box_of(page.find("A").id)[:2] == (0, BARS_HEIGHT)
    assert page.obs["image"][BARS_HEIGHT + 9, 9].tolist() == pytest.approx([255, 0, 0], abs=9)
    for action in (f"click_at [300] [{BARS_HEIGHT + 5}]", f"mouse_click(300, {BARS_HEIGHT + 5})"):
        assert "'click 0 1 300,5'" in page.reset().do(action).text


@pytest.mark.parametrize(
    ("action", "event"),
    [
        ("click_at [9] [8] [right]", "contextmenu 2"),
        ("click_at [9] [8] [middle]", "auxclick 1 1 9,8"),
        ("click_at [9] [8] [left] [2]", "dblclick 0 2 9,8"),
        ("click_at [9] [8] [3]", "click 0 3 9,8"),
        ("drag_at [9] [8] [50] [90] [200] [30]", "mouseup 0 1 200,30"),
    ],
)
def test_each_button_and_count_reaches_the_page(browse, action, event):
    assert f"'{event}" in browse(EVENTS).do(action).text


def test_a_drag_follows_its_path(browse):
    page = browse("<script>onmousemove = (event) => event.buttons && say(`${event.x},${event.y}`)</script>")
    page.do("drag_at [10] [10] [10] [200] [300] [200]")
    points = [tuple(map(float, line[12:-1].split(","))) for line in page.lines]
    assert (10, 200) in points and points[-1] == (300, 200) and all(x == 10 or y == 200 for x, y in points)


def test_hover_at_opens_a_menu(browse):
    page = browse("<style>p:not(:hover) a { display: none }</style><p>Menu <a href=#>Inside</a>")
    assert "Inside" not in page.text and "Inside" in page.do("hover_at [20] [25]").text


def test_scroll_at_moves_what_is_under_the_point_and_then_the_page(browse):
    frame = (
        """<iframe srcdoc="<p style='height: 400px'><script>onscroll = () => parent.eval('say')('frame')</script>">"""
    )
    page = browse(f"{frame}</iframe>{TALL}<script>onscroll = () => say(`page ${{scrollY}}`)</script>")
    assert page.do("scroll_at [50] [50] [0] [900]").lines[1:] == ["StaticText 'frame'"]
    assert page.do("scroll_at [50] [50] [0] [40]").lines[-1] == "StaticText 'page 40'"
    assert page.do("scroll_at [600] [50] [-90] [0]").text.startswith("Nothing scrolled.")


@pytest.mark.parametrize(
    ("action", "error"),
    [
        (f"click_at [5] [{720 + BARS_HEIGHT}]", f"outside the image, which is 1280 by {720 + BARS_HEIGHT}"),
        ("hover_at [-1] [200]", "outside the image"),
        ("scroll_at [1280] [200] [0] [9]", "outside the image"),
        ("drag_at [9] [200] [9] [9000]", "outside the image"),
        ("drag_at [9] [200] [9] [9]", "above the page"),
        ("drag_at", "The path is empty"),
        ("zoom [1200] [0] [100] [100]", "outside the image"),
        ("zoom [0] [0] [0] [100]", "at least 8 pixels"),
    ],
)
def test_a_bad_point_costs_a_step_and_does_nothing(window, action, error):
    page = window(EVENTS, max_steps=5)
    observation, *_, info = page.env.step(action)
    assert error in observation["error"] and info["steps_left"] == 4 and "mouseup" not in observation["text"]


def test_the_bars_work_by_clicks(window, server):
    page = click_on(window(), "address").do(f"write [{server.url}/two]")
    assert page.obs["url"] == f"{server.url}/"
    assert page.do("press [Enter]").obs["tabs"] == f"Tab 0 (current): 'Two' {server.url}/two"
    assert "'One'" in click_on(page, "back").obs["tabs"] and "'Two'" in click_on(page, "forward").obs["tabs"]
    loads = server.requests.count(("GET", "/two"))
    assert not click_on(page, "reload").error and server.requests.count(("GET", "/two")) == loads + 1
    click_on(page, "new_tab").do(f"write [{server.url}/]").do("press [Enter]")
    assert "Tab 1 (current): 'One'" in page.obs["tabs"]
    assert "Tab 0 (current): 'Two'" in click_on(page, "tab", 0).obs["tabs"]
    assert click_on(page, "close", 1).obs["tabs"] == f"Tab 0 (current): 'Two' {server.url}/two"


def test_the_bars_work_by_shortcuts(window, server):
    page = window().do("press [ctrl+l]").do("press [End]").do("write [toww]").do("press [Backspace]")
    page.do("press [Backspace]").do("press [ArrowLeft]").do("press [w]").do("press [Enter]")
    assert page.obs["url"] == f"{server.url}/two"
    assert "'One'" in page.do("press [Alt+Left]").obs["tabs"] and "'Two'" in page.do("press [alt+right]").obs["tabs"]
    page.do("press [F6]").do("press [Control+c]").do("press [Control+t]").do("press [cmd+v]").do("press [Enter]")
    assert "Tab 1 (current): 'Two'" in page.obs["tabs"]
    for keys, current in (("Control+Tab", 0), ("Control+Shift+Tab", 1), ("Control+1", 0), ("Control+9", 1)):
        assert f"Tab {current} (current)" in page.do(f"press [{keys}]").obs["tabs"]
    assert page.do("press [Control+w]").obs["tabs"].count("Tab ") == 1


def test_the_address_bar_shows_its_text_keeps_it_from_the_page_and_keeps_to_the_allowlist(window, outside):
    page = window("<input aria-label=Q autofocus>")
    before = page.obs["image"]
    after = click_on(page, "address").do(f"write [{outside.url}]").obs["image"]
    assert not np.array_equal(before[:BARS_HEIGHT], after[:BARS_HEIGHT]) and "value" not in page.find("Q").states
    assert "Refused to open" in page.do("press [Enter]").error
    assert click_on(page, "address").do("press [Escape]").do("write [x]").find("Q").states["value"] == "x"


def test_finding_scrolls_to_the_text(window):
    page = window(f"{TALL}<p style='background: red'>Needle</p>{TALL}", text=None)
    for steps in (["find [needle]"], ["press [Control+f]", "write [needle]", "press [Enter]"]):
        observation = page.reset().env.step(steps)[0]
        assert "is selected" in observation["text"] and (observation["image"][:, 600, 1] < 50).any()
    assert page.do("find [thread]").text == "The page does not have 'thread'."


def test_scrollbars_are_drawn_and_take_clicks_and_drags(window, browse):
    html = f"<body style='margin: 0; background: red'>{TALL}<script>onscroll = () => document.title = scrollY</script>"
    assert browse(html, image="screenshot").obs["image"][400, -5, 1] < 50
    page = window(html)
    assert page.obs["image"][400, -5, 1] > 150

    def position():
        return int(page.obs["tabs"].split("'")[1])

    page.do("click_at [1272] [700]")
    assert 500 < position() < 720
    page.reset().do(f"drag_at [1272] [{BARS_HEIGHT + 60}] [1272] [780]")
    assert position() == 3000 - 720
    page.do(f"drag_at [1272] [{BARS_HEIGHT + 100}] [1272] [{BARS_HEIGHT + 60}]")  # On the track, that is a click.
    assert 500 < 3000 - 720 - position() < 720


def test_a_panes_thumb_is_dragged_where_it_is_drawn(window):
    page = window("""<div style="position: fixed; inset: 0; width: 300px; height: 236px; overflow: auto"
        onscroll="document.title = scrollTop"><div style="height: 944px"></div></div>""")
    page.do(f"drag_at [292] [{BARS_HEIGHT + 40}] [292] [{BARS_HEIGHT + 140}]")
    assert "'472'" in page.obs["tabs"]
    thumb = np.flatnonzero(page.obs["image"][BARS_HEIGHT + 20 : BARS_HEIGHT + 216, 292, 0] < 180) + 20
    assert (thumb.min(), thumb.max()) == pytest.approx((118, 168), abs=3)


def test_zoom_enlarges_a_region_for_one_observation(browse):
    page = browse(
        "<div style='position: fixed; left: 100px; top: 50px; padding: 45px 80px; background: red'>", image="screenshot"
    )
    assert page.do("zoom [100] [50] [160] [90]").obs["image"][9:-9, 9:-9, 1].max() < 99
    assert page.text.startswith("This image is enlarged") and page.do("wait").obs["image"][400, 600].min() > 200
    assert "no screenshot" in browse("").do("zoom [0] [0] [99] [99]").error


def test_write_answers_a_file_chooser_and_a_prompt(browse, tmp_path):
    (tmp_path / "a.txt").write_text("x")
    html = "<input type=file onchange=\"document.title = files[0].name + prompt('Why?', 'old')\">"
    page = browse(html, text=None, image="screenshot", files=[tmp_path / "a.txt"]).do("click_at [30] [18]")
    assert "['a.txt']" in page.text and "write [file name]" in page.text
    assert "Unknown file" in page.do("write [b.txt]").error
    assert "'a.txtnew'" in page.do("write [a.txt]").do("write [new]").do("press [Enter]").obs["tabs"]


@pytest.mark.parametrize("task", ["shop.reorder", "admin.create_coupon", "gitlab.move_card", "forum.post_question"])
def test_a_solution_passes_by_pointer_and_keys_within_the_budget(task):
    with TaskEnv(task, **OPTIONS) as env:
        player = PixelPlayer(env, seed=0)
        assert player.budget == 3 * env.instance.task.max_steps
        assert player.play()["success"] and any(isinstance(each, actions.ClickAt) for each in player.taken)


def test_a_snapshot_keeps_the_bars_and_the_history():
    with TaskEnv("shop.reorder", **OPTIONS) as env:
        start = env.reset(seed=0)[0]["url"]
        typed = env.step(["goto [/cart]", "press [Control+l]", "write [shop.test/orders]"])[0]
        snapshot = env.snapshot()
        env.step("press [Enter]")
        assert np.array_equal(env.restore(snapshot)["image"], typed["image"])
        assert env.step("press [Alt+ArrowLeft]")[0]["url"] == start
