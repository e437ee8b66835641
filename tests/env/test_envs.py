"""The public interface, as Gymnasium and its users see it."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import webenv
from support import tiny_site
from support.playing import errand_at, play
from support.running import child_environment
from support.tiny_tasks import borrow
from webenv import registry
from webenv._support import plugins
from webenv.env.gym_envs import TaskEnv
from webenv.solution import Page

ORDER = "shop.reorder"


def act(env, obs, role, name):
    page = Page()
    page.show(obs)
    return env.step(str(page.click(role, name)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("id", ["webenv/Task-v0", "webenv/Open-v0"])
@pytest.mark.parametrize("options", [{}, {"image": "screenshot"}])
def test_gymnasiums_checker_passes(id, options):
    with gym.make(id, **options) as env:
        check_env(env.unwrapped)


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes_on_a_site(server):
    server.add("/", "<h1>Grüße 😀</h1><button>Go</button>")
    with gym.make("webenv/Open-v0", start_url=server.url, goal="Look") as env:
        check_env(env.unwrapped)


def test_the_reward_comes_once_at_the_end():
    with gym.make("webenv/Task-v0", task=ORDER) as env:
        obs, info = env.reset(seed=7)
        assert set(obs) == {"goal", "url", "tabs", "text", "error"}
        budget = env.unwrapped.instance.task.max_steps
        assert info == {"task": ORDER, "seed": 7, "steps_left": budget}
        *earlier, (_, reward, terminated, truncated, last) = play(env.unwrapped, obs)
        late = env.step("goto [http://shop.test/]")
    assert all(step[1:] == (0, False, False, info | {"steps_left": budget - 1 - n}) for n, step in enumerate(earlier))
    assert (reward, terminated, truncated, last["end"]) == (1, True, False, "stopped")
    assert last["verdict"]["success"] and last["verdict"]["checks"] and last["verdict"]["unclaimed"] == []
    assert json.loads(json.dumps(last)) == last
    assert "over" in late[0]["error"] and late[1] == 0 and late[4] == last


def test_running_out_of_steps_truncates_and_is_graded():
    with TaskEnv(borrow, max_steps=2) as env:
        *_, (_, reward, terminated, truncated, info) = play(env, env.reset(seed=0)[0])
    assert (reward, terminated, truncated, info["end"]) == (1, False, True, "out_of_steps")


@pytest.mark.parametrize("action", ["", "dance", "click [99999]", None, 5, "click [" * 30_000], ids=range(6))
def test_a_bad_action_costs_a_step(action):
    with TaskEnv(borrow, max_steps=2) as env:
        first, _ = env.reset(seed=0)
        obs, reward, terminated, truncated, _ = env.step(action)
        assert obs["error"] and obs["text"] == first["text"]
        assert (reward, terminated, truncated) == (0, False, False)
        assert env.step(action)[3]


EPISODES = """
import json, sys
from support.playing import errand_at, play
from webenv.env.gym_envs import TaskEnv

with TaskEnv(sys.argv[1]) as env:
    for seed in map(int, sys.argv[2:]):
        first, _ = env.reset(seed=seed)
        episode = [first, *play(env, first)]
print(json.dumps(episode))
"""


def test_two_processes_see_the_same_whatever_their_past_and_place():
    def episode(*seeds, **variables):
        command = [sys.executable, "-c", EPISODES, ORDER, *seeds]
        return json.loads(subprocess.check_output(command, env=child_environment() | variables))

    first = episode("3", PYTHONHASHSEED="1", TZ="Asia/Tokyo")
    assert first == episode("4", "3", PYTHONHASHSEED="2", TZ="America/Lima")
    assert first[-1][1] == 1


def test_of_eight_simultaneous_episodes_only_the_one_that_acts_scores():
    with ExitStack() as stack, ThreadPoolExecutor(8) as threads:
        envs = [stack.enter_context(TaskEnv(ORDER)) for _ in range(8)]
        observations = list(threads.map(lambda env: env.reset(seed=0)[0], envs))
        *_, acted = play(envs[0], observations[0])
        idle = list(threads.map(lambda env: env.step("stop []"), envs[1:]))
    assert [step[1] for step in (acted, *idle)] == [1, 0, 0, 0, 0, 0, 0, 0]
    assert all(step[4]["verdict"]["unclaimed"] == [] for step in idle)


def test_signing_out_does_not_reach_the_next_episode():
    with TaskEnv(ORDER) as env:
        env.reset(seed=0)
        account = env.step("goto [http://shop.test/account]")[0]
        act(env, account, "button", "Sign out")
        assert "/login" in env.step("goto [http://shop.test/account]")[0]["url"]
        env.reset(seed=0)
        assert env.step("goto [http://shop.test/account]")[0] == account


def test_a_site_that_crashes_is_an_environment_error_and_the_next_reset_works(monkeypatch):
    async def fragile(scope, receive, send):
        if scope["path"] == "/crash":
            raise KeyError("oops")
        await tiny_site.APP(scope, receive, send)

    monkeypatch.setattr(plugins, "registered", dict(plugins.registered))  # Or later tests would serve it too.
    site = registry.register_site(replace(tiny_site.SITE, name="fragile", app=fragile))
    with TaskEnv(replace(borrow, sites=(site.name,))) as env:
        env.reset(seed=0)
        with pytest.raises(webenv.EnvError, match="oops"):
            env.step("goto [/crash]")
        *_, last = play(env, env.reset(seed=0)[0])
    assert last[1] == 1


def test_a_reset_can_pick_another_task_and_a_pickle_makes_a_new_env():
    with TaskEnv([ORDER, "shop.subscribe"]) as env, pickle.loads(pickle.dumps(env)) as copy:
        assert copy.reset(seed=5) == env.reset(seed=5)
        _, info = env.reset(seed=1, options={"task": "shop.move_house"})
        assert info == {"task": "shop.move_house", "seed": 1, "steps_left": 35}


def test_importing_webenv_only_registers_the_ids():
    script = "import sys, webenv; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"playwright", "openai", "apsw", "webenv_sites", "webenv_tasks"} & set(modules)


def test_a_tab_is_graded_with_the_status_of_the_page_that_it_shows():
    missing = "http://wiki.test/wiki/No_such_article"

    def status_after(action):
        env.step(action)
        return env.outcome("").tabs[0].status

    with TaskEnv(errand_at("http://wiki.test/")) as env:
        env.reset(seed=0)
        actions = [f"goto [{missing}]", f"goto [{missing}#top]", "goto [http://wiki.test/]", "go_back"]
        assert [status_after(action) for action in actions] == [404, 404, 200, 404]
