"""Planting what people did, with the notes that the site would have made of it."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from random import Random

from webenv.world import Row, World
from webenv.world.clock import START, stamp
from webenv_sites.gitlab.git import Author
from webenv_sites.gitlab.references import mentioned_in
from webenv_sites.gitlab.tickets import ISSUE, MERGE_REQUEST, Kind
from webenv_tasks.gitlab.records import OLDEST_PLANTED, head, issues, repository, user
from webenv_tasks.kit import days_ago, draw
from webenv_tasks.kit.planting import free_id

ADDITIONS = {
    "README.md": "\nAsk in an issue if anything here is unclear.\n",
    "CONTRIBUTING.md": "\nKeep each merge request to one subject.\n",
    "docs/upgrading.md": "\nMake a copy of your data before you upgrade.\n",
    "scripts/check.sh": "git diff --check\n",
    "scripts/clean.sh": "find . -name '*.tmp' -delete\n",
    "examples/local.ini": "verbose = true\n",
}
"""What a small commit can add to the end of a file, in any project."""
_FOLLOW_UPS = ("Address review comments", "Small follow-up", "Tidy up", "One more thing", "Touch up the wording")


def add_event(world: World, project_id: int, person: Row, action: str, when: str, **columns: object) -> None:
    world["gitlab"].insert(
        "events", project_id=project_id, user_id=person.id, action=action, created_at=when, **columns
    )


def add_project(world: World, rng: Random, owner: Row, created_at: str, **columns: object) -> Row:
    """A personal project, with an id among those of the seeded ones."""
    db = world["gitlab"]
    project_id = free_id(db, "projects", rng.randint(1, db.value("SELECT count(*) FROM projects")))
    db.insert("projects", id=project_id, owner_id=owner.id, created_at=created_at, updated_at=created_at, **columns)
    add_event(world, project_id, owner, "created", created_at)
    return db.find("projects", id=project_id)[0]


def note(world: World, ticket: Row, person: Row, action: str, when: str, **columns: object) -> None:
    """An entry in the timeline of an issue or a merge request."""
    add_event(world, ticket.project_id, person, action, when, **_key(ticket), **columns)


def note_mentions(world: World, ticket: Row, person: Row, text: str, when: str) -> None:
    """In the timelines of all that this text of the ticket refers to."""
    reference = f"{_kind(ticket).sigil}{ticket.number}"
    for key in mentioned_in(world["gitlab"], ticket.project_id, text).values():
        add_event(world, ticket.project_id, person, "mentioned", when, detail=reference, **key)


def some_time_after(rng: Random, moment: str) -> str:
    """Hours later, or less where that leaves room for more before the episode starts."""
    then = datetime.fromisoformat(moment)
    return stamp(then + min(timedelta(minutes=rng.randint(40, 1800)), (START - then) / 6))


def next_moment(world: World, rng: Random, ticket: Row) -> str:
    """Later than all that has happened to an issue or a merge request."""
    return some_time_after(rng, world["gitlab"].find(_kind(ticket).table, id=ticket.id)[0].updated_at)


def add_comment(world: World, ticket: Row, author: Row, body: str, when: str) -> int:
    """Returns its id, which lies among those of the seeded comments."""
    db = world["gitlab"]
    start = max((comment.id for comment in db.find("comments", **_key(ticket))), default=ticket.id)
    written = {"author_id": author.id, "body": body, "created_at": when, **_key(ticket)}
    note(world, ticket, author, "commented", when)
    return db.insert("comments", id=free_id(db, "comments", start), **written)


def plant_comment(world: World, rng: Random, ticket: Row, author: Row, body: str) -> int:
    """As the latest entry of the discussion."""
    return add_comment(world, ticket, author, body, next_moment(world, rng, ticket))


def spare_issues(world: World, project: Row) -> list[Row]:
    """Open issues of the last months, oldest first, that refer to nothing and that nothing refers to."""
    mentions = "FROM events WHERE project_id = ?1 AND action = 'mentioned'"
    is_apart = f"id NOT IN (SELECT ifnull(issue_id, 0) {mentions}) AND '#' || number NOT IN (SELECT detail {mentions})"
    where = f"state = 'opened' AND created_at BETWEEN ?2 AND ?3 AND number < ?4 AND {is_apart}"
    return issues(world, project, where, days_ago(OLDEST_PLANTED), days_ago(8), project.last_issue_number)


def replace_issue(world: World, spare: Row, author: Row, title: str, description: str) -> Row:
    """A new issue with the id, the number and the date of a spare one, so that it stands among its neighbours."""
    db = world["gitlab"]
    db.delete("issues", id=spare.id)
    place = {column: spare[column] for column in ("id", "project_id", "number", "created_at")}
    db.insert("issues", title=title, description=description, author_id=author.id, updated_at=spare.created_at, **place)
    note(world, spare, author, "opened", spare.created_at)
    return db.find("issues", id=spare.id)[0]


def give_label(world: World, issue: Row, name: str) -> None:
    """If its project has a label of that name."""
    for label in world["gitlab"].find("labels", project_id=issue.project_id, name=name):
        world["gitlab"].insert("issue_labels", issue_id=issue.id, label_id=label.id)


def plant_issue(world: World, rng: Random, project: Row, author: Row, title: str, description: str) -> Row:
    """In a seeded project."""
    return replace_issue(world, draw(rng, spare_issues(world, project)), author, title, description)


def reword(world: World, ticket: Row, person: Row, column: str, text: str, when: str) -> None:
    """Edit the `title` or the `description`."""
    table = _kind(ticket).table
    old = world["gitlab"].find(table, id=ticket.id)[0][column]
    world["gitlab"].update(table, ticket.id, **{column: text})
    note(world, ticket, person, "edited", when, detail=column, old_text=old, new_text=text)
    note_mentions(world, ticket, person, text.removeprefix(old), when)


def push(
    world: World,
    project: Row,
    branch: str,
    person: Row,
    files: Mapping[str, str],
    message: str,
    when: str,
    signature: Author | None = None,
) -> str:
    """One commit, under the person's own name and address unless it has a `signature`. Returns its id."""
    author = signature or Author(person.name, person.email)
    commit_id = repository(world, project).commit(branch, files, message, author, datetime.fromisoformat(when))
    add_event(world, project.id, person, "pushed", when, detail=branch, commit_id=commit_id)
    return commit_id


def with_additions(world: World, project: Row, branch: str, *paths: str) -> dict[str, str]:
    """These files of a branch, each with its line from `ADDITIONS`."""
    tip = head(world, project, branch)
    return {path: (repository(world, project).read(tip, path) or b"").decode() + ADDITIONS[path] for path in paths}


def follow_up(world: World, rng: Random, project: Row, request: Row, *paths: str) -> None:
    """The author of a merge request pushes a commit to these files. Its message does not tell which they are."""
    when = next_moment(world, rng, request)
    author = user(world, request.author_id)
    files = with_additions(world, project, request.source_branch, *paths)
    commit_id = push(world, project, request.source_branch, author, files, draw(rng, _FOLLOW_UPS), when)
    note(world, request, author, "added_commits", when, detail=commit_id)


def approve(world: World, rng: Random, project: Row, request: Row, person: Row) -> None:
    """Like `add_approval`, some time after the last thing that happened on the request."""
    add_approval(world, project, request, person, next_moment(world, rng, request))


def add_approval(world: World, project: Row, request: Row, person: Row, when: str) -> None:
    """Approve the merge request as it is now."""
    sql = "INSERT OR REPLACE INTO approvals VALUES (?, ?, ?, ?)"
    world["gitlab"].run(sql, request.id, person.id, head(world, project, request.source_branch), when)
    note(world, request, person, "approved", when)


def forget_approvals(world: World, request: Row) -> None:
    world["gitlab"].delete("approvals", merge_request_id=request.id)
    world["gitlab"].delete("events", merge_request_id=request.id, action="approved")


def _kind(ticket: Row) -> Kind:
    return MERGE_REQUEST if "source_branch" in dict(ticket) else ISSUE


def _key(ticket: Row) -> dict[str, int]:
    return {f"{_kind(ticket).name}_id": ticket.id}
