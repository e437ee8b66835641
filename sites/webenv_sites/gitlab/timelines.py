"""What has happened to an issue or a merge request, as its page lists it."""

from collections import defaultdict

from webenv.world import Row
from webenv_sites.gitlab.git.diffs import edits
from webenv_sites.gitlab.tickets import ISSUE, Ticket


def timeline(ticket: Ticket) -> list[Row]:
    """Comments, threads and the site's notes, oldest first. Each has its `sort`."""
    comments = _comments(ticket)
    loose = [comment for comment in comments if comment.thread_id is None]
    return sorted([*loose, *threads(ticket, comments), *_events(ticket)], key=lambda entry: entry.created_at)


def threads(ticket: Ticket, comments: list[Row] | None = None) -> list[Row]:
    """Each with its `comments`, which are taken from all of the ticket's if the caller has those."""
    if ticket.kind is ISSUE:
        return []
    found = ticket.db.all(
        "SELECT threads.*, 'thread' AS sort, name AS resolver FROM threads LEFT JOIN users ON users.id = resolved_by_id"
        " WHERE merge_request_id = ? ORDER BY threads.id",
        ticket.id,
    )
    comments = comments or (_comments(ticket) if found else [])
    return [Row(dict(row) | {"comments": [one for one in comments if one.thread_id == row.id]}) for row in found]


def related_requests(issue: Ticket) -> list[Row]:
    """The merge requests that mention an issue, or that closed it."""
    return issue.db.all(
        "SELECT number, title, state FROM merge_requests WHERE project_id = ? AND number IN"
        " (SELECT CAST(substr(detail, 2) AS INTEGER) FROM events"
        " WHERE issue_id = ? AND action IN ('mentioned', 'closed') AND detail LIKE '!%') ORDER BY number",
        issue.project_id,
        issue.id,
    )


def _comments(ticket: Ticket) -> list[Row]:
    """Each with its earlier `versions`, oldest first."""
    own = f"{ticket.kind.name}_id = ?"
    versions = defaultdict(list)
    sql = (
        f"SELECT v.* FROM comments CROSS JOIN comment_versions v ON comment_id = comments.id WHERE {own} ORDER BY v.id"
    )
    for version in ticket.db.all(sql, ticket.id):
        versions[version.comment_id].append(version)
    comments = ticket.db.all(
        "SELECT comments.*, 'comment' AS sort, name, username FROM comments JOIN users ON users.id = author_id"
        f" WHERE {own} ORDER BY comments.created_at, comments.id",
        ticket.id,
    )
    return [Row(dict(comment) | {"versions": versions[comment.id]}) for comment in comments]


def _events(ticket: Ticket) -> list[Row]:
    """A push has its `commits`, and an edit of the description its `lines`."""
    events = ticket.db.all(
        "SELECT events.*, 'event' AS sort, name, username FROM events JOIN users ON users.id = user_id"
        f" WHERE {ticket.kind.name}_id = ? AND action NOT IN ('opened', 'commented') ORDER BY events.id",
        ticket.id,
    )
    return [_detailed(ticket, event) for event in events]


def _detailed(ticket: Ticket, event: Row) -> Row:
    if event.action == "added_commits":
        return Row(dict(event) | {"commits": [ticket.project.repository.get(each) for each in event.detail.split()]})
    if (event.action, event.detail) == ("edited", "description"):
        return Row(dict(event) | {"lines": _compared(event.old_text.splitlines(), event.new_text.splitlines())})
    return event


def _compared(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Every line of both texts, with whether it is `context`, `removed` or `added`."""
    lines: list[tuple[str, str]] = []
    done = 0
    for edit in edits(old, new):
        lines += [("context", text) for text in old[done : edit.start]]
        lines += [("removed", text) for text in old[edit.start : edit.end]]
        lines += [("added", text) for text in edit.lines]
        done = edit.end
    return lines + [("context", text) for text in old[done:]]
