"""Mail that a template adds to a mailbox. In mid-episode, use `webenv_sites.mail.delivery.deliver` by itself."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from webenv.world import Database, Row, World
from webenv.world.clock import START, stamp
from webenv_sites.kit import chance
from webenv_sites.kit.dates import HOUR
from webenv_sites.kit.pictures import Picture
from webenv_sites.mail.attachments import keep_file
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.ids import new_id
from webenv_sites.mail.parties import Party, owner_of, party_of
from webenv_sites.mail.seed.mailboxes import answer_moment, is_left_unread, waking_moment
from webenv_sites.mail.seed.stories import as_letter, grammar
from webenv_sites.mail.sending import prefixed
from webenv_tasks.kit import draw_several

Files = Mapping[str, bytes | Picture]
"""Attachments by their names."""


@dataclass(frozen=True)
class Planter:
    """Plants mail in one user's mailbox. It is greeted, signed and marked as read as seeded mail is."""

    world: World
    rng: Random
    user: Row

    @property
    def db(self) -> Database:
        return self.world["mail"]

    @property
    def me(self) -> Party:
        return party_of(self.user)

    def say(self, pattern: str, /, **facts: object) -> str:
        """One of the ways to put a pattern of `webenv_sites.kit.prose.Grammar`."""
        return grammar().expand(pattern, self.rng, **{name: str(fact) for name, fact in facts.items()})

    def moments(self, count: int, oldest: int = 40, newest: int = 2) -> list[str]:
        """Moments on different days, earliest first, from `oldest` to `newest` days ago."""
        days = sorted(draw_several(self.rng, range(newest, oldest + 1), count), reverse=True)
        return [stamp(waking_moment(self.rng, days_ago)) for days_ago in days]

    def moment_after(self, event: str) -> str:
        """A moment after one that is over three hours past, early enough for an answer to follow."""
        return stamp(chance.moment(self.rng, datetime.fromisoformat(event) + HOUR, START - 2 * HOUR))

    def begin(
        self,
        sender: Party,
        subject: str,
        text: str,
        moment: str,
        *,
        to: Sequence[Party] = (),
        files: Files | None = None,
    ) -> Row:
        """Begin a thread, and return the user's copy of the message. It goes to the user unless `to` says otherwise."""
        return self._deliver(sender, to, subject, text, moment, None, files)

    def answer(
        self,
        earlier: Row,
        sender: Party,
        text: str,
        moment: str = "",
        *,
        to: Sequence[Party] = (),
        files: Files | None = None,
    ) -> Row:
        """Continue the thread of an earlier message, by default soon after it. The user answers its sender."""
        moment = moment or stamp(answer_moment(self.rng, datetime.fromisoformat(earlier.sent_at)))
        if sender == self.me and not to:
            to = [Party(earlier.sender_name, earlier.sender)]
        if sender == self.me:
            self.db.update("messages", {"thread_id": earlier.thread_id}, unread=0)
        return self._deliver(sender, to, prefixed("Re", earlier.subject), text, moment, earlier.thread_id, files)

    def put(self, message: Row, folder_id: int) -> None:
        """Have a message's thread start the episode in this folder. Call it after the thread's last message."""
        self.db.update("threads", message.thread_id, folder_id=folder_id, home_id=folder_id)

    def label(self, name: str) -> int:
        """Give the user a label that the seed data does not use, and return its id."""
        label_id = new_id(self.db, "labels", self.user.id, "label", name.casefold())
        return self.db.insert("labels", id=label_id, user_id=self.user.id, name=name)

    def draft(self, to: Party, subject: str, body: str, moment: str) -> Row:
        draft_id = new_id(self.db, "drafts", self.user.id, body, moment)
        values = {"recipients": to.address, "cc": "", "subject": subject, "body": body, "files": "[]"}
        self.db.insert("drafts", id=draft_id, user_id=self.user.id, kind="new", written_at=moment, **values)
        return self.db.find("drafts", id=draft_id)[0]

    def _deliver(
        self,
        sender: Party,
        to: Sequence[Party],
        subject: str,
        text: str,
        moment: str,
        thread: int | None,
        files: Files | None,
    ) -> Row:
        to = to or [self.me]
        if owner_of(self.db, sender.address):
            text = as_letter(self.rng, text, sender, to[0] if len(to) == 1 and to[0].name else None)
        attachments = [keep_file(self.db, name, content) for name, content in (files or {}).items()]
        copy = deliver(self.db, sender, to, subject, text, moment, thread=thread, attachments=attachments)[self.user.id]
        if not is_left_unread(self.rng, datetime.fromisoformat(moment)):
            self.db.update("messages", {"thread_id": copy.thread_id}, unread=0)
        return copy


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
