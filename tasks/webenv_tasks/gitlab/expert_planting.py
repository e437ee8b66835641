"""What the expert templates plant in a project of their own, before the episode and during it."""

from collections.abc import Sequence
from dataclasses import dataclass

from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_tasks.gitlab.happenings import add_comment, note
from webenv_tasks.gitlab.planting import Workspace
from webenv_tasks.gitlab.records import MAIN, head, repository

_README_AGE = 95


@dataclass(frozen=True)
class Bug:
    """A fault, and the line of settings that mends it."""

    slug: str
    title: str
    report: str
    remedy: str
    setting: str

    @property
    def fix(self) -> dict[str, str]:
        """The file that mends it, by its path."""
        return {f"settings/{self.slug}.toml": f"{self.setting}\n"}


# fmt: off
BUGS = (
    Bug("rounding", "Totals are a cent off", "Three items at 3.33 come to 10.00.", "Round each line", 'round = "line"'),
    Bug("accents", "Accents turn into question marks", "Zoë is printed as Zo?.", "Print in UTF-8", 'codec = "utf-8"'),
    Bug("logout", "Signed out too soon", "It happens after a minute's pause.", "Stay signed in longer", "idle = 900"),
    Bug("doubles", "A slow tap counts twice", "The item is added two times.", "Ignore a second tap", "bounce_ms = 400"),
    Bug("margins", "The last column is cut off", "It is so on narrow paper.", "Narrow the margins", "margin_mm = 2"),
    Bug("clock", "Times are an hour behind", "It began in the spring.", "Follow summer time", "summer_time = true"),
    Bug("spaces", "Search finds nothing after a space", "Pasted names have one.", "Trim what is typed", "trim = true"),
    Bug("sorting", "Item 10 comes before item 2", "Every list has it.", "Sort numbers by value", 'sort = "natural"'),
    Bug("retries", "Syncing gives up at once", "One dropped packet does it.", "Try syncing again", "retries = 5"),
    Bug("zeros", "Codes lose their leading zeros", "00417 turns into 417.", "Keep codes as text", 'codes = "text"'),
    Bug("contrast", "Warnings are hard to read", "They are yellow on white.", "Darken the warnings", 'ink = "brown"'),
    Bug("week", "The week starts on Sunday", "Our reports run from Monday.", "Start weeks on Monday", "first_day = 1"),
)
# fmt: on


def write_readme(space: Workspace, text: str) -> None:
    project = space.project
    readme = f"# {project.name}\n\n{project.description}\n\n{text}"
    space.commit({"README.md": readme}, "Say how we work", age=_README_AGE)


def introduced(person: Row) -> str:
    return f"{person.name} (@{person.username})"


def first_name(person: Row) -> str:
    return str(person.name.split()[0])


def assign(world: World, issue: Row, person: Row, *, by: Row, when: str) -> None:
    world["gitlab"].insert("issue_assignees", issue_id=issue.id, user_id=person.id)
    note(world, issue, by, "noted", when, detail=f"assigned to @{person.username}")


def unassign(world: World, issue: Row, person: Row, *, by: Row, when: str) -> None:
    world["gitlab"].delete("issue_assignees", issue_id=issue.id, user_id=person.id)
    note(world, issue, by, "noted", when, detail=f"unassigned @{person.username}")


def push_fix(space: Workspace, author: Row, branch: str, bugs: Sequence[Bug], *, age: int, base: str = MAIN) -> None:
    """A new branch, with a commit for each bug."""
    repository(space.world, space.project).create_branch(branch, head(space.world, space.project, base))
    for bug in bugs:
        space.commit(bug.fix, bug.remedy, age=age, branch=branch, author=author)


def comment_now(world: World, issue: Row, author: Row, text: str) -> None:
    """For an event. Nothing is written if the agent has deleted the issue."""
    if world["gitlab"].find("issues", id=issue.id):
        add_comment(world, issue, author, text, stamp(world.clock.now))
