"""The env works from anywhere, survives a crash of Chromium, and leaves no process behind."""

import asyncio
import gc
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from webenv import EnvError
from webenv._support import loop
from webenv.browser import deadlines

PAGE = "<button onclick=\"say('hit')\">Go</button>"
PROLOGUE = """
import multiprocessing, os, sys, gymnasium, psutil, webenv

def make():
    return gymnasium.make("webenv/Open-v0", start_url={url!r})

def works(env=None):
    own = env or make()
    own.reset()
    hit = "hit" in own.step("click [2]")[0]["text"]
    if not env:
        own.close()
    return hit

def running():
    return [each for each in psutil.Process().children(recursive=True) if each.status() != "zombie"]
"""


@pytest.fixture
def program(server, tmp_path):
    """Starts a Python program that has the functions of `PROLOGUE`."""
    server.add("/", PAGE)
    started = []

    def start(body):
        main = "if __name__ == '__main__':\n" + textwrap.indent(textwrap.dedent(body), "    ")
        (tmp_path / "program.py").write_text(PROLOGUE.format(url=server.url) + main)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, "-u", tmp_path / "program.py"], text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def survivors(processes):
    _, alive = psutil.wait_procs(processes, timeout=60)
    return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_it_works_inside_a_running_loop(browse):
    async def main():
        return browse(PAGE).do("click [{Go}]").text

    assert "'hit'" in asyncio.run(main())


def test_envs_step_from_several_threads_at_once(browse, server, monkeypatch):
    monkeypatch.setattr(deadlines, "STEP_SECONDS", 90)
    everyone = threading.Barrier(4, timeout=60)
    server.pages["/meet"] = lambda request: (str(everyone.wait()),)
    pages = [browse("<a href=/meet>Go</a>") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        lines = sorted(pool.map(lambda page: page.do("click [{Go}]").lines, pages))
    assert lines == [[f"StaticText '{number}'"] for number in range(4)]


def test_it_works_in_a_jupyter_kernel(server):
    server.add("/", PAGE)
    kernel, client = start_new_kernel(startup_timeout=120)
    try:
        reply = client.execute(
            PROLOGUE.format(url=server.url), user_expressions={"x": "works()"}, reply=True, timeout=120
        )
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert reply["content"]["user_expressions"]["x"]["data"]["text/plain"] == "True"


def test_children_that_are_forked_or_spawned_get_their_own_browser(program):
    output, errors = program("""
        env = make()
        print(works(env))
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(pool.apply(works))
        if os.fork() == 0:
            print(works(env))
            sys.exit()
        os.wait()
        print("hit" in env.step("click [2]")[0]["text"])
    """).communicate()
    assert (output.split(), errors) == (["True"] * 5, "")


def test_making_starts_nothing_and_closing_ends_everything(program):
    output, errors = program("""
        env = make()
        print(len(running()), works(env))
        started = running()
        env.close()
        env.close()
        print(len(started) > 1, [each for each in started if each.is_running() and each.status() != "zombie"])
    """).communicate()
    assert (output.split(), errors) == (["0", "True", "True", "[]"], "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_no_process_outlives_its_owner(program, server, number):
    waiting = threading.Event()
    server.pages["/stall"] = lambda request: (waiting.set(), server.stopping.wait(), "")[2:]
    owner = program("env = make(); works(env); env.step('goto [/stall]')")
    assert waiting.wait(120)
    descendants = psutil.Process(owner.pid).children(recursive=True)
    owner.send_signal(number)
    owner.wait(60)
    assert len(descendants) > 1
    assert survivors(descendants) == []


@pytest.mark.parametrize("victim", ["--remote-debugging-pipe", "--type=renderer", "run-driver"])
def test_a_crash_is_an_environment_error_and_the_next_reset_works(program, victim):
    output, errors = program(f"""
        envs = [make(), make()]
        for env in envs:
            works(env)
        for process in [each for each in running() if {victim!r} in " ".join(each.cmdline())]:
            process.kill()
        for env in envs:
            try:
                env.step("click [2]")
            except webenv.EnvError:
                print("raised", works(env))
    """).communicate()
    assert output.split() == ["raised", "True"] * 2, errors


def test_work_that_a_closed_context_never_began_leaves_no_warning(browse, recwarn):
    page = browse(PAGE)
    context = page.env.host.episode.browser.context

    async def close_at_once():
        context._run_in_background(context.ping)
        await context.close()

    loop.run(close_at_once())
    with pytest.raises(EnvError, match="was closed"):
        page.env.screenshot()
    page.env.close()
    gc.collect()
    assert [each.message for each in recwarn if "never awaited" in str(each.message)] == []


def test_a_missing_browser_says_what_to_do(program):
    _, errors = program("os.environ['WEBENV_BROWSER'] = '/nowhere'; works()").communicate()
    assert "EnvError: WEBENV_BROWSER is '/nowhere'" in errors
