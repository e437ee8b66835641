import threading

import pytest

DONE = "() => say('done')"
CHAINS = {
    "timers in turn": f"setTimeout(() => setTimeout({DONE}, 200), 200)",
    "awaits in turn": """(async () => { await (await fetch('/delay?ms=100')).json();
        await new Promise(resolve => setTimeout(resolve, 100)); await fetch('/delay?ms=101'); say('done') })()""",
    "XHR": f"""x = new XMLHttpRequest(); x.onload = () => setTimeout({DONE}, 100);
        x.open('GET', '/delay?ms=200'); x.send()""",
    "a transition": f"this.ontransitionend = {DONE}; this.style.cssText = 'transition: margin .3s; margin: 9px'",
    "animation frames": "n = 9; (function f() { n-- ? requestAnimationFrame(f) : say('done') })()",
    "an interval that ends": "n = 3; i = setInterval(() => n-- || (clearInterval(i), say('done')), 100)",
    "an added script": "s = document.createElement('script'); s.src = '/late.js?ms=200'; document.head.append(s)",
    "a dynamic import": "import('/late.js?ms=200')",
    "a navigation after a request": "fetch('/delay?ms=200').then(() => location = '/done')",
    "a refresh header tag": "location = '/refreshing'",
    "a form sent to a frame": "document.forms[0].submit()",
    "a worker's reply": f"w = new Worker(window.URL.createObjectURL(new Blob(['onmessage = () => postMessage(1)']))); "
    f"w.onmessage = {DONE}; w.postMessage(1)",
}


@pytest.mark.parametrize("script", CHAINS.values(), ids=CHAINS)
def test_a_step_follows_what_it_set_off(browse, server, script):
    server.pages["/late.js"] = lambda request: ("say('done')", 200, {"Content-Type": "text/javascript"})
    server.add("/done", "done")
    server.add("/refreshing", "<meta http-equiv=refresh content='1;url=/done'>Wait")
    form = "<form action=/done target=f><input type=hidden name=ms value=200></form><iframe name=f></iframe>"
    page = browse(f'<button onclick="{script}">Go</button>{form}').do("click [{Go}]")
    assert "StaticText 'done'" in page.text
    assert page.text.startswith("[1]")


POLLING = {
    "interval": "setInterval(() => fetch('/delay?ms=400'), 50)",
    "timeout": "(function poll() { fetch('/delay?ms=50&t=' + Date.now()).then(() => setTimeout(poll, 50)) })()",
    "XHR": "(function poll() { x = new XMLHttpRequest(); x.onload = poll; x.open('GET', '/delay?ms=50'); x.send() })()",
    "animation frames": "(function draw() { requestAnimationFrame(draw) })()",
}


@pytest.mark.parametrize("script", POLLING.values(), ids=POLLING)
def test_polling_is_ignored_and_an_actions_own_work_is_not(browse, script):
    page = browse(f"""<button onclick="fetch('/delay?ms=300').then({DONE})">Go</button><script>{script}</script>""")
    assert "settled" not in page.text
    page.do("click [{Go}]")
    assert "'done'" in page.text
    assert "settled" not in page.text


def test_a_deadline_is_announced_and_wait_takes_up_the_request(browse, server, short_deadlines, monkeypatch):
    may_answer = threading.Event()
    server.pages["/held"] = lambda request: (str(may_answer.wait(120)),)
    page = browse(f"""<button onclick="fetch('/held').then({DONE})">Go</button>""")
    short_deadlines()
    assert "had not settled by the deadline: a request had no answer" in page.do("click [{Go}]").text
    monkeypatch.undo()
    threading.Timer(3.5, may_answer.set).start()  # Later than `wait` would wait for a mere change.
    assert "'done'" in page.do("wait").text


def test_wait_waits_for_a_long_timer(browse):
    page = browse(f'<button onclick="setTimeout({DONE}, 2500)">Go</button>').do("click [{Go}]")
    assert "'done'" in page.do("wait").text


def test_a_toast_that_came_and_went_is_announced(browse):
    script = "t.textContent = 'Saved'; setTimeout(() => t.textContent = '', 1900)"
    page = browse(f'<button onclick="{script}">Go</button><p id=t role=status>').do("click [{Go}]")
    assert page.text.startswith("Shown for a moment: 'Saved'")


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("for (;;);", "its script was stopped"),
        ("for (;;) alert(1)", "did not respond"),
        ("location = '/delay?ms=300000'", "The server did not answer"),
        ("setInterval(() => { for (;;); })", "its tab was closed"),
    ],
)
def test_a_hang_costs_one_step(browse, server, short_deadlines, monkeypatch, script, error):
    server.add("/fine", "fine")
    page = browse(f'<button onclick="{script}">Go</button>')
    short_deadlines(hangs=True)
    assert error in page.do("click [{Go}]").error
    monkeypatch.undo()
    assert page.do(f"goto [{server.url}/fine]").lines == ["StaticText 'fine'"]
    assert not page.error
