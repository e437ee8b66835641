"""Senders and recipients: how they are stored, typed and looked up."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from webenv.world import Database, Row
from webenv_sites.kit.fields import Invalid, Text

MOST_RECIPIENTS = 20
_ADDRESS = r"[\w.+'-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,5}"
_ENTRY = re.compile(rf"[^<>@]*<({_ADDRESS})>|({_ADDRESS})", re.ASCII | re.IGNORECASE)
_QUOTED_NAME = re.compile(r'"[^"]*"')
_TAG = re.compile(r"\+[^@]*")


class Party(NamedTuple):
    """A person or an organisation. The name may be empty."""

    name: str
    address: str

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name else self.address

    @property
    def first_name(self) -> str:
        return self.name.partition(" ")[0] or self.address


POSTMASTER = Party("Mail Delivery Service", "postmaster@wrenpost.example")


def party_of(user: Row) -> Party:
    return Party(user.name, user.email)


def sender_of(message: Row) -> Party:
    return Party(message.sender_name, message.sender)


def stored_parties(parties: Iterable[Party]) -> str:
    return json.dumps(list(parties), ensure_ascii=False)


def read_parties(stored: str) -> list[Party]:
    return [Party(*pair) for pair in json.loads(stored)]


def owner_of(db: Database, address: str) -> Row | None:
    """The user whose mailbox takes mail for this address. As elsewhere, `ann+shop@` reaches `ann@`."""
    return db.first("SELECT * FROM users WHERE email = ?1 OR other_email = ?1", _TAG.sub("", address))


def address_list(db: Database, addresses: Iterable[str]) -> str:
    """Addresses as the `sent` table holds them, so that every way to name the same people is the same text."""
    main = {owner.email if (owner := owner_of(db, address)) else address.lower() for address in addresses}
    return ", ".join(sorted(main))


def typed_addresses(text: str) -> list[str]:
    """The addresses in a To or Cc field, each once. Raises `Invalid` for an entry that is none."""
    addresses = []
    for entry in filter(None, map(str.strip, re.split("[,;]", _QUOTED_NAME.sub("", text)))):
        if not (found := _ENTRY.fullmatch(entry)):
            raise Invalid(f"“{entry[:60]}” is not an email address. Put commas between addresses.")
        addresses.append((found[1] or found[2]).lower())
    return list(dict.fromkeys(addresses))


@dataclass(frozen=True, kw_only=True)
class Recipients(Text):
    """A To or Cc field. Its value is the text, which `typed_addresses` can read."""

    required: bool = False
    longest: int = 2000

    def parse(self, entered: str) -> str:
        typed_addresses(super().parse(entered))
        return entered
