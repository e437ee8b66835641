"""Fills mailboxes with threads, and files them as their owners might have."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import Any

from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.dates import DAY, HOUR, MINUTE
from webenv_sites.mail.ids import ARCHIVE, INBOX, SPAM, SPAN, TRASH, id_for
from webenv_sites.mail.parties import Party, stored_parties
from webenv_sites.mail.seed.stories import Stories, Story, as_letter, words

DAYS_OF_MAIL = 75
_FRIENDS_THREADS = 40
_COLLEAGUES_THREADS = 26
_UNREAD_DAYS = 9
_FIRST_HOUR, _WAKING_SECONDS = 7, 15 * 3600


@dataclass
class _Owner:
    id: int
    party: Party
    folders: dict[str, int] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)
    contacts: dict[Party, None] = field(default_factory=dict)


def waking_moment(rng: Random, days_ago: int) -> datetime:
    """A moment in the waking hours of an earlier day."""
    morning = START.replace(hour=_FIRST_HOUR) - days_ago * DAY
    return morning + timedelta(seconds=int(rng.random() * _WAKING_SECONDS))


def answer_moment(rng: Random, asked: datetime) -> datetime:
    """Within two hours, or else the next morning."""
    soon = asked + between(rng, 4, 110) * MINUTE
    return soon if _FIRST_HOUR <= soon.hour < 23 or soon > START - 11 * HOUR else soon + 9 * HOUR


def is_left_unread(rng: Random, sent: datetime) -> bool:
    return rng.random() < (0.55 if sent > START - _UNREAD_DAYS * DAY else 0.07)


class Filler:
    """Gathers rows as tuples, in the order of their tables' columns, since there are many."""

    def __init__(self, rng: Random, stories: Stories) -> None:
        self._rng = rng
        self._stories = stories
        self._rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def fill_busy(self, user_id: int, party: Party, friends: Sequence[Party], colleagues: Sequence[Party]) -> None:
        rng, owner = self._rng, _Owner(user_id, party)
        owner.contacts = dict.fromkeys([*friends, *colleagues])
        for table, noun, ids in (("folders", "folder", owner.folders), ("labels", "label", owner.labels)):
            for name in shuffled(rng, words("phrases")[table])[: between(rng, 2, 4)]:
                ids[name] = id_for(user_id, noun, name.casefold())
                self._rows[table].append((ids[name], user_id, name))
        at_work = _COLLEAGUES_THREADS if colleagues else 0
        for story in self._some("friends", _FRIENDS_THREADS - at_work):
            self._add_thread(owner, story, friends)
        for story in self._some("work", at_work):
            self._add_thread(owner, story, colleagues)
        for story in (*self._some("companies", 22), *self._some("companies", 14)):
            self._add_thread(owner, story)
        for story in self._some("spam", between(rng, 2, 4)):
            self._add_thread(owner, story, folder_id=SPAM)
        for subject, body in shuffled(rng, words("phrases")["drafts"])[: between(rng, 0, 2)]:
            draft = ("new", None, pick(rng, friends).address, "", subject, body, "[]", stamp(self._some_moment()))
            self._rows["drafts"].append((self._new_id(owner), user_id, *draft))
        self._add_contacts(owner)

    def fill_quiet(self, user_id: int, party: Party) -> None:
        owner = _Owner(user_id, party)
        for _ in range(2):
            self._add_thread(owner, pick(self._rng, pick(self._rng, self._stories["companies"])), folder_id=INBOX)
        self._add_contacts(owner)

    def write(self, db: Database) -> None:
        for table in ("folders", "labels", "threads", "messages", "thread_labels", "stars", "drafts", "contacts"):
            rows = sorted(self._rows[table], key=lambda row: row[0])
            db.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _some(self, theme: str, count: int) -> list[Story]:
        return [pick(self._rng, versions) for versions in shuffled(self._rng, self._stories[theme])[:count]]

    def _new_id(self, owner: _Owner) -> int:
        return owner.id * SPAN + int(self._rng.random() * SPAN)

    def _some_moment(self) -> datetime:
        """Recent days have more mail, since older mail has been thrown away."""
        days_ago = int(DAYS_OF_MAIL * self._rng.random() ** 1.6)
        if days_ago:
            return waking_moment(self._rng, days_ago)
        return START - timedelta(seconds=between(self._rng, 120, 9000))

    def _add_thread(self, owner: _Owner, story: Story, people: Sequence[Party] = (), folder_id: int = 0) -> None:
        rng, thread_id = self._rng, self._new_id(owner)
        if story.company:
            others = [story.company]
            owner.contacts[story.company] = None
        else:
            others = shuffled(rng, people)[:3] if story.is_group else [pick(rng, people)]
        writers = [owner.party, *others] if story.owner_begins else [*others, owner.party]
        when, messages = self._some_moment(), []
        for position, text in enumerate(story.turns):
            if when >= START:
                break
            messages.append(self._message(owner, story, thread_id, position, writers, text, stamp(when)))
            when = answer_moment(rng, when)
        *_, is_incoming, _ = last = messages[-1]
        if is_incoming and is_left_unread(rng, when):
            messages[-1] = (*last[:-1], True)
        if story.owner_begins and len(messages) == 1:
            folder_id = ARCHIVE
        folder_id = folder_id or self._folder_for(owner, story)
        self._rows["messages"] += messages
        self._rows["threads"].append((thread_id, owner.id, story.subject, folder_id, folder_id, last[3]))
        if story.label in owner.labels and rng.random() < 0.8:
            self._rows["thread_labels"].append((thread_id, owner.labels[story.label]))
        if people and rng.random() < 0.08:
            self._rows["stars"].append((thread_id,))

    def _message(
        self, owner: _Owner, story: Story, thread_id: int, position: int, writers: list[Party], text: str, when: str
    ) -> tuple[Any, ...]:
        sender = writers[position % len(writers)]
        to = tuple(writer for writer in writers if writer is not sender)
        if story.company:
            body = text.replace("NAME", owner.party.first_name)
        else:
            body = as_letter(self._rng, text, sender, None if story.is_group else to[0])
        subject, files = (f"Re: {story.subject}", "[]") if position else (story.subject, story.files)
        is_outgoing = sender is owner.party
        content = (*sender, _stored(to), "[]", subject, body, "", files)
        return (self._new_id(owner), thread_id, position, when, *content, is_outgoing, not is_outgoing, False)

    def _folder_for(self, owner: _Owner, story: Story) -> int:
        luck = self._rng.random()
        if story.folder in owner.folders and luck < 0.5:
            return owner.folders[story.folder]
        return TRASH if luck > 0.96 else ARCHIVE if luck > 0.84 else INBOX

    def _add_contacts(self, owner: _Owner) -> None:
        self._rows["contacts"] += [(owner.id, party.address, party.name) for party in owner.contacts]


_stored = cache(stored_parties)
