"""`webenv episode`, against a server in this process."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from support.running import BORROW, borrowing, child_environment
from support.serving import served, served_run
from webenv import registry
from webenv.api.connection import Connection
from webenv.api.server.training_source import TrainingSource
from webenv.cli import main
from webenv.env.options import Options
from webenv.errors import EnvError
from webenv.run import RunFolder


@pytest.fixture
def client():
    with served(TrainingSource([BORROW], None, 0, Options(max_steps=20))) as client:
        yield client


@pytest.fixture
def episode(capsys, tmp_path, monkeypatch):
    """Runs a command, checks its status, and returns what it printed."""
    monkeypatch.setattr("webenv.api.slot.cache_folder", lambda name: made(tmp_path / name))

    def run(command, *arguments, status=0):
        exited = main(["episode", command, *arguments])
        printed = "".join(capsys.readouterr())
        assert exited == status, printed
        return printed

    return run


def made(folder):
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def lose_next_reply(monkeypatch, call):
    real = getattr(Connection, call)

    def lose(*arguments):
        monkeypatch.setattr(Connection, call, real)
        real(*arguments)
        raise EnvError("The reply was lost.")

    monkeypatch.setattr(Connection, call, lose)


def test_a_run_is_played_to_its_end(episode, tmp_path):
    with served_run(tmp_path / "run") as client:
        assert "Name no task" in episode("new", "--url", client.url, "--seed", "1", status=2)
        assert "has no episode" in episode("look", status=2)
        page = episode("new")
        goal = page.partition("\n")[0]
        assert goal.startswith("Goal: ")
        while "The episode is over." not in page:
            page = episode("step", borrowing(goal + page.removeprefix(goal)))
            assert goal not in page
        assert "Reward: 1.0" in page
        assert page.endswith("No episode is left.\n")
        assert episode("new", status=1).startswith("No episode is left.")
    assert [result.success for result in RunFolder(tmp_path / "run").results().values()] == [True]


def test_batches_errors_looks_and_screenshots(episode, client):
    options = ["--option", "image=screenshot", "--option", "viewport=400x300", "--option", "text=diff"]
    first = episode("new", "--url", client.url, "--task", registry.template(BORROW).id, "--seed", "3", *options)
    page = episode("step", "scroll [down]", "click [999]", "scroll [down]")
    assert "Error: The batch stopped at action 2 of 3" in page
    assert "Steps left: 18" in page
    assert "RootWebArea" not in page
    screenshot = Path(page.partition("Screenshot: ")[2].partition("\n")[0])
    assert Image.open(screenshot).size == (400, 300)
    assert list(screenshot.parent.glob("*.png")) == [screenshot]
    assert episode("look").endswith(first.rpartition("\n\n")[2])
    assert "Goal:" not in episode("look")
    assert episode("look", "--goal").partition("\n")[0] == first.partition("\n")[0]


def test_an_open_episode_is_dropped_only_by_force(episode, client):
    episode("new", "--url", client.url)
    assert "has an open episode" in episode("new", status=2)
    episode("new", "--url", client.url, "--slot", "other")
    assert "Steps left: 19" in episode("step", "scroll [down]", "--slot", "other")
    assert "Steps left: 18" in episode("step", "--slot=other", "reload")
    assert "Steps left: 20" in episode("look")
    assert "was stopped" in episode("new", "--force")
    assert client.status().open == 2


def test_a_lost_reply_neither_repeats_nor_loses_a_step(episode, client, monkeypatch):
    lose_next_reply(monkeypatch, "create")
    episode("new", "--url", client.url, status=1)
    episode("new", "--url", client.url)
    assert client.status().open == 1
    lose_next_reply(monkeypatch, "step")
    episode("step", "scroll [down]", "scroll [down]", status=1)
    assert "Steps left: 18" in episode("step", "scroll [down]", "scroll [down]")
    assert "Steps left: 16" in episode("step", "scroll [down]", "scroll [down]")
    lose_next_reply(monkeypatch, "step")
    episode("step", "scroll [down]", status=1)
    unseen = episode("step", "reload", status=1)
    assert "were not taken" in unseen
    assert "Steps left: 15" in unseen
    assert "Steps left: 14" in episode("step", "reload")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["look", "--slot", "../up"], "A slot's name"),
        (["step", "scroll [down]"], "has no episode"),
        (["step"], "Missing argument"),
        (["step", "reload", "--slto", "a"], "Nearest: --slot"),
        (["new", "--option", "diff"], "NAME=VALUE"),
        (["new", "--option", "txet=diff"], "Nearest: text"),
        (["setp"], "Unknown command 'setp'. Nearest: step"),
    ],
)
def test_bad_input_is_named(episode, arguments, said):
    assert said in episode(*arguments, status=2)


def test_commands_take_turns_and_import_nothing_heavy(client, tmp_path):
    heavy = "{'gymnasium', 'numpy', 'pydantic', 'typer', 'PIL', 'playwright', 'rich'} & set(sys.modules)"
    code = f"import sys, webenv.cli; webenv.cli.main(); print({heavy})"

    def start(*arguments):
        command = [sys.executable, "-c", code, "episode", *arguments, "--url", client.url]
        variables = child_environment() | {"WEBENV_CACHE": str(tmp_path)}
        return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)

    start("new").communicate()
    together = [start("step", "scroll [down]"), start("step", "scroll [down]")]
    assert all(process.communicate()[0].endswith("set()\n") for process in together)
    page = start("look", "--goal").communicate()[0]
    assert "Steps left: 18" in page and page.endswith("set()\n")


@pytest.mark.parametrize("imports", ["webenv, gymnasium", "gymnasium, webenv"])
def test_the_envs_are_registered_in_either_order_of_imports(imports):
    looking = "import importlib.util, importlib.resources; importlib.util.find_spec('gymnasium')"
    first, second = imports.split(", ")
    using = "gymnasium.spec('webenv/Task-v0'); assert (importlib.resources.files(gymnasium) / 'core.py').is_file()"
    subprocess.run(
        [sys.executable, "-W", "error", "-c", f"import {first}; {looking}; import {second}; {using}"], check=True
    )
