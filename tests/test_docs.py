"""The docs agree with the code."""

import re
import runpy
from dataclasses import fields

import pytest

from support.running import TESTS
from webenv.actions import VERBS
from webenv.options import Options

ROOT = TESTS.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md")])


@pytest.mark.parametrize("page", ["README.md", "docs/environment.md"])
def test_the_first_example_runs(page, tmp_path):
    code = re.search(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "example.py").write_text(code)
    assert runpy.run_path(str(tmp_path / "example.py"))["info"]["end"] == "stopped"


def test_every_action_and_option_is_documented():
    text = (ROOT / "docs/environment.md").read_text("utf-8")
    wanted = [*(verb.help for verb in VERBS), *(f"| `{field.name}` |" for field in fields(Options))]
    assert [each for each in wanted if each not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    paths = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [path for path in paths if not (page.parent / path).exists()] == []
