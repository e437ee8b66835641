"""The blocks of docs/clova.md, as far as they go without a visual model."""

import re
import shlex

from support.guides import ROOT, blocks
from support.tutoring import Tutor, program
from webenv.cli import main
from webenv_agents.clova.settings import ABLATIONS, ClovaOptions
from webenv_agents.clova.tools import TOOLS
from webenv_agents.model import ModelOptions

PAGE = "docs/clova.md"


def test_its_commands_run(photo, monkeypatch, capsys):
    monkeypatch.chdir(photo.parent)
    (photo.parent / "problems.jsonl").write_text(blocks(PAGE, "json")[0])
    commands = re.sub(r"--suite \w+( --seeds \S+)?", "--task support.tiny_tasks:borrow", "".join(blocks(PAGE, "sh")))
    with Tutor(program("return 'yes'")).serving() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert [main(shlex.split(command)[1:]) for command in commands.splitlines()] == [0] * 5
    assert "1 of 1 right" in capsys.readouterr().out


def test_every_tool_argument_and_ablation_is_documented():
    names = {*TOOLS, *ABLATIONS, *ClovaOptions.__optional_keys__ - ModelOptions.__optional_keys__}
    assert [name for name in names if f"`{name}`" not in (ROOT / PAGE).read_text("utf-8")] == []
