"""The population's accounts, and a few more that look like some of them."""

from dataclasses import dataclass, replace
from datetime import datetime
from random import Random
from typing import NamedTuple

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.forum.seed.basics import FIRST_FORUM, OPENED, words
from webenv_sites.forum.seed.voices import VOICES, Voice
from webenv_sites.kit.chance import between, moment, moments, pick, shuffled
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.people import Person, population
from webenv_sites.kit.prose import Grammar

_EARLY_SHARE = 0.4
_GRUMPY_SHARE = 0.15
_LOOK_ALIKES = 90
_SECOND_ACCOUNT_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Member:
    id: int
    person: Person
    joined: datetime
    rudeness: float
    """The share of their comments that are rude."""
    voice: Voice


class _Newcomer(NamedTuple):
    joined: datetime
    person: Person
    like: Person | None = None
    """Whose name theirs resembles."""
    same_person: bool = False


def add_members(db: Database, world_seed: int) -> list[Member]:
    """In the order in which they joined, which is that of their ids."""
    rng = stream(world_seed, "forum", "members")
    people = shuffled(rng, population(world_seed))
    early = int(len(people) * _EARLY_SHARE)
    joined = moments(rng, early, OPENED, FIRST_FORUM) + moments(rng, len(people) - early, FIRST_FORUM, START - 9 * DAY)
    newcomers = [_Newcomer(when, person) for when, person in zip(joined, people, strict=True)]
    newcomers += _look_alikes(rng, people, people[:early])
    newcomers.sort(key=lambda newcomer: newcomer.joined)
    members = [
        Member(number, each.person, each.joined, 0.22 if rng.random() < _GRUMPY_SHARE else 0.02, VOICES.pick(rng))
        for number, each in enumerate(newcomers, 1)
    ]
    db.insert_many("users", [_account(rng, member) for member in members])
    ids = {member.person.username: member.id for member in members}
    for each in newcomers:
        if each.like:
            pair = {"user_id": ids[each.person.username], "like_id": ids[each.like.username]}
            db.insert("look_alikes", same_person=each.same_person, **pair)
    return members


def _look_alikes(rng: Random, everyone: list[Person], earliest: list[Person]) -> list[_Newcomer]:
    """Second accounts of early members, and strangers whose names differ from theirs by one character."""
    taken = {person.username for person in everyone}
    found = []
    for like in shuffled(rng, earliest)[:_LOOK_ALIKES]:
        same_person = rng.random() < _SECOND_ACCOUNT_SHARE
        name = (
            like.username + pick(rng, ("2", "_alt", "_new", "_again")) if same_person else _one_off(rng, like.username)
        )
        if name not in taken:
            taken.add(name)
            owner = like if same_person else replace(pick(rng, everyone), first_name=like.first_name)
            person = replace(owner, username=name, email=f"{name}@sparebox.example")
            found.append(_Newcomer(moment(rng, FIRST_FORUM, START - 200 * DAY), person, like, same_person))
    return found


def _one_off(rng: Random, name: str) -> str:
    """With another last digit, or else with one letter doubled."""
    if name[-1].isdigit():
        return f"{name[:-1]}{(int(name[-1]) + between(rng, 1, 9)) % 10}"
    at = pick(rng, [place for place, letter in enumerate(name) if place and letter.isalpha()])
    return name[:at] + name[at] + name[at:]


def _account(rng: Random, member: Member) -> dict[str, object]:
    person = member.person
    return {
        "id": member.id,
        **person.login,
        "bio": _bio(rng, person) if rng.random() < 0.7 and len(person.interests) > 1 else "",
        "created_at": stamp(member.joined),
    }


def _bio(rng: Random, person: Person) -> str:
    interests = {"interest": person.interests[0], "other_interest": person.interests[1]}
    facts = {"first": person.first_name, "occupation": person.occupation, "city": person.address.city}
    return Grammar().expand(pick(rng, words("members")["bios"]), rng, **facts, **interests)
