"""References to issues and merge requests in text, and the words before them that close an issue."""

import json
import re
from collections.abc import Iterable

from webenv.world import Database, Row
from webenv_sites.gitlab.activity import record
from webenv_sites.kit import Visit

REFERENCE = r"(?<![\w&/])(?P<sigil>[#!])(?P<number>[0-9]{1,9})\b"
TABLES = {"#": "issues", "!": "merge_requests"}

_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_VERB = r"clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?"
_ISSUE = r"#[0-9]{1,9}\b"
_CLOSING = re.compile(rf"\b(?:{_VERB}):? +(?:issues? +)?({_ISSUE}(?:(?:,? +and +|, *| +){_ISSUE})*)", re.IGNORECASE)


def closed_numbers(text: str) -> set[int]:
    """The issues after a closing word: `Fixes #1, #2 and #3`. Any other reference only mentions."""
    lists = _CLOSING.findall(_CODE.sub("\n", text))
    return {int(number) for listed in lists for number in re.findall("[0-9]+", listed)}


def issues_closed_by(db: Database, project_id: int, texts: Iterable[str]) -> list[Row]:
    """The project's open issues that these texts close once they reach its default branch."""
    numbers = {number for text in texts for number in closed_numbers(text)}
    return [issue for issue in _numbered(db, "issues", project_id, numbers) if issue.state == "opened"]


def mentioned_in(db: Database, project_id: int, text: str) -> dict[str, dict[str, int]]:
    """What a text refers to in the project: by each reference, the column and id by which an event names it."""
    references = re.findall(REFERENCE, _CODE.sub("\n", text))
    found = {}
    for sigil, table in TABLES.items():
        numbers = {int(number) for its_sigil, number in references if its_sigil == sigil}
        for ticket in _numbered(db, table, project_id, numbers):
            found[f"{sigil}{ticket.number}"] = {f"{table.removesuffix('s')}_id": ticket.id}
    return found


def note_mentions(
    visit: Visit, project_id: int, text: str, *, reference: str = "", commit_id: str | None = None
) -> None:
    """Say once, in the timeline of all that a text refers to, that this ticket or this commit mentions it."""
    for target, key in mentioned_in(visit.db, project_id, text).items():
        source = {"detail": reference, "commit_id": commit_id, **key}
        if target != reference and not visit.db.find("events", action="mentioned", **source):
            record(visit, project_id, "mentioned", **source)


def _numbered(db: Database, table: str, project_id: int, numbers: set[int]) -> list[Row]:
    sql = f"SELECT * FROM {table} WHERE project_id = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number"
    return db.all(sql, project_id, json.dumps(sorted(numbers))) if numbers else []
