"""The code host's own kinds of field, and the rules for paths."""

import re
from dataclasses import dataclass
from typing import Any

from webenv.world import Database
from webenv_sites.kit import Fields, Filters, Form, Visit
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.fields import Choice, Choices, Field, Invalid, LongText, Radios, Text
from webenv_sites.kit.prose import slugify

NOBODY, ANYBODY = "None", "Any"
LABEL_COLOR = "#0a6e78"
_RESERVED_PATHS = {
    *("dashboard", "explore", "groups", "help", "login", "logout", "projects", "register", "search", "static", "users"),
    *(NOBODY.lower(), ANYBODY.lower()),
}
_MOST_PEOPLE = 30

DESCRIPTION = LongText("Description", required=False, longest=20_000, hint="You can use Markdown.")
COMMENT = LongText("Add a comment", longest=20_000)
VISIBILITY = Radios(
    "Visibility",
    options={"private": "Private", "internal": "Internal", "public": "Public"},
    default="private",
    hint="Private is for members only, internal for anyone who is signed in, and public for everyone.",
)


@dataclass(frozen=True, kw_only=True)
class Slug(Text):
    """One segment of an address."""

    longest: int = 60
    pattern: str = r"[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?"
    mismatch: str = "Use letters, digits, “-”, “_” and “.”, and start and end with a letter or digit."


@dataclass(frozen=True, kw_only=True)
class Source(LongText):
    """A file's text, exactly as typed but for the browser's line ends."""

    required: bool = False
    longest: int = 200_000

    def tidy(self, text: str) -> str:
        return text.replace("\r\n", "\n")


@dataclass(frozen=True, kw_only=True)
class Sought(Choice):
    """A filter's dropdown of names. An address with any other name gets a message, and so an empty list."""

    required: bool = False
    typed = True

    def parse(self, entered: Any) -> Any:
        try:
            return super().parse(entered)
        except Invalid:
            raise Invalid(f"No {self.label.lower()} matches “{entered[:60]}”.") from None


@dataclass(frozen=True, kw_only=True)
class Selections(Choices):
    """Several dropdowns like `Sought` of one name, any of which may be left empty."""

    typed = True

    def parse(self, entered: list[str]) -> tuple[Any, ...]:
        one = Sought(self.label, options=self.options)
        return super().parse([one.parse(text) for text in entered])

    def take(self, sent: Sent, name: str) -> list[str]:
        return [value for value in sent.all(name) if value]


@dataclass(frozen=True, kw_only=True)
class Person(Field):
    """Its value is a username, however the person was named, or one of `words`."""

    db: Database
    words: tuple[str, ...] = ()
    required: bool = False

    def parse(self, entered: str) -> str:
        words = [word for word in self.words if word.lower() == entered.lower()]
        return words[0] if words else _username(self.db, entered)


@dataclass(frozen=True, kw_only=True)
class People(Field):
    """Usernames, from any number of boxes that each hold names separated by commas."""

    db: Database
    missing = "Choose at least one person."

    def take(self, sent: Sent, name: str) -> str:
        parts = (self.tidy(part) for value in sent.all(name) for part in value.split(","))
        return ", ".join(part for part in parts if part)

    def parse(self, entered: str) -> list[str]:
        names = entered.split(", ")
        if len(names) > _MOST_PEOPLE:
            raise Invalid(f"Choose at most {_MOST_PEOPLE} people at a time.")
        return list(dict.fromkeys(_username(self.db, name) for name in names))


def _username(db: Database, text: str) -> str:
    found: list[str] = db.column("SELECT username FROM users WHERE username = ? OR email = ?", text.lstrip("@"), text)
    found = found or db.column("SELECT username FROM users WHERE name = ? COLLATE NOCASE", text)
    if len(found) > 1:
        raise Invalid(f"Several people are called {text}. Choose one by username.")
    if not found:
        raise Invalid(f"No user matches “{text[:60]}”.")
    return found[0]


def strict_filters(visit: Visit, fields: Fields) -> Filters:
    """Filters that keep a refused value in the list's other addresses, so that no tab leads to a wider list."""
    filters = visit.filters(fields)
    filters.values |= {name: filters.entered[name] for name in filters.errors}
    return filters


def chosen_slug(form: Form) -> str:
    """The form's `slug` or, if that was left empty, one made from its `name`."""
    slug: str = form["slug"] or re.sub(r"[^_.]+", lambda run: slugify(run[0]), form["name"])[:60].strip("._-")
    if not slug and "name" not in form.errors:
        form.reject("slug", "No address can be made from this name. Enter one here.")
    return slug


def is_path_taken(db: Database, path: str) -> bool:
    """Users, groups and the site's own pages share the first segment of an address."""
    return bool(path.lower() in _RESERVED_PATHS or db.find("users", username=path) or db.find("groups", path=path))
