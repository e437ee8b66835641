"""Fields in which a visitor names a forum or a member."""

import re
from dataclasses import dataclass

from webenv.world import Row
from webenv_sites.kit import Form, Visit
from webenv_sites.kit.fields import Text


@dataclass(frozen=True, kw_only=True)
class Name(Text):
    """People write `f/books` and `@ann` as readily as `books` and `ann`."""

    longest: int = 40

    def tidy(self, text: str) -> str:
        return re.sub(r"^(?:/?[fu]/|[@ ])+", "", super().tidy(text))


def named_forum(visit: Visit, form: Form, field: str = "forum") -> Row | None:
    """The forum that was entered. A name that no forum has gets a message."""
    return _named(visit, form, field, "SELECT * FROM forums WHERE name = ?", "There is no forum with this name.")


def named_member(visit: Visit, form: Form, field: str) -> Row | None:
    return _named(visit, form, field, "SELECT * FROM users WHERE username = ?", "There is no member with this name.")


def _named(visit: Visit, form: Form, field: str, sql: str, message: str) -> Row | None:
    if not form.submitted or not form[field] or field in form.errors:
        return None
    if (row := visit.db.first(sql, form[field])) is None:
        form.reject(field, message)
    return row
