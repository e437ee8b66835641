"""Frames that are drawn on demand show a page nothing else, and hold up no other episode."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from webenv import EnvError
from webenv.browser import display

RED = "<body style='background: red'>"
ANIMATED = "<p id=a><script>(function f() { a.style.width = Math.random() + 'px'; requestAnimationFrame(f) })()"


def is_red(visitor):
    red, green, blue = visitor.obs["image"][-1, -1]
    return red > 240 and green < 15 and blue < 15


@pytest.mark.parametrize(
    "html",
    [
        "<input autofocus onfocus=\"say('done')\">",
        "<script>requestAnimationFrame(() => requestAnimationFrame(() => say('done')))</script>",
        "<p>.</p><script>new IntersectionObserver(() => say('done')).observe($('p'))</script>",
        "<style>@keyframes in { from { top: 9px } }</style><p style='animation: in .1s' onanimationend=say('done')>.",
        "<style>@keyframes in { from { opacity: 0 } }</style><p style='animation: in .1s'>done",
        "<script>requestIdleCallback((idle) => idle.timeRemaining() >= 0 && say('done'))</script>",
    ],
)
def test_what_needs_a_frame_happens_on_loading(browse, either_display, html):
    assert "done" in browse(html).text


def test_screenshots_of_many_contexts_at_once(browse):
    visitors = [browse(f"{RED}{ANIMATED}</script>", image="screenshot") for _ in range(3)]

    def stays_red(visitor):
        return all(is_red(visitor.do("scroll [down]")) for _ in range(8))

    with ThreadPoolExecutor(len(visitors)) as threads:
        assert all(threads.map(stays_red, visitors))


def test_a_page_that_blocks_in_a_frame_holds_up_no_other(browse):
    blocked = browse(f"{RED}<button onclick='requestAnimationFrame(() => confirm(1))'>Go</button>", image="screenshot")
    assert "button 'OK'" in blocked.do("click [{Go}]").text
    assert is_red(browse(RED, image="screenshot"))
    assert is_red(blocked.do("click [{OK}]"))


@pytest.mark.parametrize("action", ["click [{Open}]", "press [{Here}] [Control+Enter]"])
def test_a_tab_that_a_page_opens_is_drawn(browse, server, action):
    server.add("/red", RED)
    visitor = browse("<a href=/red target=_blank>Open</a> <a href=/red>Here</a>", image="screenshot").do(action)
    assert is_red(visitor) and visitor.obs["tabs"].count("Tab ") == 2
    assert not is_red(visitor.do("tab_focus [0]"))


def test_no_screenshot_is_asked_of_a_surface_that_was_never_drawn(browse, server, monkeypatch, deterministic):
    """Chromium may never end such a frame, and every context would wait for it."""
    asked = []
    begin_frame = display._begin_frame

    async def noting(tab, options):
        asked.extend([] if "noDisplayUpdates" in options else ["screenshot" if options else "draw"])
        return await begin_frame(tab, options)

    monkeypatch.setattr(display, "_begin_frame", noting)
    server.add("/red", RED)
    page = browse("<form action=/red><button>Go</button></form>", image="screenshot")
    for action in ("press [{Go}] [Shift+Enter]", "goto [/red?again]"):
        asked.clear()
        assert is_red(page.do(action)) and asked[:2] == ["draw", "screenshot"]


def test_a_frame_that_chromium_loses_faults_only_its_own_episode(browse, monkeypatch, deterministic):
    unlucky, neighbour = (browse(RED, image="screenshot") for _ in range(2))
    context = unlucky.env.host.episode.browser.context
    begin_frame = display._begin_frame

    async def losing(tab, options):
        while tab is context.active.session and not context.active.page.is_closed():
            await asyncio.sleep(display.FRAME_SECONDS)
        return await begin_frame(tab, options)

    monkeypatch.setattr(display, "_begin_frame", losing)
    monkeypatch.setattr(display, "_STUCK_SECONDS", 2.0)
    with pytest.raises(EnvError, match="never finished a frame"):
        unlucky.do("wait")
    assert is_red(neighbour.do("wait")) and is_red(unlucky.reset())
