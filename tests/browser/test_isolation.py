"""After a reset nothing of the last episode remains, whether its context was cleared or replaced."""

import itertools

import pytest

from webenv._support import loop

REPORT = """<script>(async () => say(JSON.stringify([
  document.cookie, localStorage.length, sessionStorage.length, window.name, history.length, history.state,
  (await indexedDB.databases()).length, (await caches.keys()).length,
  (await navigator.serviceWorker.getRegistrations()).length, await navigator.clipboard.readText(),
])))()</script>"""
LEAVES = {
    "cookie": "document.cookie = 'a=1'",
    "local storage": "localStorage.a = 1",
    "session storage": "sessionStorage.a = 1",
    "session storage, then another page": "sessionStorage.a = 1; location = '/other'",
    "database": "indexedDB.open('a').onsuccess = () => say('stored')",
    "cache storage": "caches.open('a').then(() => say('stored'))",
    "window name": "window.name = 'a'",
    "history": "history.pushState(1, '', '/b'); history.pushState(2, '', '/')",
    "service worker": "navigator.serviceWorker.register('/worker.js').then(() => say('stored'))",
    "clipboard": "navigator.clipboard.writeText('a')",
    "tab": "window.open('/other')",
    "dialog": "confirm('a')",
    "download": "location = '/download'",
    "on leaving": "onpagehide = () => { document.cookie = 'a=1'; localStorage.a = sessionStorage.a = 1 }",
}


def reported(page):
    for _ in range(20):
        if "StaticText '[" in page.text:
            return page.lines, page.obs["tabs"]
        page.do("hover [{Go}]")
    raise AssertionError(page.text)


@pytest.mark.parametrize("script", LEAVES.values(), ids=LEAVES)
def test_a_reset_forgets(browse, server, script):
    server.pages["/worker.js"] = lambda request: ("", 200, {"Content-Type": "text/javascript"})
    server.add("/other", "other")
    page = browse(f'<button onclick="{script}">Go</button>{REPORT}')
    fresh = reported(page)
    page.do("click [{Go}]")
    while "stored" in script and "'stored'" not in page.text:
        page.do("hover [{Go}]")
    assert reported(page.reset()) == fresh
    assert page.do("go_back").error
    assert "No file" in page.do("goto [http://downloads.test/report-7431.csv]").text


def test_what_a_framed_site_stored_is_forgotten(browse, server):
    server.add("/framed", "<script>say(localStorage.length); localStorage.a = 1</script>")
    page = browse(f"<iframe src='{server.other_origin}/framed'></iframe>")
    page.do("goto [/echo]")
    assert "StaticText '0'" in page.reset().text


def test_cached_pages_and_pictures_are_forgotten(browse, server):
    counter = itertools.count()
    cacheable = {"Cache-Control": "max-age=9999"}
    picture = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"
    server.pages["/count"] = lambda request: (f"{next(counter)}<img src=/picture alt=''>", 200, cacheable)
    server.pages["/picture"] = lambda request: (picture, 200, {"Content-Type": "image/svg+xml", **cacheable})
    page = browse("<a href=/count>Go</a>")
    assert [page.reset().do("click [{Go}]").lines for _ in range(2)] == [["StaticText '0'"], ["StaticText '1'"]]
    assert server.requests.count(("GET", "/picture")) == 2


def test_the_pointer_stays_with_its_page(browse):
    page = browse("""<style>p { display: none } div:hover p { display: block }</style>
        <div><a href=/?next>Go</a> <button>Stay</button><p>Menu</div>""")
    assert "Menu" in page.do("click [{Stay}]").text
    assert "Menu" not in page.reset().do("scroll [down]").text
    assert "Menu" not in page.do("click [{Go}]").do("scroll [down]").text


def test_the_clipboard_is_private(browse):
    html = "<input aria-label=A value=secret><input aria-label=B>"
    one, other = browse(html), browse(html)
    one.do("press [{A}] [Control+a]").do("press [Control+c]")
    for page in (other, one.reset()):
        for keys in ("Control+v", "Shift+Insert"):
            assert "value" not in page.do(f"press [{{B}}] [{keys}]").find("B").states


LATE_POSTS = {
    "beacon on leaving": "onpagehide = () => navigator.sendBeacon('/late')",
    "kept alive on hiding": "document.onvisibilitychange = () => fetch('/late', {method: 'POST', keepalive: true})",
    "frame": "frames[0].onpagehide = () => navigator.sendBeacon('/late')",
}


@pytest.mark.parametrize("script", LATE_POSTS.values(), ids=LATE_POSTS)
def test_a_late_post_never_lands(browse, server, script):
    frame = "<iframe></iframe>" if "frames" in script else ""
    linger = "<button onclick=\"fetch('/delay?ms=300')\">Linger</button>"
    browse(f'<button onclick="{script}">Go</button>{frame}{linger}').do("click [{Go}]").reset().do("click [{Linger}]")
    assert ("POST", "/late") not in server.requests


def test_a_timer_does_not_outlive_its_episode(browse, server):
    page = browse("""<button onclick="setInterval(() => fetch('/late', {method: 'POST'}), 2000)">Go</button>
        <button onclick="fetch('/delay?ms=2200')">Linger</button>""")
    page.do("click [{Go}]").reset()
    server.requests.clear()  # On a busy machine, it may have fired within its episode.
    page.do("click [{Linger}]")
    assert ("POST", "/late") not in server.requests


def test_a_late_answer_sets_no_cookie(browse, server, short_deadlines, monkeypatch):
    server.pages["/slow"] = lambda request: ("", 200, {"Set-Cookie": "late=1"})
    page = browse("""<button onclick="fetch('/slow?ms=2000', {keepalive: true})">Go</button>
        <button onclick="fetch('/delay?ms=1500').then(() => say('jar:' + document.cookie))">Look</button>""")
    short_deadlines()
    page.do("click [{Go}]")
    monkeypatch.undo()
    assert "'jar:'" in page.reset().do("click [{Look}]").text


def test_an_ordinary_episodes_context_is_used_again(browse):
    page = browse("<a href=/echo onclick=\"document.cookie = 'a=1'\">Go</a>")
    context = page.env.host.episode.browser.context
    assert page.do("click [{Go}]").reset().env.host.episode.browser.context is context


def plain_data(value, path="session", seen=None):
    """The values that the browser layer's own objects hold, by path. Of other objects, only the type counts."""
    seen = set() if seen is None else seen
    if value is None or isinstance(value, str | bytes | int | float):
        return {path: value}
    if isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = enumerate(value)
    elif isinstance(value, set | frozenset):
        parts = enumerate(sorted((each for each in value if isinstance(each, str | int | tuple)), key=str))
    elif type(value).__module__.startswith("webenv.browser") and id(value) not in seen:
        seen.add(id(value))
        parts = vars(value).items() if hasattr(value, "__dict__") else ()
    else:
        return {path: type(value).__name__}
    return {at: leaf for name, part in parts for at, leaf in plain_data(part, f"{path}.{name}", seen).items()}


MAY_DIFFER_AFTER_A_RESET = {
    *("resets", "uncollected_documents"),  # They count over the context's whole life.
    *("_chromium", "_displays", "health"),  # All contexts share them.
    *(
        "in_flight",
        "_frame",
        "_pointer_leaving",
        "position",
        "document",
        "ids",
    ),  # Work under way, and times of loading.
}


def test_no_field_carries_an_episode_into_the_next(browse, server, outside):
    """A field that belongs to an episode, and is kept anywhere but in `EpisodeState`, fails this."""
    server.add("/next", "<input aria-label=Text value=secret><input type=file aria-label=File><button>Stay</button>")
    page = browse(f"""<a href=/download>Download</a> <a href={outside.url}/>Outside</a> <a href=/next>Next</a>
        <button onclick="localStorage.a = 1; confirm('Sure?')">Ask</button>""")
    session = page.env.host.episode.browser
    context = session.context

    def fields():
        async def read():
            return plain_data(session)

        found = loop.run(read())
        return {path: found[path] for path in found if MAY_DIFFER_AFTER_A_RESET.isdisjoint(path.split("."))}

    fresh = fields()
    page.do("click [{Download}]").do("click [{Ask}]").do("click [{OK}]").do("click [{Outside}]").do("click [{Next}]")
    page.do("go_back").do("go_forward").do("press [{Text}] [Control+a]").do("press [Control+c]").do("click [{File}]")
    page.meanwhile("alert('No step has collected this.')")
    assert context.state.events.notices and context.state.used_local_storage and session.clipboard == "secret"
    page.reset()
    assert session.context is context
    assert fields() == fresh


def test_a_refused_drag_does_not_bring_back_the_last_episodes_pointer(browse):
    page = browse("""<button disabled>Fixed</button><button>Go</button>
        <script>onwheel = (event) => say(`wheel at ${event.x}, ${event.y}`)</script>""")
    page.do("click_at [300] [200]").reset()
    assert "is disabled" in page.do("drag [{Fixed}] [{Go}]").error
    assert "wheel at 0, 0" in page.do("scroll(0, 10)").text
