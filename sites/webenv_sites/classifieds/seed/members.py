"""The population's accounts. Some people have opened a second one."""

from dataclasses import dataclass, replace
from datetime import timedelta
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import moments, pick, shuffled
from webenv_sites.kit.people import Person, population
from webenv_sites.kit.places import CITIES

FIRST_LISTING = START - timedelta(days=180)
"""Everyone had joined by then."""
_OPENED = START - timedelta(days=2200)
_SHARE_WITH_PHONE = 0.7
_SECOND_ACCOUNTS = 90
_ENDINGS = ("2", "_new", ".sells", "_shop", "99")


@dataclass(frozen=True)
class Member:
    """As much of an account as its listings tell."""

    id: int
    first_name: str
    city: str
    other_account: int | None = None
    """The id of the same person's other account."""


def add_members(db: Database, world_seed: int) -> list[Member]:
    rng = stream(world_seed, "classifieds", "members")
    everyone = population(world_seed)
    taken = {text for person in everyone for text in (person.username, person.email)}
    again = (_signed_up_again(rng, person) for person in shuffled(rng, everyone)[:_SECOND_ACCOUNTS])
    people = shuffled(rng, [*everyone, *(each for each in again if taken.isdisjoint((each.username, each.email)))])
    accounts: dict[str, list[int]] = {}
    for number, person in enumerate(people, 1):
        accounts.setdefault(person.phone, []).append(number)
    members, rows = [], []
    joined = moments(rng, len(people), _OPENED, FIRST_LISTING)
    for number, person in enumerate(people, 1):
        other = next((each for each in accounts[person.phone] if each != number), None)
        members.append(Member(number, person.first_name, person.address.city, other))
        # The phone number is what shows that two accounts are one person's.
        phone = person.phone if other or rng.random() < _SHARE_WITH_PHONE else ""
        contact = {"name": person.name, "phone": phone, "city": person.address.city}
        rows.append({"id": number, **person.login, **contact, "created_at": stamp(joined[number - 1])})
    db.insert_many("users", rows)
    return members


def _signed_up_again(rng: Random, person: Person) -> Person:
    """With the same name and phone number. Half of them give another city."""
    mailbox, provider = person.email.split("@")
    city = pick(rng, CITIES).name if rng.random() < 0.5 else person.address.city
    return replace(
        person,
        username=person.username + pick(rng, _ENDINGS),
        email=f"{mailbox}{pick(rng, _ENDINGS)}@{provider}",
        address=replace(person.address, city=city),
    )
