"""What a mailbox's owner writes: a new message, a reply or a forward, and sending it."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from webenv.seeding import stable_hash
from webenv.world import Database, Row
from webenv_sites.kit import moment
from webenv_sites.kit.prose import series
from webenv_sites.mail.attachments import Attachment, read_files, stored_files
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.parties import (
    POSTMASTER,
    Party,
    address_list,
    owner_of,
    party_of,
    read_parties,
    sender_of,
    typed_addresses,
)

Kind = Literal["new", "reply", "forward"]
LONGEST_SUBJECT = 200
NO_SUBJECT = "(no subject)"
FORWARDED = "---------- Forwarded message ----------"
_LONGEST_QUOTE = 40_000
_PREFIXES = re.compile(r"^(?:(?:re|fwd): )+", re.IGNORECASE)


@dataclass(frozen=True)
class Letter:
    """A message that is being written. `recipients` and `cc` are as typed, and `original` is what it answers."""

    kind: Kind = "new"
    original: Row | None = None
    recipients: str = ""
    cc: str = ""
    subject: str = ""
    body: str = ""
    attachments: tuple[Attachment, ...] = ()

    @property
    def quoted(self) -> str:
        if self.original is None:
            return ""
        return forwarded_text(self.original) if self.kind == "forward" else quoted_text(self.original)


def reply_to(db: Database, user: Row, message: Row, *, to_all: bool = False) -> Letter:
    """A reply to one's own message goes to the people whom that was for."""
    addressed = read_parties(message.recipients)
    to = addressed if message.outgoing else [sender_of(message)]
    others = [*addressed, *read_parties(message.cc)] if to_all else []
    cc = [party for party in others if party not in to and owner_of(db, party.address) != user]
    return Letter("reply", message, _typed(to), _typed(cc), prefixed("Re", message.subject))


def forward_of(message: Row) -> Letter:
    subject = prefixed("Fwd", message.subject)
    return Letter("forward", message, subject=subject, attachments=tuple(read_files(message.files)))


def prefixed(prefix: str, subject: str) -> str:
    return f"{prefix}: {_PREFIXES.sub('', subject)}"[:LONGEST_SUBJECT].rstrip()


def quoted_text(message: Row) -> str:
    lines = "\n".join(f"> {line}".rstrip() for line in message.body.splitlines())
    return f"On {moment(message.sent_at)}, {sender_of(message)} wrote:\n{lines}"


def forwarded_text(message: Row) -> str:
    heading = [
        FORWARDED,
        f"From: {sender_of(message)}",
        f"Date: {moment(message.sent_at)}",
        f"Subject: {message.subject}",
        f"To: {', '.join(map(str, read_parties(message.recipients)))}",
    ]
    return "\n\n".join(filter(None, ["\n".join(heading), message.body, message.quoted]))[:_LONGEST_QUOTE]


def send(db: Database, user: Row, letter: Letter, now: str) -> tuple[Row, list[str]]:
    """Send it, and return the sender's copy and the addresses that it bounced from."""
    to = typed_addresses(letter.recipients)
    cc = [address for address in typed_addresses(letter.cc) if address not in to]
    subject = letter.subject or NO_SUBJECT
    original = letter.original
    known = {address: _known_party(db, user, address) for address in (*to, *cc)}
    table = "sent" if any(known.values()) else "undelivered"
    number = db.value(f"SELECT coalesce(max(id), 0) + 1 FROM {table}")
    copy = deliver(
        db,
        party_of(user),
        [known[address] or Party("", address) for address in to],
        subject,
        letter.body,
        now,
        cc=[known[address] or Party("", address) for address in cc],
        thread=original.thread_id if original else stable_hash(table, number),
        attachments=letter.attachments,
        quoted=letter.quoted,
    )[user.id]
    written = {"id": number, "user_id": user.id, "written_at": now, **_as_meant(db, letter)}
    if table == "sent":
        people = {"recipients": to, "cc": cc, "everyone": [*to, *cc]}
        lists = {column: address_list(db, addresses) for column, addresses in people.items()}
        db.insert(table, **written, **lists, files=stored_files(letter.attachments))
    else:
        db.insert(table, **written, copy_id=copy.id)
    if unknown := [address for address, party in known.items() if party is None]:
        bounce(db, user, copy, unknown)
    return copy, unknown


def _as_meant(db: Database, letter: Letter) -> dict[str, Any]:
    """What a letter is graded as. Forwarding one's own message that reached nobody is sending that again."""
    original = letter.original
    meant = {
        "kind": letter.kind,
        "thread_id": None,
        "message_id": None,
        "subject": letter.subject or NO_SUBJECT,
        "body": letter.body,
    }
    # A notice of a bounce lies in a thread, but whoever forwards it has not passed on that thread's mail.
    if original is None or (letter.kind == "forward" and original.sender == POSTMASTER.address):
        return meant
    tries = db.find("undelivered", copy_id=original.id) if letter.kind == "forward" else []
    if not tries:
        return meant | {"thread_id": original.thread_id, "message_id": original.id}
    body = "\n\n".join(filter(None, [letter.body, tries[0].body]))
    return {column: tries[0][column] for column in meant} | {"body": body}


def _typed(parties: list[Party]) -> str:
    return ", ".join(dict.fromkeys(party.address for party in parties))


def _known_party(db: Database, user: Row, address: str) -> Party | None:
    """An address exists if it has a mailbox or if mail has shown it to the user, as a company's does."""
    if owner := owner_of(db, address):
        return Party(owner.name, address)
    contacts = db.find("contacts", user_id=user.id, address=address)
    return Party(contacts[0].name, address) if contacts else None


def bounce(db: Database, user: Row, copy: Row, addresses: list[str]) -> None:
    """Tell the user, in the thread of their copy of a message, that it did not reach these addresses."""
    body = (
        f"Your message was not delivered to {series(addresses)}, because there is no such mailbox.\n\n"
        "Check the spelling and send it again. Any other recipients have received it."
    )
    deliver(
        db, POSTMASTER, [party_of(user)], f"Undeliverable: {copy.subject}", body, copy.sent_at, thread=copy.thread_id
    )
