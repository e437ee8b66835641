"""The invented country in which every site's people live. It is the same in every world."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from webenv.seeding import stream
from webenv_sites.kit.chance import Weighted, between, pick, shuffled
from webenv_sites.kit.prose import vocabulary

DATA = Path(__file__).parent / "data" / "places.toml"
_WORDS = vocabulary(DATA)
_STREETS_PER_DISTRICT = 14


@dataclass(frozen=True)
class Street:
    name: str
    district: str
    postcode: str


@dataclass(frozen=True)
class City:
    name: str
    region: str
    population: int
    position: tuple[int, int]
    """Kilometres east and north of the capital."""
    streets: tuple[Street, ...]

    @property
    def districts(self) -> list[str]:
        return list(dict.fromkeys(street.district for street in self.streets))


@dataclass(frozen=True)
class Address:
    street: str
    """With the house number: `12 Alder Lane`."""
    unit: str
    """`Apt 4B`, or empty."""
    city: str
    region: str
    postcode: str

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.street, self.unit, self.city, f"{self.region} {self.postcode}")))


def _streets(city: str, districts: list[str], first_postcode: int) -> tuple[Street, ...]:
    every_name = (f"{word} {ending}" for word in _WORDS["street_words"] for ending in _WORDS["street_endings"])
    names = shuffled(stream("streets", city), every_name)
    return tuple(
        Street(names.pop(), district, str(first_postcode + number))
        for number, district in enumerate(districts)
        for _ in range(_STREETS_PER_DISTRICT)
    )


CITIES = tuple(
    City(name, city["region"], city["population"], tuple(city["at"]), _streets(name, city["districts"], city["post"]))
    for name, city in _WORDS["cities"].items()
)
CAPITAL = CITIES[0]
"""The one dense city, where about two people in five live."""
REGIONS = tuple(sorted({city.region for city in CITIES}))
_BY_POPULATION = Weighted((city, city.population) for city in CITIES)


def random_address(rng: Random, city: City | None = None) -> Address:
    city = city or _BY_POPULATION.pick(rng)
    street = pick(rng, city.streets)
    number = between(rng, 1, pick(rng, (60, 400, 2400)))
    is_flat = rng.random() < (0.4 if city is CAPITAL else 0.15)
    unit = f"{pick(rng, ('Apt', 'Apt', 'Unit'))} {between(rng, 1, 14)}{pick(rng, ('', 'A', 'B', 'C'))}"
    return Address(f"{number} {street.name}", unit if is_flat else "", city.name, city.region, street.postcode)
