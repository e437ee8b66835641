"""Snapshots far into an episode, which replay only its last pages."""

import os
import tracemalloc

import pytest

from support.desk_site import two_notes
from webenv._support import spool
from webenv._support.asgi import Request, Response
from webenv.browser.proxy import Downloads
from webenv.browser.session import BrowserSession, View
from webenv.env.gym_envs import TaskEnv
from webenv.env.journal import Journal, JournalEntry
from webenv.env.snapshot import HISTORY_ENTRIES
from webenv.outcome import TabState


@pytest.fixture
def browser_steps(monkeypatch):
    """The actions that any browser takes."""
    taken = []
    real = BrowserSession.step

    def step(self, action, reveal=None):
        taken.append(action)
        return real(self, action, reveal)

    monkeypatch.setattr(BrowserSession, "step", step)
    return taken


def test_a_journal_of_40_mb_takes_little_memory_and_gives_every_page_back():
    journal = Journal()
    tracemalloc.start()
    for number in range(400):
        url = f"http://desk.test/{number}"
        page = Response(200, [], os.urandom(100_000))
        view = View((), [TabState(url, "", True)], (), "", document=number)
        requests = [Request("desk.test", b"/")]
        journal = journal.plus(JournalEntry(None, [(url, page)], view, Downloads({}), "", requests=requests))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * spool.MEMORY_BYTES
    assert [entry.url for entry in journal.entries] == [f"http://desk.test/{number}" for number in range(400)]
    assert journal.read(next(journal.backwards())).answers == [(url, page)]


def test_session_storage_comes_back_without_a_replay_of_all_that_filled_it(browser_steps):
    with TaskEnv(two_notes) as env:
        env.reset(seed=0)
        for path in ("counted?1", "counted?2", "long", "counted?3"):
            obs, *_ = env.step(f"goto [/{path}]")
        on_the_page = env.snapshot()
        env.step("goto [/long]")
        elsewhere = env.snapshot()
        browser_steps.clear()
        assert env.restore(on_the_page) == obs
        env.restore(elsewhere)
        assert not browser_steps
        assert "Count 4" in env.step("goto [/counted]")[0]["text"]


def test_going_back_reaches_as_far_after_a_restore_and_replays_no_more_than_it_must(browser_steps):
    pages = 2 * HISTORY_ENTRIES + 10

    def way_back(env):
        return [env.step("go_back")[0] for _ in range(HISTORY_ENTRIES)]

    with TaskEnv(two_notes, max_steps=1000) as env:
        env.reset(seed=0)
        for number in range(pages):
            env.step(f"goto [/counted?{number}]")
        env.step("go_back")
        env.step("reload")
        snapshot = env.snapshot()
        expected = way_back(env)
        assert [bool(obs["error"]) for obs in expected[-3:]] == [False, True, True]
        browser_steps.clear()
        env.restore(snapshot)
        assert len(browser_steps) < 10
        browser_steps.clear()
        assert way_back(env) == expected
        assert len(browser_steps) - HISTORY_ENTRIES < pages
