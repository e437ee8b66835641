"""Searching a mailbox by words and operators. A thread is found if one of its messages meets them all."""

import re
from dataclasses import dataclass
from typing import Any

from webenv_sites.kit import Where, match_words, search_index
from webenv_sites.kit.fields import Date, Invalid
from webenv_sites.mail.ids import DELETED, id_range
from webenv_sites.mail.mailbox import KEPT, VIEWS, Mailbox

Condition = tuple[str, *tuple[Any, ...]]
"""SQL on `threads t` and `messages m`, and its parameters."""

_OPERATORS = "from|to|cc|subject|filename|has|is|label|in|before|after"
_TERM = re.compile(rf'(-?)(?:({_OPERATORS}):\s*)?("[^"]*"|\S+)', re.IGNORECASE)
_INDEXED = "m.id IN (SELECT rowid FROM message_search WHERE message_search MATCH ?)"
_COLUMNS = {"from": "sender", "to": "recipients cc", "cc": "cc", "subject": "subject", "filename": "files"}
_FIXED = {
    ("from", "me"): "m.outgoing",
    ("to", "me"): "m.incoming",
    ("has", "attachment"): "m.files != '[]'",
    ("is", "unread"): "m.unread",
    ("is", "read"): "NOT EXISTS (SELECT 1 FROM messages WHERE thread_id = t.id AND unread)",
    ("is", "starred"): "t.id IN stars",
    ("in", "anywhere"): "1",
    **{("in", name): condition for name, (_, condition) in VIEWS.items()},
}
_MOST_TERMS = 20


@dataclass(frozen=True)
class Search:
    """A query for threads, each with the column `near`, which is 1 if it only comes near the words."""

    sql: str
    parameters: list[Any]
    corrected: str
    """The whole search with its misspellings mended, or empty."""


def search(mailbox: Mailbox, text: str) -> Search:
    """Raises `Invalid` if an operator has a value that it cannot take."""
    terms = list(_TERM.finditer(text))
    if len(terms) > _MOST_TERMS:
        raise Invalid(f"Search for at most {_MOST_TERMS} words and operators at once.")
    _index(mailbox)
    is_placed = any(not term[1] and (term[2] or "").lower() == "in" for term in terms)
    where = Where(f"t.user_id = ? AND t.folder_id != {DELETED} AND {'1' if is_placed else KEPT}", mailbox.user.id)
    words, others = [], []
    for term in terms:
        negated, operator, value = term.groups("")
        if negated or operator or value.startswith('"'):
            sql, *parameters = _condition(mailbox, operator.lower(), value.strip('"'))
            where.add(f"NOT ({sql})" if negated else sql, *parameters)
            others.append(term[0])
        else:
            words.append(value)
    near, source, corrected = "0", "threads t CROSS JOIN messages m ON m.thread_id = t.id", ""
    if words:
        found = search_index(mailbox.db, "message_search", " ".join(words))
        near = "min(found.near) > 0"
        source = f"{found} found CROSS JOIN messages m ON m.id = found.id CROSS JOIN threads t ON t.id = m.thread_id"
        corrected = found.corrected and " ".join([*others, found.corrected])
    return Search(f"SELECT t.*, {near} AS near FROM {source} WHERE {where} GROUP BY t.id", where.parameters, corrected)


def _condition(mailbox: Mailbox, operator: str, value: str) -> Condition:
    if fixed := _FIXED.get((operator, value.lower())):
        return (fixed,)
    if operator in _COLUMNS:
        return _INDEXED, f"{{{_COLUMNS[operator]}}}: ({_phrase(value)})"
    if operator in ("before", "after"):
        return f"m.sent_at {'<' if operator == 'before' else '>='} ?", _day(operator, value)
    if operator == "label":
        return "t.id IN (SELECT thread_id FROM thread_labels WHERE label_id = ?)", _named(mailbox, "label", value)
    if operator == "in":
        return "t.folder_id = ?", _named(mailbox, "folder", value)
    if operator:
        known = ", ".join(f"{name}:{word}" for name, word in _FIXED if name == operator)
        raise Invalid(f"There is no {operator}:{value}. Use {known}.")
    return _INDEXED, _phrase(value)


def _phrase(text: str) -> str:
    """An FTS5 query for these words next to each other."""
    return match_words("-".join(text.split()))


def _day(operator: str, value: str) -> str:
    try:
        return Date("").parse(value.replace("/", "-") if re.match(r"\d{4}/", value) else value)
    except Invalid:
        raise Invalid(f"Write the day after {operator}: as YYYY-MM-DD, such as {operator}:2025-03-28.") from None


def _named(mailbox: Mailbox, noun: str, name: str) -> int:
    """A hyphen may stand for a space, so that a name needs no quotation marks."""
    for row in mailbox.labels if noun == "label" else mailbox.folders:
        if name.casefold() in (row.name.casefold(), row.name.casefold().replace(" ", "-")):
            return int(row.id)
    raise Invalid(f"You have no {noun} “{name}”. Put a name with spaces in quotation marks.")


def _index(mailbox: Mailbox) -> None:
    """Make the index hold this mailbox's messages and no others, so that no correction comes from other mail."""
    own = "SELECT id FROM messages WHERE id BETWEEN ?1 AND ?2"
    bounds = id_range(mailbox.user.id)
    mailbox.db.run(f"DELETE FROM message_search WHERE rowid NOT IN ({own})", *bounds)
    sql = """
        INSERT INTO message_search (rowid, subject, body, sender, recipients, cc, files)
        SELECT m.id, subject, body || ' ' || iif(quoted LIKE '---%', quoted, ''), sender_name || ' ' || sender,
            recipients, cc, (SELECT group_concat(value ->> 0, ' ') FROM json_each(files))
        FROM messages m WHERE m.id BETWEEN ? AND ? AND m.id NOT IN (SELECT rowid FROM message_search)
    """
    mailbox.db.run(sql, *bounds)
