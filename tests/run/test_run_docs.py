"""The code in docs/agents.md and docs/running.md runs."""

import inspect
import re
import runpy
import shlex

import pytest

from support.model_server import ModelServer
from support.running import TESTS, results, run
from webenv.cli import main
from webenv_agents.react import ReactAgent

DOCS = TESTS.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_first_agent_opens_a_page(tmp_path):
    (tmp_path / "my.py").write_text(blocks("agents.md", "python")[0])
    assert run(tmp_path / "run", "my.py:Agent", "--agent-arg", "clicks=2", task="support.tiny_tasks:open_book") == 0
    assert results(tmp_path / "run")[0]["success"]


def test_the_second_agent_has_its_tokens_counted(tmp_path):
    (tmp_path / "my.py").write_text(blocks("agents.md", "python")[1])
    with ModelServer("stop []") as server:
        assert run(tmp_path / "run", "my.py:Agent", "--model", "scripted", "--base-url", server.url) == 0
    assert results(tmp_path / "run")[0]["usage"]["output"] == 7


def test_a_run_is_made_and_replayed(tmp_path):
    for command in blocks("running.md", "sh")[0].splitlines():
        assert main(shlex.split(command)[1:]) == 0
    (tmp_path / "replay.py").write_text(blocks("running.md", "python")[0])
    assert runpy.run_path("replay.py")["reward"] == 1


def test_every_flag_and_argument_is_documented(capsys):
    main(["run", "--help"])
    flags = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out)) - {
        "--help",
        "--headless",
        "--screenshots",
        "--reference-steps",
    }
    names = flags | {f"`{name}`" for name in inspect.signature(ReactAgent).parameters}
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("running.md", "agents.md"))
    assert [name for name in sorted(names) if name not in text] == []
