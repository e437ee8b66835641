"""A suite's hash follows behaviour, and nothing else."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from webenv._support import plugins
from webenv.suites import Suite, load_suite
from webenv.suites.behaviour import behaviour_files

PACKAGES = ("webenv", "webenv_sites", "webenv_tasks", "webenv_evaluators", "webenv_agents")
FOLDERS = {name: Path(__import__(name).__path__[0]) for name in PACKAGES}
TASK = "shop.reorder"
HASHES = """
import json, sys
from webenv.suites import load_suite
for line in sys.stdin:
    print(load_suite(line.strip()).hash, flush=True)
"""
# The first file that fits each pattern, a comment, and something that could change what happens.
EDITS = {
    "webenv_evaluators/*match*.py": ("# Why.", "STRICT = False"),
    "webenv_tasks/shop/[a-z]*.py": ('"""Words."""', "LIMIT = 3"),
    "webenv_sites/shop/views/[a-z]*.py": ("# Why.", "LIMIT = 3"),
    "webenv_sites/shop/templates/*.html": ("{# Why. #}", "<p>Sale</p>"),
    "webenv_sites/kit/static/base.css": ("/* Why. */", "a { display: none }"),
    "webenv_sites/kit/static/*.js": ("// Why.", "alert(1);"),
    "webenv_sites/shop/schema/sales.sql": ("-- Why.", "DELETE FROM coupons;"),
    "webenv_sites/shop/seed/**/*.toml": ("# Why.", "[more]"),
    "webenv_sites/shop/manual/*.md": (None, "Orders cannot be cancelled."),
    "webenv/**/page/*.js": ("/* Why. */", "document.title = '';"),
    "webenv/**/actor.py": ("# Why.", "LIMIT = 3"),
    "webenv/**/assessment.py": ("# Why.", "LIMIT = 3"),
    "webenv/**/topics.toml": ("# Why.", "[more]"),
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A copy of the packages, laid out as a wheel installs them, and a function that gives a suite's hash there."""
    root = tmp_path_factory.mktemp("installed") / "site-packages"
    for name, folder in FOLDERS.items():
        shutil.copytree(folder, root / name)
    (root / "copy-0.dist-info").mkdir()
    (root / "copy-0.dist-info" / "RECORD").write_text("".join(f"{name}/__init__.py,,\n" for name in PACKAGES))
    (root / "copy-0.dist-info" / "METADATA").write_text("Name: copy\nRequires-Dist: webenv-gym\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    variables = os.environ | {"PYTHONPATH": str(root)}
    with subprocess.Popen([sys.executable, "-c", HASHES], cwd=root.parent, env=variables, **pipes) as python:

        def hash_of(suite="smoke"):
            print(suite, file=python.stdin, flush=True)
            return python.stdout.readline().strip()

        hash_of()  # It imports the code now, before any test edits it.
        yield root, hash_of


def hash_after(hash_of, path, addition):
    content = path.read_bytes()
    try:
        path.write_bytes(content + f"\n{addition}\n".encode())
        return hash_of()
    finally:
        path.write_bytes(content)


def test_an_installed_copy_has_the_hash_of_the_checkout(installed):
    _, hash_of = installed
    assert hash_of() == load_suite("smoke").hash


@pytest.mark.parametrize("pattern", EDITS)
def test_an_edit_changes_the_hash_and_a_comment_does_not(installed, pattern):
    root, hash_of = installed
    path, (comment, code) = min(root.glob(pattern)), EDITS[pattern]
    before = hash_of()
    assert hash_after(hash_of, path, code) not in (before, "")
    assert comment is None or hash_after(hash_of, path, comment) == before


def test_line_endings_do_not_change_the_hash(installed):
    root, hash_of = installed
    before = hash_of()
    for pattern in EDITS:
        path = min(root.glob(pattern))
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert hash_of() == before


def test_reports_commands_agents_and_other_sites_are_no_behaviour():
    names = [Path(name) for name, _ in behaviour_files(["wiki.birthday_of_namesake"]).digests()]
    engine = {part for name in names if name.parts[0] == "webenv" for part in name.parts}
    assert engine.isdisjoint({"cli", "report", "results", "leaderboard", "submission", "audit", "run", "api"})
    assert not [name for name in names if name.parts[0] == "webenv_agents" or name.stem == "README"]
    assert not [name for name in names if name.parts[:2] == ("webenv_tasks", "gitlab")]


EPISODE = f"""
import json, sys
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
from webenv.env.gym_envs import TaskEnv
from webenv.solution import Player
with TaskEnv({TASK!r}, image="marks") as env:
    observation, _ = env.reset(seed=0)
    player, over = Player(env.instance.task.solution), False
    env.step("ask [Which one?]")
    while not over:
        observation, reward, over, *_ = env.step(player.act(observation))
modules = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
print(json.dumps([*modules, *(name for name in opened if not name.endswith(".py") and "__pycache__" not in name)]))
"""


def test_every_file_that_an_episode_uses_is_covered():
    """It fails if the engine comes to load something by name, which no import statement shows."""
    used = map(Path, json.loads(subprocess.check_output([sys.executable, "-c", EPISODE])))
    ours = {
        path.relative_to(folder.parent).as_posix()
        for path in used
        for folder in FOLDERS.values()
        if path.is_relative_to(folder) and path.is_file()
    }
    assert len(ours) > 100
    assert ours - dict(behaviour_files([TASK]).digests()).keys() == set()


OWN = {
    "errand.py": """
from webenv.task import Task, template
import own_site, own_words

@template(family="own-ask", kind="answer")
def ask(world, rng):
    return Task(goal=own_words.GOAL, checks=[])
""",
    "own_words.py": "GOAL = 'Ask.'\n",
    "own_site.py": """
from pathlib import Path
from webenv.registry import register_site
from webenv.site import Site
PAGES = Path(__file__).with_name("pages")
register_site(Site("own", ("own.test",), print, manual=Path(__file__).parents[1] / "elsewhere"))
""",
    "pages/home.html": "<p>Home</p>",
    "../elsewhere/help.md": "Help.",
}


@pytest.fixture
def own(tmp_path, monkeypatch):
    """A user's folder with a template and a site in plain files, and a function that gives their suite's hash."""
    for name, text in OWN.items():
        (path := tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    monkeypatch.setattr(plugins, "registered", dict(plugins.registered))
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield tmp_path / "own", lambda: Suite(name="own", version=1, templates=(f"{tmp_path}/own/errand.py:ask",)).hash
    for name in ("own_site", "own_words"):
        sys.modules.pop(name, None)


def test_a_users_own_files_are_covered_but_not_what_only_lies_beside_them(own):
    folder, hash_of = own
    before = hash_of()
    assert [name for name in OWN if hash_after(hash_of, folder / name, "MORE = 1") == before] == []
    for name in ("agent.py", "notes.md", "pages/.home.html.swp", "pages/home.html~"):
        (folder / name).write_text("MORE = 1")
    assert hash_of() == before


def test_an_installed_plugin_is_followed_into_its_helpers_but_not_into_libraries(installed):
    root, _ = installed
    files = {
        "their_tasks/__init__.py": OWN["errand.py"].replace("own_site, own_words", "their_checks, their_library"),
        "their_tasks/goals.txt": "Ask.",
        "their_checks.py": "",
        "their_library.py": "",
        "their_tasks-1.dist-info/entry_points.txt": "[webenv.tasks]\nwiki = their_tasks",
        "their_tasks-1.dist-info/METADATA": "Name: their-tasks",
        "their_checks-1.dist-info/METADATA": "Name: their-checks\nRequires-Dist: webenv-gym>=0.1",
        "their_checks-1.dist-info/RECORD": "their_checks.py,,",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text.replace("own-ask", "wiki-ask"))
    script = "from webenv.suites.behaviour import *; print(*dict(behaviour_files(['wiki.ask']).digests()))"
    variables = os.environ | {"PYTHONPATH": str(root)}
    names = subprocess.check_output([sys.executable, "-c", script], cwd=root.parent, env=variables, text=True).split()
    assert [name for name in names if name.startswith("their")] == sorted(list(files)[:3])
