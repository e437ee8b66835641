"""Projects that a template plants, so that it knows all that they say."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from webenv.solution import Page, Solution, Steps
from webenv.world import Row, World
from webenv_sites.gitlab.git import Author
from webenv_sites.kit.prose import slugify
from webenv_tasks.gitlab.happenings import add_comment, add_event, add_project, note, note_mentions, push
from webenv_tasks.gitlab.records import HAS_OWN_NAME, MAIN, head, repository, signed_in, strangers
from webenv_tasks.kit import days_ago, draw, draw_several
from webenv_tasks.kit.dates import next_comment_time
from webenv_tasks.kit.planting import free_id
from webenv_tasks.kit.policies import Edition, WrittenPolicy

PROJECT_AGE = 120
"""In days. Nothing that is planted in a project is older."""
_COLORS = ("#d9534f", "#428bca", "#5cb85c", "#8e44ad", "#d17a00", "#117a8b", "#6c757d")
_FIRST_CHORES = (
    ("Pick a name for this", "The working title will not do for long.", "Keeping the one we have."),
    ("Move the old notes over", "They are still in a shared folder.", "All moved, and the folder is gone."),
    ("Who needs to see this?", "It is private for now.", "It stays private. People get invited as needed."),
    ("Line endings keep changing", "Every edit from the Windows machine touches whole files.", ""),
    ("Set up a backup", "One copy is no copy.", "There is a nightly one now."),
    ("Trying out issues", "Just seeing how this works.", ""),
    ("README says too little", "A stranger could not tell what this is for.", "One sentence is enough for us."),
)
_FIRST_FILES = (
    (".gitignore", "*.tmp\n*.bak\n", "Ignore temporary files"),
    (".editorconfig", "root = true\n\n[*]\nend_of_line = lf\n", "Settle the line endings"),
    (".gitattributes", "* text=auto\n", "Let Git tell text from binary"),
)


@dataclass(frozen=True)
class Workspace:
    """A planted project, and the means to fill it. Ages are in days. What is done shows in feeds and timelines."""

    world: World
    project: Row
    owner: Row

    def commit(
        self, files: Mapping[str, str], message: str, *, age: int, branch: str = MAIN, author: Row | None = None
    ) -> str:
        return push(self.world, self.project, branch, author or self.owner, files, message, self._moment(age))

    def admit(self, person: Row, role: str) -> None:
        when = self._moment(PROJECT_AGE - 1)
        joined = {"user_id": person.id, "role": role, "created_at": when}
        self.world["gitlab"].insert("project_members", project_id=self.project.id, **joined)
        add_event(self.world, self.project.id, person, "joined", when)

    def team(self, rng: Random, count: int) -> list[Row]:
        """Call it once: it makes so many strangers developers."""
        people = strangers(self.world, rng, count, self.owner)
        for person in people:
            self.admit(person, "developer")
        return people

    def label(self, name: str, description: str = "") -> Row:
        db = self.world["gitlab"]
        color = _COLORS[len(self._rows("labels")) % len(_COLORS)]
        values = {"project_id": self.project.id, "name": name, "color": color, "description": description}
        return db.find("labels", id=db.insert("labels", id=free_id(db, "labels", self.project.id), **values))[0]

    def milestone(self, title: str, **columns: object) -> Row:
        return self._numbered("milestones", title=title, created_at=self._moment(PROJECT_AGE - 2), **columns)

    def issue(
        self, author: Row, title: str, text: str, *, age: int, labels: Sequence[Row] = (), closed: bool = False
    ) -> Row:
        """Issues are numbered as they are planted, so plant the oldest first."""
        state = {"state": "closed", "closed_at": self._moment(age - 1)} if closed else {}
        issue = self._ticket("issues", author, age, title=title, description=text, **state)
        if closed:
            note(self.world, issue, self.owner, "closed", issue.closed_at)
        for label in labels:
            self.world["gitlab"].insert("issue_labels", issue_id=issue.id, label_id=label.id)
        return issue

    def merge_request(self, author: Row, title: str, text: str, branch: str, *, age: int) -> Row:
        branches = {"source_branch": branch, "target_branch": MAIN}
        return self._ticket("merge_requests", author, age, title=title, description=text, **branches)

    def end(self, request: Row, state: str, *, age: int) -> None:
        """The owner leaves a merge request `merged` or `closed`, and deletes its branch. No issue is closed by it."""
        when = self._moment(age)
        repo = repository(self.world, self.project)
        source = head(self.world, self.project, request.source_branch)
        ending: dict[str, object] = {"source_commit_id": source, "target_commit_id": repo.head(MAIN)}
        if state == "merged":
            message = f"Merge branch '{request.source_branch}' into '{MAIN}'\n\n{request.title}"
            merger = Author(self.owner.name, self.owner.email)
            ending["merge_commit_id"] = repo.merge(MAIN, source, message, merger, datetime.fromisoformat(when))
            ending["merged_by_id"] = self.owner.id
        self.world["gitlab"].update("merge_requests", request.id, state=state, closed_at=when, **ending)
        repo.delete_branch(request.source_branch)
        note(self.world, request, self.owner, state, when)

    def comment(self, issue: Row, author: Row, body: str) -> None:
        """It is later than the other comments."""
        when = next_comment_time(issue.created_at, len(self.world["gitlab"].find("comments", issue_id=issue.id)))
        add_comment(self.world, issue, author, body, when)

    def _moment(self, age: int) -> str:
        """A time of that day, later than what was planted before on it. Today's are before the episode starts."""
        minutes = 3 * len(self._rows("events"))
        if age == 0:
            return days_ago(0, max(1, 300 - minutes))
        return days_ago(age, -minutes - zlib.crc32(f"{self.project.path} {age}".encode()) % 360)

    def _ticket(self, table: str, author: Row, age: int, **columns: object) -> Row:
        when = self._moment(age)
        ticket = self._numbered(table, author_id=author.id, created_at=when, updated_at=when, **columns)
        note(self.world, ticket, author, "opened", when)
        note_mentions(self.world, ticket, author, ticket.description, when)
        return ticket

    def _rows(self, table: str) -> list[Row]:
        return self.world["gitlab"].find(table, project_id=self.project.id)

    def _numbered(self, table: str, **columns: object) -> Row:
        db = self.world["gitlab"]
        earlier = self._rows(table)
        values = {"project_id": self.project.id, "number": len(earlier) + 1, **columns}
        # A project's rows have ids close together, as the seeded ones do.
        start = max((row.id for row in earlier), default=self.project.id)
        return db.find(table, id=db.insert(table, id=free_id(db, table, start), **values))[0]


def plant_project(world: World, rng: Random, names: Sequence[str], description: str) -> Workspace:
    """A private project of one of the regular users. It has one of these names, a README and a few closed issues."""
    owner = signed_in(world, rng, HAS_OWN_NAME)
    name = draw(rng, [each for each in names if not world["gitlab"].find("projects", path=f"{owner.username}/{each}")])
    texts = {"path": f"{owner.username}/{name}", "name": name, "description": description}
    created_at = days_ago(PROJECT_AGE, rng.randint(1, 120))
    space = Workspace(world, add_project(world, rng, owner, created_at, visibility="private", **texts), owner)
    space.commit({"README.md": f"# {name}\n\n{description}\n"}, "Add a README", age=PROJECT_AGE)
    _give_a_past(space, rng)
    return space


def _give_a_past(space: Workspace, rng: Random) -> None:
    """All of it is over 100 days old, and none of it is left to do."""
    for place, (path, text, message) in enumerate(draw_several(rng, _FIRST_FILES, rng.randint(1, 3))):
        space.commit({path: text}, message, age=PROJECT_AGE - 3 - 5 * place)
    for place, (title, text, outcome) in enumerate(draw_several(rng, _FIRST_CHORES, rng.randint(2, 5))):
        issue = space.issue(space.owner, title, text, age=PROJECT_AGE - 2 - 4 * place, closed=True)
        if outcome:
            space.comment(issue, space.owner, outcome)
    if rng.random() < 0.6:
        star = {"project_id": space.project.id, "user_id": space.owner.id, "created_at": days_ago(PROJECT_AGE - 1)}
        space.world["gitlab"].insert("stars", **star)


def in_repository(space: Workspace, policy: WrittenPolicy[Any]) -> Solution:
    """As files, read from any page of the project. A decoy must keep off its front page, which shows a commit id."""

    def path(edition: Edition) -> str:
        return f"{slugify(edition.title).upper()}.md"

    files = {path(edition): f"# {edition.title}\n\n{edition.text}" for edition in policy.editions}
    space.commit(files, "Collect our policies", age=policy.editions[0].age)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield page.click("link", space.project.name, within=page.find("navigation", "Project"))
            yield page.click("link", path(edition), within=page.find("table", "Files"))

        yield from policy.read(page, open_edition)

    return read
