"""The outcomes that several of the code host's templates ask for."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from webenv.footprint import Write
from webenv.grading import Check, Claim, Examined, Finding
from webenv.outcome import Outcome
from webenv.world import Row
from webenv_evaluators import ANY, Answer, AtPage, Custom, Inserted, Kind, Matcher, OneOf, Permit, SameText
from webenv_evaluators.matchers import brief, in_words, listed
from webenv_sites.gitlab.git import Repository
from webenv_tasks.gitlab.records import HOME, MAIN


@dataclass(frozen=True)
class Committed(Check):
    """A branch differs from how it was in just these files, however many commits it took.

    Git objects are bookkeeping, so all that shows of a commit is that its branch moved. This check claims that move,
    and must therefore itself refuse a change to any other file. A new branch is compared with main. The commits'
    messages are free.
    """

    project: Row
    files: Mapping[str, Matcher]
    """Each is matched with the file's text, or with None if it is gone."""
    branch: str = MAIN
    demands: Sequence[str] = ()

    def judge(self, outcome: Outcome) -> Finding:
        expected = f"the branch {self.branch} of {self.project.path}{in_words(self.files)}, and no other file changed"
        claims = tuple(self._claims(outcome))
        if found := self._fault(outcome):
            difference = f"The branch {self.branch} of {self.project.path} {found}."
            return Finding(False, expected, f"that it {found}", difference=difference, near_misses=claims)
        # The files have been looked at, and all else that makes a commit's id is its message and its time.
        examined = frozenset(Examined(claim.change, "commit_id", free=True) for claim in claims)
        return Finding(True, expected, "that it is so", claims, examined=examined)

    def demanded_text(self) -> Sequence[str]:
        return [*self.demands, *(text for wanted in self.files.values() for text in wanted.demanded_text())]

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        return [Write("gitlab.branches", {"project_id": self.project.id, "name": self.branch})]

    def _fault(self, outcome: Outcome) -> str:
        """What is wrong with the branch, if anything."""
        before, after = (Repository(world["gitlab"], self.project.id) for world in (outcome.before, outcome.after))
        old = before.head(self.branch) or before.head(MAIN)
        new = after.head(self.branch)
        if new is None:
            return "does not exist"
        for path, wanted in self.files.items():
            content = after.read(new, path)
            text = None if content is None else content.decode(errors="replace")
            if not wanted.matches(text):
                return f"has no {path}" if text is None else f"has a {path} that is not {wanted}: {brief(text, 120)}"
        changed = {path for diff in after.diff(old, new) for path in (diff.path, diff.old_path)}
        placeholders = {path for path in self._placeholders() if after.read(new, path) == b""}
        others = sorted(changed - {*self.files, *placeholders})
        return f"changes {listed(others)} as well" if others else ""

    def _placeholders(self) -> Iterable[str]:
        """What "New directory" leaves in the folders of these files."""
        for path in self.files:
            while path := posixpath.dirname(path):
                yield f"{path}/.gitkeep"

    def _claims(self, outcome: Outcome) -> Iterable[Claim]:
        key = (("project_id", self.project.id), ("name", self.branch))
        for change in outcome.changes:
            if (change.store, change.table, change.key) == ("gitlab", "branches", key):
                yield Claim(change, frozenset(["commit_id"]) if change.kind == "updated" else None)


def new_project(name: Matcher, visibility: str, *related: Inserted, **ids: int) -> Inserted:
    """A new project, with any description. `ids` has its `owner_id` or its `group_id`."""
    return Inserted("gitlab.projects", *related, name=name, visibility=visibility, description=ANY, **ids)


def main_branch() -> Inserted:
    """The only branch of a new project, to nest in `new_project`. `new_project_holding` checks its files."""
    return Inserted("gitlab.branches", name=MAIN, commit_id=ANY)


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


def may_approve(request: Row, me: Row) -> Permit:
    """The user's own approval, new or renewed, of what they are to merge."""
    return Permit("gitlab.approvals", merge_request_id=request.id, user_id=me.id).only("inserted", "updated")


def filed(me: Row, project: Row, title: str, *related: Inserted, **columns: object) -> Inserted:
    """A new issue. Its description is free unless `columns` has it."""
    fixed = {"project_id": project.id, "author_id": me.id, "description": ANY}
    return Inserted("gitlab.issues", *related, title=SameText(title), **fixed | columns)
