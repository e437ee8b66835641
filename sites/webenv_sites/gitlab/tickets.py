"""Issues and merge requests, which share people, labels, a milestone and a discussion. Callers check permissions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from webenv.world import Row
from webenv_sites.gitlab.access import Ability, Project
from webenv_sites.gitlab.activity import add_todo, mentioned, record
from webenv_sites.gitlab.notifications import notify
from webenv_sites.gitlab.references import note_mentions
from webenv_sites.kit import Forbidden, Visit, day


@dataclass(frozen=True)
class Kind:
    name: str
    """What its tables and columns are named after."""
    sigil: str
    states: Mapping[str, str]
    parts: tuple[str, ...]
    """The parts that people can have in one."""
    planner: Ability
    """What it takes to set its people, labels and milestone."""

    @property
    def table(self) -> str:
        return f"{self.name}s"

    @property
    def noun(self) -> str:
        return self.name.replace("_", " ")


ISSUE = Kind("issue", "#", {"opened": "Open", "closed": "Closed"}, ("assignees",), "plan")
MERGE_REQUEST = Kind(
    "merge_request", "!", {"opened": "Open", "merged": "Merged", "closed": "Closed"}, ("assignees", "reviewers"), "push"
)
KINDS = (ISSUE, MERGE_REQUEST)

# The to-do that a part brings, the notes for taking it on and leaving it, and the words of its mail.
_PARTS = {
    "assignees": ("assigned", "assigned to", "unassigned", "assigned you to"),
    "reviewers": ("review_requested", "requested review from", "removed the review request for", "asked you to review"),
}
_WORDED = ("title", "description")


class Ticket(Row):
    def __init__(self, visit: Visit, project: Project, kind: Kind, number: int) -> None:
        super().__init__(dict(visit.find(kind.table, project_id=project.id, number=number)))
        self.visit, self.db, self.project, self.kind = visit, visit.db, project, kind
        self.key = {f"{kind.name}_id": self.id}
        self.url = project.at(kind.table, number)
        self.reference = f"{kind.sigil}{number}"

    @classmethod
    def open(cls, visit: Visit, project: Project, kind: Kind, values: Mapping[str, Any], **columns: str) -> "Ticket":
        """`values` are those of its form."""
        number = project[f"last_{kind.name}_number"] + 1
        columns |= {name: values[name] for name in _WORDED}
        columns |= {"created_at": visit.now, "updated_at": visit.now}
        visit.db.insert(kind.table, project_id=project.id, number=number, author_id=visit.me.id, **columns)
        ticket = cls(visit, project, kind, number)
        ticket.record("opened")
        ticket.follow_mentions(f"{ticket.title}\n\n{ticket.description}".strip())
        ticket.change(values)
        return ticket

    @property
    def is_editable(self) -> bool:
        """Whether the visitor may reword, close and reopen it."""
        return self.can_plan or bool(self.visit.user and self.visit.user.id == self.author_id)

    @property
    def can_plan(self) -> bool:
        return self.project.can(self.kind.planner)

    def require_editable(self) -> None:
        if not self.is_editable:
            raise Forbidden(f"Your role in this project does not let you change another person's {self.kind.noun}.")

    def people(self, part: str) -> list[Row]:
        return self.db.all(
            f"SELECT id, username, name FROM users JOIN {self.kind.name}_{part} ON user_id = id"
            f" WHERE {self.kind.name}_id = ? ORDER BY name, username",
            self.id,
        )

    def labels(self) -> list[Row]:
        return self.db.all(
            f"SELECT labels.* FROM labels JOIN {self.kind.name}_labels ON label_id = id"
            f" WHERE {self.kind.name}_id = ? ORDER BY name",
            self.id,
        )

    def ids(self, name: str) -> list[int]:
        """Those of its `labels`, or of the people with a part."""
        return [row.id for row in (self.labels() if name == "labels" else self.people(name))]

    def participants(self) -> list[int]:
        """The ids of its author, of the people with a part, and of those who have commented."""
        with_parts = (user_id for part in self.kind.parts for user_id in self.ids(part))
        commenters = (comment.author_id for comment in self.db.find("comments", **self.key))
        return sorted({self.author_id, *with_parts, *commenters})

    def record(self, action: str, detail: str = "", **more: object) -> None:
        record(self.visit, self.project.id, action, detail=detail, **more, **self.key)

    def change(self, values: Mapping[str, Any]) -> None:
        """Write what differs, and note each change in the discussion."""
        for name, value in values.items():
            if name == "labels":
                self._set_labels(value)
            elif name in self.kind.parts:
                self._set_people(name, value)
            elif value != self[name]:
                self._set_column(name, value)

    def set_state(self, state: str, *, via: str = "", commit_id: str | None = None, **columns: object) -> None:
        """`via` is the reference of the merge request that closes it, and `commit_id` the commit that does."""
        if state == self.state:
            return
        closed_at = None if state == "opened" else self.visit.now
        self.db.update(self.kind.table, self.id, state=state, closed_at=closed_at, **columns)
        action = "reopened" if state == "opened" else state
        self.record(action, via, commit_id=commit_id)
        self._mail(self.participants(), action)

    def comment(self, body: str, thread_id: int | None = None) -> None:
        written = {"author_id": self.visit.me.id, "body": body, "created_at": self.visit.now}
        self.db.insert("comments", thread_id=thread_id, **written, **self.key)
        self.record("commented")
        told = self.follow_mentions(body)
        self._mail([user_id for user_id in self.participants() if user_id not in told], "commented on", body)

    def follow_mentions(self, text: str, before: str = "") -> list[int]:
        """Note it on what a text of this ticket refers to, and tell the people that it newly names, by their ids."""
        note_mentions(self.visit, self.project.id, text, reference=self.reference)
        told = mentioned(self.visit, before)
        people = [user for user in mentioned(self.visit, text) if user not in told]
        for user in people:
            add_todo(self.visit, user, "mentioned", self.project.id, **self.key)
        user_ids = [user.id for user in people]
        self._mail(user_ids, "mentioned you in", text)
        return user_ids

    def _mail(self, user_ids: Collection[int], deed: str, quoted: str = "") -> None:
        subject = f"{self.project.name} | {self.title} ({self.reference})"
        news = f"{deed} {self.kind.noun} {self.project.path}{self.reference}"
        notify(self.visit, self.project, user_ids, subject, news, self.url, quoted)

    def _set_column(self, name: str, value: Any) -> None:
        self.db.update(self.kind.table, self.id, **{name: value})
        if name in _WORDED:
            self.record("edited", name, old_text=self[name], new_text=value)
            self.follow_mentions(value, before=self[name])
        elif name == "due_date":
            self.record("noted", f"changed the due date to {day(value)}" if value else "removed the due date")
        else:
            title = self.db.value("SELECT title FROM milestones WHERE id = ?", value)
            self.record("noted", f"changed the milestone to {title}" if value else "removed the milestone")

    def _set_people(self, part: str, user_ids: Collection[int]) -> None:
        action, joining, leaving, deed = _PARTS[part]
        for user_id, is_added in self._link(part, "user_id", user_ids):
            user = self.visit.find("users", id=user_id)
            self.record("noted", f"{joining if is_added else leaving} @{user.username}")
            if is_added:
                add_todo(self.visit, user, action, self.project.id, **self.key)
                self._mail([user_id], deed)

    def _set_labels(self, label_ids: Collection[int]) -> None:
        for label_id, is_added in self._link("labels", "label_id", label_ids):
            name = self.visit.find("labels", id=label_id).name
            self.record("noted", f"{'added' if is_added else 'removed'} the label {name}")

    def _link(self, name: str, column: str, wanted: Collection[int]) -> list[tuple[int, bool]]:
        """Make a linking table hold these ids. Returns each id that changed, and whether it was added."""
        changes = [(linked, linked in wanted) for linked in sorted({*self.ids(name)} ^ {*wanted})]
        for linked, is_added in changes:
            write = self.db.insert if is_added else self.db.delete
            write(f"{self.kind.name}_{name}", **self.key, **{column: linked})
        return changes
