"""The checks and permits that the expert templates share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webenv.footprint import Rows, Write
from webenv.grading import Check, Claim, Finding
from webenv.outcome import Outcome
from webenv.task import Task
from webenv.world import Row, World
from webenv_evaluators import Deleted, Inserted, Updated
from webenv_tasks.gitlab.checks import Committed, assigned, joined, may_approve
from webenv_tasks.gitlab.expert_planting import Bug
from webenv_tasks.gitlab.planting import Workspace
from webenv_tasks.kit.matchers import same_lines

_MAX_STEPS = 150
_TICKETS = {"issues": "issue_id", "merge_requests": "merge_request_id"}


@dataclass(frozen=True)
class Additions(Check):
    """For permits: new rows of these tables on any of a project's issues and merge requests, the agent's own too."""

    project: Row
    tables: Sequence[str]

    def judge(self, outcome: Outcome) -> Finding:
        tickets = self._tickets(outcome.after)
        claims = tuple(
            Claim(change)
            for change in outcome.changes
            if (change.store, change.kind) == ("gitlab", "inserted") and change.table in self.tables
            if any((column, change.value(column)) in tickets for column in _TICKETS.values())
        )
        return Finding(True, f"any new {', '.join(self.tables)} in {self.project.path}", str(len(claims)), claims)

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        """Each names both columns, or it would overlap with every comment on the other kind of ticket."""
        tickets = self._tickets(outcome.before) if "comments" in self.tables else []
        return [Write("gitlab.comments", dict.fromkeys(_TICKETS.values()) | dict([ticket])) for ticket in tickets]

    def _tickets(self, world: World) -> list[tuple[str, int]]:
        return [
            (column, ticket_id)
            for table, column in _TICKETS.items()
            for ticket_id in world["gitlab"].column(f"SELECT id FROM {table} WHERE project_id = ?", self.project.id)
        ]


def in_project(space: Workspace, task: Task) -> Task:
    """The task as an errand of the project's owner. It reads only that project, and may comment anywhere in it."""
    return replace(
        task,
        user=space.owner.username,
        max_steps=_MAX_STEPS,
        permits=[*task.permits, Additions(space.project, ("comments", "threads"))],
        reads=[Rows("gitlab.projects", space.project.id)],
    )


def passed_on(issue: Row, old: Sequence[Row], new: Sequence[Row]) -> list[Check]:
    """The issue's assignees went from the old ones to the new ones."""
    gone = [{"issue_id": issue.id, "user_id": person.id} for person in old if person not in new]
    added = [assigned(issue, person) for person in new if person not in old]
    return [*(Deleted("gitlab.issue_assignees", key) for key in gone), *added]


def labelled(issue: Row, label: Row) -> Check:
    return Inserted("gitlab.issue_labels", issue_id=issue.id, label_id=label.id)


def closed(issue: Row) -> Check:
    return Updated("gitlab.issues", issue.id, state="closed")


def role_changed(project: Row, person: Row, old: str | None, new: str | None) -> list[Check]:
    """None stands for not being a member."""
    key = {"project_id": project.id, "user_id": person.id}
    if old == new:
        return []
    if new is None:
        return [Deleted("gitlab.project_members", key)]
    if old is None:
        return [joined("project_members", person, new, project_id=project.id)]
    return [Updated("gitlab.project_members", key, role=new)]


def merged(request: Row) -> Check:
    return Updated("gitlab.merge_requests", request.id, state="merged")


def mended_on_main(project: Row, bugs: Sequence[Bug]) -> Check:
    """Main gained these fixes, and nothing else."""
    files = {path: same_lines(text, "as reviewed") for bug in bugs for path, text in bug.fix.items()}
    return Committed(project, files)


def may_tidy_up(requests: Sequence[Row], me: Row) -> list[Check]:
    """Whoever merges or closes a request may approve it, and delete its branch."""
    branches = [{"project_id": request.project_id, "name": request.source_branch} for request in requests]
    return [*(may_approve(request, me) for request in requests), *(Deleted("gitlab.branches", key) for key in branches)]
