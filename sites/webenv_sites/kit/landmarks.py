"""The country's notable places, which the map shows and the wiki describes, and which regions touch."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from webenv.seeding import stream
from webenv_sites.kit import places, prose
from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.places import CAPITAL, CITIES, REGIONS, Address, City
from webenv_sites.kit.prose import Grammar, vocabulary

_DATA = Path(__file__).parent / "data" / "landmarks.toml"
_WORDS = vocabulary(_DATA)
_LARGE_CITY = 100_000

SOURCES = (Path(__file__), _DATA, Path(places.__file__), places.DATA, Path(prose.__file__))
"""The files that a store which uses landmarks depends on."""
KINDS: tuple[str, ...] = tuple(_WORDS["kinds"])
HIGHEST_HOUSE_NUMBER = 2400
BORDERS: dict[str, tuple[str, ...]] = {
    region: tuple(other for other in REGIONS if sorted((region, other)) in _WORDS["borders"]) for region in REGIONS
}
"""Each region's neighbours, in alphabetical order."""


@dataclass(frozen=True)
class Landmark:
    name: str
    """No other place in the country has it."""
    kind: str
    city: str
    """For one that is out of town, the city that it is reached from."""
    district: str
    address: Address
    out_of_town: bool
    """Airports and national parks lie at the end of a road of their own, which is not among the city's streets."""
    stem: str
    """The invented word in its name, which no other landmark has."""

    @property
    def region(self) -> str:
        return self.address.region


@cache
def landmarks(world_seed: int) -> tuple[Landmark, ...]:
    """Every landmark, city by city. A city has the same number of each kind in every world."""
    stems = (head + tail for head in _WORDS["heads"] for tail in _WORDS["tails"])
    unused = shuffled(stream("landmark names", world_seed), stems)
    return tuple(landmark for city in CITIES for landmark in _of_city(city, unused, world_seed))


def _of_city(city: City, stems: list[str], world_seed: int) -> Iterator[Landmark]:
    rng = stream("landmarks", world_seed, city.name)
    grammar = Grammar(_WORDS["words"])
    size = 0 if city is CAPITAL else 1 if city.population >= _LARGE_CITY else 2
    streets = shuffled(rng, city.streets)  # One to a street, so that they spread out.
    for kind, rule in _WORDS["kinds"].items():
        for _ in range(rule["count"][size]):
            stem, street, out_of_town = stems.pop(), streets.pop(), "road" in rule
            house = f"{between(rng, 100, HIGHEST_HOUSE_NUMBER - 100)} {street.name}"
            if out_of_town:
                house = "1 " + grammar.expand(rule["road"], rng, stem=stem)
            name = grammar.expand(pick(rng, rule["names"]), rng, stem=stem)
            address = Address(house, "", city.name, city.region, street.postcode)
            yield Landmark(name, kind, city.name, street.district, address, out_of_town, stem)
