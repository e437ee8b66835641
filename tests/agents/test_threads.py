"""A run plays several episodes at once in one process, each agent on a thread of its own."""

import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.model_server import ModelServer, fails
from webenv_agents import run_program, run_tool
from webenv_agents.model import Model
from webenv_agents.model.endpoint import Endpoint, connect
from webenv_agents.pal.agent import PalAgent
from webenv_agents.retrieval import open_library
from webenv_agents.sharing import once

THREADS = 4
DEADLINE = 120


def together(work):
    start = threading.Barrier(THREADS, timeout=DEADLINE)

    def started(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(started, range(THREADS)))


def test_what_is_shared_is_made_once_though_all_ask_while_it_is_being_made():
    asking, made = threading.Semaphore(0), []

    @once
    def make():
        made.append(object())
        if len(made) == 1:
            assert all(asking.acquire(timeout=DEADLINE) for _ in range(THREADS))
        return made[-1]

    assert together(lambda _: asking.release() or make()) == made * THREADS


@pytest.mark.parametrize("retriever", ["bm25", "dense"])
def test_threads_share_one_library(tmp_path, retriever):
    words = ["apples", "trains", "violins", "glaciers"]
    for word in words:
        (tmp_path / f"{word}.md").write_text(f"All about {word}.")

    def search(number):
        library = open_library(str(tmp_path), retriever)
        return library, library.search(words[number], 1)[0].page

    libraries, pages = zip(*together(search), strict=True)
    assert (len(set(libraries)), list(pages)) == (1, words)


@pytest.mark.parametrize("refused", ["temperature", "stop"])
def test_a_refusal_that_another_thread_has_learnt_meanwhile_is_no_failure(refused):
    all_sent = threading.Barrier(THREADS, timeout=DEADLINE)

    def reply(heard):
        if refused not in heard.body:
            return heard.user
        all_sent.wait()
        return fails(400, f"Unsupported parameter: '{refused}'")

    def ask(number):
        model = Model(f"refuses {refused}", server.url, temperature=0)
        text = model.complete([{"role": "user", "content": str(number)}], stop=["."]).text
        return connect(Endpoint.find(server.url)), text

    with ModelServer(reply) as server:
        clients, texts = zip(*together(ask), strict=True)
    assert (len(set(clients)), texts) == (1, ("0", "1", "2", "3"))


def test_programs_and_tools_leave_the_filters_of_warnings_as_they_were():
    def work(number):
        source = f"def solution():\n    return len('\\d') * {number}"
        return run_program(source), run_tool("Calculator", f"2 x {number}"), run_tool("Date calculator", "May 1, 2020")

    work(0)  # Imports may add filters of their own.
    before = list(warnings.filters)
    assert together(work) == [(2 * number, str(2 * number), "2020-05-01 (Friday)") for number in range(THREADS)]
    assert warnings.filters == before


def test_paused_programs_stay_apart_and_outlive_the_threads_that_started_them():
    program = "```python\ndef solve():\n    mine = goal_text()\n    goto('/next')\n    return mine\n```"

    def step(number):
        page = {"goal": f"goal {number}", "url": "http://tiny.test/", "tabs": "", "text": "", "error": ""}
        return agents[number].act(page)

    with ModelServer(program) as server:
        agents = together(lambda _: PalAgent(model="scripted", base_url=server.url))
        assert together(step) == ["goto [http://tiny.test/next]"] * THREADS
        assert together(step) == [f"stop [goal {number}]" for number in range(THREADS)]
