"""Files and branches."""

import re
import tomllib
from functools import partial
from random import Random

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Goal, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Impossible, Inserted, Number, SameText, Satisfies
from webenv_tasks.gitea import steps
from webenv_tasks.gitea.checks import Committed
from webenv_tasks.gitea.records import MAIN, TAGS, repositories, workplace
from webenv_tasks.kit import draw, draw_several, is_impossible

NOTES = (
    ("docs/support.txt", "Ask the support team before you call a harbour"),
    ("docs/releases.txt", "We release on the first Tuesday of the month"),
    ("MAINTAINERS", "Write to the owners of the organisation"),
    ("config/region.txt", "north coast"),
    ("docs/backups.txt", "Backups are kept for ninety days"),
    ("NOTICE", "Made by Tidewater Systems"),
)
NEW_FILE = (
    'Add the file "{file}" to {path} with the one line "{line}", in a single commit straight to main.',
    'In {path}, commit a new file "{file}" with "{line}" as its only line. Make it one commit, directly on main.',
    'With a single commit directly to main of {path}, create "{file}" holding just the line "{line}".',
)


@template(family="gitea-files", kind="mutate", tags=TAGS)
def create_file(world: World, rng: Random) -> Task:
    """Commit a new file."""
    repository, user = workplace(world, rng)
    file, line = rng.choice(NOTES)

    def solve(page: Page, name: str = file) -> Steps:
        yield from steps.open_repository(page, repository)
        yield page.click("menu", "Add File")
        yield page.click("menuitem", "New File")
        yield page.fill("Name your file…", name)
        yield page.fill("Editor content", line)
        yield page.click("button", "Commit Changes")

    return Task(
        goal=draw_goal(rng, NEW_FILE, path=repository.path, file=file, line=line),
        user=user.name,
        checks=[Committed(repository, {file: SameText(line)}, demands=[file])],
        solution=solve,
        decoy=partial(solve, name=f"old/{file}"),
    )


DELETING = (
    "Delete the file {file} from {path}, in a single commit straight to main.",
    "In {path}, {file} is no longer needed. Remove it with one commit, directly on main.",
    "With a single commit directly to main, take the file {file} out of {path}.",
)


@template(family="gitea-files", kind="mutate", tags=TAGS)
def delete_file(world: World, rng: Random) -> Task:
    """Delete a file."""
    repository, user = workplace(world, rng)
    files, wording = repository.files(repository.head(MAIN)), rng.choice(DELETING)
    file, other = draw_several(rng, (name for name in files if "/" in name), 2)

    def solve(page: Page, name: str = file) -> Steps:
        yield from steps.open_repository(page, repository)
        yield from steps.open_path(page, name)
        yield page.click("link", "Delete File")
        yield page.click("button", "Commit Changes")

    def look_in_vain(page: Page) -> Steps:
        yield from steps.open_repository(page, repository)
        yield from steps.open_path(page, "scripts")
        yield page.give_up(evidence=[name.removeprefix("scripts/") for name in files if name.startswith("scripts/")])

    if is_impossible(rng):
        elsewhere = (name for each in repositories(world) for name in each.files(each.head(MAIN)) if name not in files)
        missing = draw(rng, (name for name in elsewhere if name.startswith("scripts/")))
        goal = Goal(DELETING, wording, {"path": repository.path, "file": missing})
        return Task(goal=goal, user=user.name, checks=[Impossible()], solution=look_in_vain)
    return Task(
        goal=Goal(DELETING, wording, {"path": repository.path, "file": file}),
        user=user.name,
        checks=[Committed(repository, {file: Satisfies("gone", lambda text: text is None)})],
        solution=solve,
        decoy=partial(solve, name=other),
    )


LIMITS = "config/limits.toml"
READING = (
    "What is {key} in {file} on the branch {branch} of {path}?",
    "In {path}, look at {file} as it is on the branch {branch}. What is the value of {key}?",
    "Which value does the branch {branch} of {path} give {key} in {file}?",
)


@template(family="gitea-files", kind="answer", tags=TAGS)
def read_limit(world: World, rng: Random) -> Task:
    """Read a setting from a file on a release's branch."""
    repository, user = workplace(world, rng)
    branch = draw(rng, (name for name in repository.branches() if name.startswith("release/")))
    limits, on_main = (tomllib.loads(repository.files(repository.head(name))[LIMITS]) for name in (branch, MAIN))
    first, *later = limits
    key = draw(rng, later)

    def solve(page: Page, *, switch: bool = True) -> Steps:
        yield from steps.open_repository(page, repository)
        yield from steps.switch_branch(page, branch) if switch else ()
        yield from steps.open_path(page, LIMITS)
        line = re.search(rf"{key} ?= ?(\d+)", page.text)
        assert line
        yield page.answer(line[1], evidence=[line[0]])

    return Task(
        goal=draw_goal(rng, READING, path=repository.path, file=LIMITS, branch=branch, key=key),
        user=user.name,
        checks=[Answer(Number(limits[key]))],
        premises=[Clause(branch, limits[key], without=on_main[key]), Clause(key, limits[key], without=limits[first])],
        solution=solve,
        decoy=partial(solve, switch=False),
    )


TOPICS = ("hotfix/typo", "backport/limits", "trial/new-logo", "support/skerry-point", "tidy/scripts")
BRANCHING = (
    'In {path}, create the branch "{name}" from {source}.',
    'Start a new branch named "{name}" in {path}, at the tip of {source}.',
    'I need a branch "{name}" in {path} that begins where {source} is now. Make it.',
)


@template(family="gitea-branches", kind="mutate", tags=TAGS)
def create_branch(world: World, rng: Random) -> Task:
    """Create a branch from one that is not the default."""
    repository, user = workplace(world, rng)
    name, source = rng.choice(TOPICS), draw(rng, (each for each in repository.branches() if each != MAIN))

    def solve(page: Page, source: str = source) -> Steps:
        yield from steps.open_branches(page, repository)
        yield page.click("button", f'Create new branch from "{source}"')
        yield page.type("textbox", text=name, enter=True)

    def from_the_selector(page: Page) -> Steps:
        yield from steps.open_repository(page, repository)
        yield from steps.switch_branch(page, source)
        yield page.click("generic", source)
        yield page.fill("Filter branch", name)
        yield page.click("generic", steps.starting("Create branch"))

    return Task(
        goal=draw_goal(rng, BRANCHING, path=repository.path, name=name, source=source),
        user=user.name,
        checks=[Inserted("gitea.git_ref", sha=repository.head(source), **repository.ref(name))],
        premises=[Clause(source, repository.head(source), without=repository.head(MAIN))],
        solution=solve,
        other_solutions=[from_the_selector],
        decoy=partial(solve, source=MAIN),
    )
