"""The texts of seeded threads. Each is written a few dozen ways, which all mailboxes share to keep seeding quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.money import dollars
from webenv_sites.kit.pictures import COLORS, Traits
from webenv_sites.kit.prose import Grammar, vocabularies
from webenv_sites.mail.attachments import keep_file, stored_files
from webenv_sites.mail.parties import Party

words = vocabularies(Path(__file__).parent / "data")
THEMES = ("friends", "work", "companies", "spam")
_VERSIONS = 16


@dataclass(frozen=True)
class Story:
    """A thread's words. The owner and one other person take turns, unless a company writes or a group does."""

    subject: str
    turns: tuple[str, ...]
    files: str
    """Those of the first message."""
    company: Party | None
    owner_begins: bool
    is_group: bool
    label: str
    folder: str


Stories = Mapping[str, list[list[Story]]]
"""By theme, the versions of each story."""


@cache
def grammar() -> Grammar:
    return Grammar(words("phrases")["grammar"])


def as_letter(rng: Random, text: str, sender: Party, recipient: Party | None) -> str:
    """The text between a greeting and a name, in one of the ways that people write. None stands for a group."""
    frame = pick(rng, words("phrases")["frames" if recipient else "group_frames"])
    return str(frame.format(text=text, me=sender.first_name, you=recipient and recipient.first_name))


def write_stories(db: Database, world_seed: int) -> Stories:
    rng = stream(world_seed, "mail", "stories")
    return {
        theme: [[_story(db, rng, plot) for _ in range(_VERSIONS)] for plot in words(theme)["stories"]]
        for theme in THEMES
    }


def _story(db: Database, rng: Random, plot: Mapping[str, Any]) -> Story:
    facts = {name: pick(rng, options) for name, options in (words("phrases")["facts"] | plot.get("facts", {})).items()}
    facts |= {
        "amount": dollars(between(rng, 1200, 16000)),
        "count": str(between(rng, 3, 19)),
        "code": str(between(rng, 10_000, 99_999)),
    }

    def expand(pattern: str) -> str:
        return grammar().expand(pattern, rng, **facts)

    files = []
    if "file" in plot:
        files.append(keep_file(db, expand(plot["file"]), expand(plot["content"]).encode()))
    if "photo" in plot:
        photo = Traits(plot["photo"], pick(rng, COLORS), scene=pick(rng, ("table", "grass")))
        files.append(keep_file(db, f"IMG_{between(rng, 1000, 9999)}.jpg", photo))
    return Story(
        subject=expand(plot["subject"]),
        turns=tuple(map(expand, plot["turns"])),
        files=stored_files(files),
        company=Party(*plot["from"]) if "from" in plot else None,
        owner_begins=plot.get("mine", False),
        is_group=plot.get("group", False),
        label=plot.get("label", ""),
        folder=plot.get("folder", ""),
    )
