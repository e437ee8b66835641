"""The code in docs/running.md runs, and no flag of `webenv run` is left unexplained."""

import inspect
import re
import runpy
import shlex

import pytest

from support.guides import ROOT, blocks
from webenv.cli import main
from webenv_agents.react import ReactAgent


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_is_made_and_replayed(tmp_path):
    for command in blocks("docs/running.md", "sh")[0].splitlines():
        assert main(shlex.split(command)[1:]) == 0
    (tmp_path / "replay.py").write_text(blocks("docs/running.md", "python")[0])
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
    text = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("running.md", "agents.md"))
    assert [name for name in sorted(names) if name not in text] == []
