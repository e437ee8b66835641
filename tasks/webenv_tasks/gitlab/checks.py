"""The outcomes that several of the code host's templates ask for."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from webenv.grading import Check, Claim, Finding
from webenv.outcome import Outcome
from webenv.world import Row
from webenv_evaluators import Answer, AtPage, Custom, Inserted, Kind, Matcher, OneOf, SameText
from webenv_evaluators.matchers import brief, in_words
from webenv_sites.gitlab.git import Repository
from webenv_tasks.gitlab.records import HOME, MAIN


@dataclass(frozen=True)
class Committed(Check):
    """A branch differs from how it was in just these files, however many commits it took.

    Git objects are bookkeeping, so all that shows of a commit is that its branch moved. This check claims that move,
    and must therefore itself refuse a change to any other file. A new branch is compared with main.
    """

    project: Row
    files: Mapping[str, Matcher]
    """Each is matched with the file's text, or with None if it is gone."""
    branch: str = MAIN
    demands: Sequence[str] = ()

    def judge(self, outcome: Outcome) -> Finding:
        expected = f"the branch {self.branch} of {self.project.path}{in_words(self.files)}, and no other file changed"
        before, after = (Repository(world["gitlab"], self.project.id) for world in (outcome.before, outcome.after))
        old, new = before.head(self.branch) or before.head(MAIN), after.head(self.branch)
        if new is None:
            return Finding(False, expected, "no such branch")
        for path, wanted in self.files.items():
            content = after.read(new, path)
            if not wanted.matches(text := None if content is None else content.decode(errors="replace")):
                return Finding(False, expected, f"no {path}" if text is None else f"{path} holding {brief(text, 600)}")
        changed = {path for diff in after.diff(old, new) for path in (diff.path, diff.old_path)}
        if strays := sorted(changed - {*self.files, *self._placeholders()}):
            return Finding(False, expected, f"changes to {', '.join(strays)} as well")
        return Finding(True, expected, "that it is so", tuple(self._claims(outcome)))

    def demanded_text(self) -> Sequence[str]:
        return [*self.demands, *(text for wanted in self.files.values() for text in wanted.demanded_text())]

    def _placeholders(self) -> Iterable[str]:
        """What "New directory" leaves in the folders of these files."""
        for path in self.files:
            while path := posixpath.dirname(path):
                yield f"{path}/.gitkeep"

    def _claims(self, outcome: Outcome) -> Iterable[Claim]:
        key = (("project_id", self.project.id), ("name", self.branch))
        for change in outcome.changes:
            if (change.store, change.table, change.key) == ("gitlab", "branches", key):
                is_plain_new = change.kind == "inserted" and not change.row.protected
                yield Claim(change, None if is_plain_new else frozenset(["commit_id"]))


def new_project_holding(description: str, test: Callable[[Row, dict[str, bytes]], object]) -> Custom:
    """`test` is given the new project, and the contents of the files on its main branch by their paths."""

    def holds(outcome: Outcome) -> object:
        for change in outcome.changes:
            if (change.store, change.table, change.kind) == ("gitlab", "projects", "inserted"):
                made = Repository(outcome.after["gitlab"], change.row.id)
                head = made.head(MAIN)
                return head and test(change.row, {path: made.read(head, path) or b"" for path in made.files(head)})
        return False

    return Custom(description, holds)


def spelt(*kinds: Kind, rivals: Sequence[object] = ()) -> Check:
    """An answer that pages show in several ways, such as a project by its name or by its path."""
    return OneOf(*(Answer(kind, rivals=rivals) for kind in kinds))


def at_list(path: str, **query: object) -> AtPage:
    """A list with just these filters. Unless an order is asked for, any order and any page of it will do."""
    check = AtPage(f"{HOME}{path}", **query)
    return check if "sort" in query else check.ignoring("sort", "page")


def joined(table: str, person: Row, role: str, expires_on: str | None = None, **space: int) -> Inserted:
    """A new member. Nested in the check on a new project or group, it needs no id of that."""
    return Inserted(f"gitlab.{table}", user_id=person.id, role=role, expires_on=expires_on, **space)


def assigned(issue: Row, person: Row) -> Inserted:
    return Inserted("gitlab.issue_assignees", issue_id=issue.id, user_id=person.id)


def filed(me: Row, project: Row, title: str, *related: Inserted, **columns: object) -> Inserted:
    fixed = {"project_id": project.id, "author_id": me.id, "state": "opened", "milestone_id": None}
    return Inserted("gitlab.issues", *related, title=SameText(title), **fixed | columns)
