"""`webenv/Remote-v0` is `webenv/Task-v0`, from a distance."""

import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from support import tiny_tasks
from support.guides import blocks
from support.running import BORROW, TESTS, borrowing
from support.serving import TINY, served
from webenv import EnvError, UsageError
from webenv.api.client import Client
from webenv.api.play import listen, url_of
from webenv.api.server.training_source import TrainingSource
from webenv.env.options import Options


@pytest.fixture(scope="module")
def url():
    with served(TrainingSource([BORROW, f"{TINY}:is_in"], None, 0, Options())) as client:
        yield client.url


def test_it_passes_gymnasiums_check(url):
    with warnings.catch_warnings(action="error"), gym.make("webenv/Remote-v0", url=url) as env:
        check_env(env.unwrapped)


def test_every_call_gives_what_the_local_env_gives(url):
    options = {"image": "marks", "viewport": "400x300", "max_steps": 7, "partial_credit": True}
    with (
        gym.make("webenv/Remote-v0", url=url, task="tiny.borrow", **options) as remote,
        gym.make("webenv/Task-v0", task=BORROW, **options) as local,
    ):
        assert remote.observation_space == local.observation_space
        seen = local.reset(seed=3)
        assert data_equivalence(remote.reset(seed=3), seen, exact=True)
        for action in ["é中😀", None, "type [1] [\ud800]", "x" * 9_000_000, "next", "next", "wait", "wait"]:
            action = borrowing(seen[0]["goal"] + seen[0]["text"]) if action == "next" else action
            seen = local.step(action)
            assert data_equivalence(remote.step(action), seen, exact=True)
        assert seen[4]["end"] == "out_of_steps" and seen[4]["verdict"]["success"]


def test_a_list_of_tasks_is_drawn_from_as_the_local_env_does(url):
    with (
        gym.make("webenv/Remote-v0", url=url, task=["tiny.borrow", "tiny.is_in"]) as remote,
        gym.make("webenv/Task-v0", task=[tiny_tasks.borrow, tiny_tasks.is_in]) as local,
    ):
        for seed in (5, None, None):
            assert remote.reset(seed=seed) == local.reset(seed=seed)


def test_what_the_server_chose_is_told_only_at_the_end(url):
    with gym.make("webenv/Remote-v0", url=url) as env:
        assert (env.reset(seed=1)[1], env.step("wait")[4]) == ({"steps_left": 30}, {"steps_left": 29})
        assert env.step("stop []")[4].keys() == {"task", "seed", "end", "verdict", "steps_left"}


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"task": []}, "is empty"),
        ({"task": f"{TINY}:add_note"}, "loads no module or file"),
        ({"suite": str(TESTS.parent / "tasks/webenv_tasks/suites/smoke.json")}, "Unknown suite"),
        ({"world_seed": 1}, "belong to the server"),
    ],
)
def test_a_client_gets_only_what_is_installed_or_served(url, asked, said):
    with pytest.raises(UsageError, match=said):
        gym.make("webenv/Remote-v0", url=url, **asked).reset()


def test_no_server_is_an_env_error():
    with listen(0) as listener:
        gone = url_of(listener)
    with pytest.raises(EnvError, match="Cannot reach the episode API"):
        gym.make("webenv/Remote-v0", url=gone).reset()


def test_the_first_example_of_the_docs_runs(url, monkeypatch):
    monkeypatch.setenv("WEBENV_URL", url)
    code = blocks("docs/remote.md", "python")[0]
    exec(code.replace("shop.reorder", "tiny.borrow"), names := {})
    assert names["info"]["end"] == "stopped"


@pytest.mark.parametrize("options", [{"text": "diff"}, {"text": None, "image": "window"}], ids=str)
def test_batches_give_what_the_local_env_gives(url, options):
    with (
        gym.make("webenv/Remote-v0", url=url, task="tiny.borrow", **options) as remote,
        gym.make("webenv/Task-v0", task=tiny_tasks.borrow, **options) as local,
    ):
        assert data_equivalence(remote.reset(seed=1), local.reset(seed=1))
        for batch in (["press [Tab]", "write [Ash]"], ["wait", None, "wait"], ["wait"] * 51, [], ["reload", "stop []"]):
            assert data_equivalence(remote.step(batch), local.step(batch)), batch


def test_a_batch_that_is_sent_again_is_not_taken_again_and_a_look_gives_the_whole_tree(url):
    client = Client(url)
    first = client.create(task="tiny.borrow", seed=1, options={"text": "diff"})
    taken = client.step(first, ["wait", "wait"])
    assert (taken.steps, taken.steps_left) == (2, first.steps_left - 2) and client.step(
        first, ["wait", "wait"]
    ) == taken
    assert taken.observation.text.startswith("(Nothing") and client.look(taken).observation == first.observation
    assert client.finish(taken).steps == 3
