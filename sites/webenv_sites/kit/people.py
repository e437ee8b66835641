"""The one population that every site draws its users from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from webenv.seeding import stream
from webenv_sites.kit import chance, passwords, places, prose
from webenv_sites.kit.chance import Weighted, between, pick, skewed
from webenv_sites.kit.places import Address, random_address
from webenv_sites.kit.prose import Grammar, slugify, vocabulary

PASSWORD = "open-sesame-42"
"""Every seeded person's password, on every site."""
SIZE = 2_400

_DATA = Path(__file__).parent / "data" / "people.toml"
_MODULES = (__file__, chance.__file__, passwords.__file__, places.__file__, prose.__file__)
SOURCES = (_DATA, places.DATA, *map(Path, _MODULES))
"""The files that the population depends on, for a store's `sources`."""

_WORDS = vocabulary(_DATA)
_GRAMMAR = Grammar(_WORDS["grammar"])
_TRADITIONS = Weighted((tradition, tradition["share"]) for tradition in _WORDS["names"])
_INTERESTS = skewed(_WORDS["interests"], head=12)
_NAMESAKE_EVERY = 80


@dataclass(frozen=True)
class Person:
    """Names may be shared. User names, mail addresses, phone numbers and homes are not."""

    username: str
    first_name: str
    last_name: str
    email: str
    phone: str
    address: Address
    occupation: str
    born: date
    interests: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"

    @property
    def login(self) -> dict[str, str]:
        """The columns of their account that signing in reads."""
        password_hash = passwords.hash_password(self.username, PASSWORD)
        return {"username": self.username, "email": self.email, "password_hash": password_hash}


@cache
def population(world_seed: int) -> tuple[Person, ...]:
    """Everyone, in no meaningful order."""
    rng = stream(world_seed, "people")
    taken: set[object] = set()
    people: list[Person] = []
    for number in range(1, SIZE + 1):
        if number % _NAMESAKE_EVERY:
            first, last = _fresh(lambda: _name(rng), taken)
        else:
            namesake = pick(rng, people)
            first, last = namesake.first_name, namesake.last_name
        people.append(_person(rng, first, last, taken))
    return tuple(people)


def random_phone(rng: Random) -> str:
    """No real number has the area code 555."""
    return f"(555) {between(rng, 200, 989)}-{between(rng, 0, 9999):04}"


def _name(rng: Random) -> tuple[str, str]:
    given = _TRADITIONS.pick(rng)
    family = given if rng.random() < 0.8 else _TRADITIONS.pick(rng)
    return pick(rng, given["first"]), pick(rng, family["last"])


def _person(rng: Random, first: str, last: str, taken: set[object]) -> Person:
    born = date(1952, 1, 1) + timedelta(days=between(rng, 0, 50 * 365))
    facts: Mapping[str, str] = {
        "first": slugify(first, ""),
        "last": slugify(last, ""),
        "f": slugify(first)[0],
        "l": slugify(last)[0],
        "year": f"{born:%y}",
    }
    return Person(
        username=_fresh(lambda: _GRAMMAR.expand("{username}", rng, **facts), taken),
        first_name=first,
        last_name=last,
        email=_fresh(lambda: _GRAMMAR.expand("{mailbox}@{provider}.example", rng, **facts), taken),
        phone=_fresh(lambda: random_phone(rng), taken),
        address=_fresh(lambda: random_address(rng), taken),
        occupation=pick(rng, _WORDS["occupations"]),
        born=born,
        interests=tuple(dict.fromkeys(_INTERESTS.pick(rng) for _ in range(3))),
    )


def _fresh(make: Callable[[], chance.T], taken: set[object]) -> chance.T:
    while (value := make()) in taken:
        pass
    taken.add(value)
    return value
