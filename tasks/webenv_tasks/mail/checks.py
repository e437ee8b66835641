"""Checks on what a mailbox's owner sent and filed. Reading needs none, since it is never graded."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from webenv.world import Row, World
from webenv_evaluators import ANY, Inserted, Matcher, SameText, Satisfies
from webenv_sites.mail.attachments import Attachment, content_key, read_files
from webenv_sites.mail.parties import Party, address_list, party_of, sender_of, typed_addresses
from webenv_sites.mail.sending import reply_to

_GREETING = "hi|hello|hey|dear|good morning"
_CLOSING = "thanks|thank you|many thanks|best|all the best|(?:best |kind )?regards|best wishes|cheers|sincerely"


def letter_forms(typed: str, people: Sequence[Party]) -> list[str]:
    """A text as it is, and without its greeting, its closing or both. They may name these people."""
    names = "|".join(re.escape(name) for each in people for name in (each.name, each.first_name) if name)
    whom = f"(?:{names}|all|everyone|there)"
    greeting = rf"(?:(?:{_GREETING})(?: {whom})?|{whom})(?:[,!:]\s+|\.?\s*\n)"
    closing = rf"(?:\n|(?<=[.!]) ) *(?:(?:{_CLOSING})[,.!]?\s*(?:{names})?|-? ?(?:{names}))\.?"
    ungreeted = re.sub(f"^{greeting}", "", typed, flags=re.IGNORECASE)
    forms = [re.sub(f"{closing}$", "", each, flags=re.IGNORECASE) for each in (typed, ungreeted)]
    return list(dict.fromkeys(form.strip() for form in (typed, ungreeted, *forms)))


@dataclass(frozen=True)
class InLetter(Matcher):
    """A matcher for a text, by itself or with a greeting before it and a closing and a name after it."""

    text: Matcher
    people: Sequence[Party]

    def matches(self, value: Any) -> bool:
        return any(map(self.text.matches, letter_forms(str(value or ""), self.people)))

    def demanded_text(self) -> Sequence[str]:
        return self.text.demanded_text()

    def __str__(self) -> str:
        return str(self.text)


def replied(world: World, user: Row, message: Row, text: Matcher, *, to_all: bool = False) -> Inserted:
    """A reply in the message's thread, to its sender or to all. `text` is given only what was typed.

    For the answer to a question, `text` is `webenv_tasks.kit.matchers.stating(kind)`.
    """
    db = world["mail"]
    letter = reply_to(db, user, message, to_all=to_all)
    return Inserted(
        "mail.sent",
        user_id=user.id,
        kind="reply",
        thread_id=message.thread_id,
        everyone=address_list(db, [*typed_addresses(letter.recipients), *typed_addresses(letter.cc)]),
        recipients=ANY,
        cc=ANY,
        body=InLetter(text, [party_of(user), sender_of(message)]),
    )


def forwarded(
    world: World, user: Row, message: Row, to: Party, *, cc: Sequence[Party] = (), only: str | None = None
) -> Inserted:
    """The message forwarded with any subject and note, and with its files or `only` the one of that name."""
    files = [file for file in read_files(message.files) if only in (None, file.name)]
    return _sent(
        world, user, [to], cc, kind="forward", message_id=message.id, subject=ANY, body=ANY, files=_with(files)
    )


def forwarded_notification(world: World, user: Row, thread_id: int, to: Party) -> Inserted:
    """Like `forwarded`, for mail that is yet to come. The id is that of `mail.delivery.notification_thread`."""
    return _sent(world, user, [to], (), kind="forward", thread_id=thread_id, subject=ANY, body=ANY, files=ANY)


def wrote(
    world: World,
    user: Row,
    to: Party,
    subject: Matcher,
    text: Matcher,
    *,
    cc: Sequence[Party] = (),
    files: Mapping[str, bytes] | None = None,
) -> Inserted:
    """A new message."""
    attached = _with([Attachment(name, content_key(content)) for name, content in (files or {}).items()])
    body = InLetter(text, [party_of(user), to])
    return _sent(world, user, [to], cc, kind="new", subject=subject, body=body, files=attached)


def moved(messages: Iterable[Row], folder_id: int) -> list[Inserted]:
    """The threads of these messages were last moved to this folder, in which they did not start."""
    return [Inserted("mail.filings", thread_id=message.thread_id, folder_id=folder_id) for message in messages]


def moved_to_new_folder(user: Row, messages: Iterable[Row], name: str) -> Inserted:
    filings = (Inserted("mail.filings", thread_id=message.thread_id) for message in messages)
    return Inserted("mail.folders", *filings, user_id=user.id, name=SameText(name))


def labelled(messages: Iterable[Row], label_id: int) -> list[Inserted]:
    return [Inserted("mail.thread_labels", thread_id=message.thread_id, label_id=label_id) for message in messages]


def _sent(world: World, user: Row, to: Sequence[Party], copied: Sequence[Party], /, **columns: Any) -> Inserted:
    recipients, cc = (address_list(world["mail"], (party.address for party in each)) for each in (to, copied))
    return Inserted("mail.sent", user_id=user.id, recipients=recipients, cc=cc, **columns)


def _with(files: Sequence[Attachment]) -> Matcher:
    """By content and in any order, since a file that was downloaded twice has another name."""
    keys = sorted(file.key for file in files)
    description = f"the files {[file.name for file in files]}" if files else "no files"
    return Satisfies(description, lambda stored: sorted(file.key for file in read_files(stored)) == keys)
