"""Pages that keep a WebSocket or an event stream open, on a task's own site and on a server elsewhere."""

import asyncio
import socket
import threading

import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, StreamingResponse
from starlette.routing import Route, WebSocketRoute

from support.pages import PRELUDE, Visitor
from webenv import UsageError, registry
from webenv.env.gym_envs import OpenEnv, TaskEnv
from webenv.site import Site
from webenv.task import Task, template

SHOW = "(text) => say(text.replace('data: ', '').trim())"
DECODED = "(await fetch('/words')).body.pipeThrough(new TextDecoderStream())"
ON_CLICK = {
    "an event stream": "s = new EventSource('/words'); s.onmessage = (e) => say(e.data); s.onerror = () => s.close()",
    "for await": f"(async () => {{ for await (const text of {DECODED}) ({SHOW})(text) }})()",
    "pipeTo": f"(async () => {DECODED}.pipeTo(new WritableStream({{write: {SHOW}}})))()",
    "a reader": f"(async () => {{ r = {DECODED}.getReader(); while (t = (await r.read()).value) ({SHOW})(t) }})()",
    "a socket that is open": "socket.send('go')",
    "a request that a stream answers": "fetch('/announce')",
}
PAGE = """<script>
socket = new WebSocket(`ws://${location.host}/socket`);
socket.onmessage = (event) => say(event.data);
new EventSource('/news').addEventListener('news', (event) => say(event.data));
</script>"""


async def words():
    for word in ("one", "two", "three"):
        await asyncio.sleep(0.15)
        yield word


def make_app():
    news = []

    async def home(request):
        buttons = "".join(f'<button onclick="{script}">{name}</button>' for name, script in ON_CLICK.items())
        ticker = "<script>new EventSource('/ticks').onmessage = () => {}</script>"
        return HTMLResponse(PRELUDE + buttons + PAGE + ticker)

    def stream(events):
        return StreamingResponse(events, media_type="text/event-stream")

    async def listen():
        news.append(queue := asyncio.Event())
        yield ": open\n\n"
        await queue.wait()
        async for word in words():
            yield f"event: news\ndata: {word}\n\n"
        await asyncio.Event().wait()

    async def tick():
        while True:
            yield "data: tick\n\n"
            await asyncio.sleep(0.1)

    async def announce(request):
        news[-1].set()
        return HTMLResponse("")

    async def talk(socket):
        await socket.accept()
        await socket.send_text("welcome")
        async for _ in socket.iter_text():
            async for word in words():
                await socket.send_text(word)

    return Starlette(
        routes=[
            Route("/", home),
            Route("/words", lambda request: stream(f"data: {word}\n\n" async for word in words())),
            Route("/news", lambda request: stream(listen())),
            Route("/ticks", lambda request: stream(tick())),
            Route("/announce", announce),
            WebSocketRoute("/socket", talk),
        ]
    )


registry.register_site(Site("streams", ("streams.test",), make_app()))


@template(family="streams", kind="navigate", sites=["streams"])
def watch(world, rng):
    return Task(goal="Watch.", checks=[], start=["http://streams.test/"])


@pytest.fixture(scope="module")
def elsewhere():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(make_app(), log_level="critical", timeout_graceful_shutdown=0))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.mark.parametrize("name", ON_CLICK)
@pytest.mark.parametrize("site", ["a task's", "elsewhere"])
def test_what_a_click_streams_is_awaited_and_a_ticker_is_not(site, name, elsewhere):
    with OpenEnv(elsewhere) if site == "elsewhere" else TaskEnv(watch) as env:
        page = Visitor(env)
        assert page.lines[len(ON_CLICK) :] == ["StaticText 'welcome'"] and page.text.startswith("[1]")
        page.do(f"click [{{{name}}}]")
        assert page.lines[len(ON_CLICK) + 1 :] == [f"StaticText '{word}'" for word in ("one", "two", "three")]
        assert page.text.startswith("[1]")


def test_streams_end_with_their_episode_work_under_a_variation_and_have_no_snapshot():
    with TaskEnv(watch, variation="theme") as env:
        page = Visitor(env).do("click [{a socket that is open}]").reset()
        assert page.lines[len(ON_CLICK) :] == ["StaticText 'welcome'"]
        assert "'three'" in page.do("click [{an event stream}]").text
        with pytest.raises(UsageError, match="WebSocket or an event stream"):
            env.snapshot()
