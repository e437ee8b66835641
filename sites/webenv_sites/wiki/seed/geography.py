"""The country, its regions, cities and districts, and the landmarks that the map shows."""

from collections.abc import Sequence
from itertools import product
from random import Random

from webenv_sites.kit.chance import between, pick, shuffled
from webenv_sites.kit.landmarks import BORDERS, Landmark, landmarks
from webenv_sites.kit.places import CAPITAL, CITIES, REGIONS, City
from webenv_sites.kit.prose import capitalized, series
from webenv_sites.wiki.articles import Article, Section
from webenv_sites.wiki.seed.book import Book, bullets, ref, table_of, words
from webenv_sites.wiki.seed.people import People

COUNTRY = "Averland"


def _district(name: str, city: str) -> str:
    return ref(name, f"district of {city}")


def write_landmarks(book: Book, people: People) -> None:
    rng = book.stream("landmarks")
    nicknames = shuffled(rng, map(" ".join, product(["The"], *words("landmarks")["nicknames"].values())))
    for place in landmarks(book.world_seed):
        nickname = nicknames.pop() if "nicknamed" in words("landmarks")[place.kind] and rng.random() < 0.6 else ""
        _write_landmark(book, rng, people, place, nickname)


def _write_landmark(book: Book, rng: Random, people: People, place: Landmark, nickname: str) -> None:
    plan = words("landmarks")[place.kind]
    began, first, last = plan["began"]
    year = between(rng, first, last)
    architect = people.at_work(rng, "architect", year)[0] if "designed" in plan else None
    facts = {
        "Type": capitalized(place.kind),
        "Nickname": nickname,
        "City": ref(place.city, "city"),
        "District": "" if place.out_of_town else _district(place.district, place.city),
        "Region": ref(place.region, "region"),
        "Address": str(place.address),
        began: str(year),
        "Architect": architect.link if architect else "",
        **{label: f"{between(rng, low, high):,}{unit}" for label, (low, high, unit) in plan["figures"].items()},
        **{label: pick(rng, options) for label, options in plan.get("choices", {}).items()},
    }
    planned = str(year - between(rng, 2, 9))
    article = book.write(rng, f"landmarks.{place.kind}", place.name, facts, planned=planned)
    article.aliases += [nickname] if nickname else []
    if architect:
        row = {"Work": article.link, "Type": facts["Type"], "City": facts["City"], "Year": str(year)}
        architect.note("Works", row)


def write_geography(book: Book, people: People) -> None:
    rng, places = book.stream("geography"), book.of_kind(*words("landmarks")["kinds"])
    cities = {city: _write_city(book, rng, people, city, places) for city in CITIES}
    regions = []
    for name in REGIONS:
        own = sorted((city for city in CITIES if city.region == name), key=lambda city: -city.population)
        neighbors = [ref(other, "region") for other in BORDERS[name]]
        facts = {
            "Country": ref(COUNTRY, "country"),
            "Capital": cities[own[0]].link,
            "Urban population": f"{sum(city.population for city in own):,}",
            "Joined the union": str(between(rng, 1781, 1846)),
            "Borders": ", ".join(neighbors),
        }
        region = book.write(rng, "geography.region", name, facts, neighbors=series(neighbors))
        parks = [each for each in book.of_kind("national park") if each.facts["Region"] == region.link]
        region.sections += [
            Section("Cities", table=table_of(map(cities.__getitem__, own), "City", "Population", "Founded", "Mayor")),
            Section("National parks", table=table_of(parks, "Park", "Established", "Area")),
        ]
        regions.append(region)
    facts = {"Capital": cities[CAPITAL].link, "Regions": str(len(REGIONS)), "Currency": "Dollar", "Language": "English"}
    country = book.write(rng, "geography.country", COUNTRY, facts, cities=str(len(CITIES)))
    country.sections.append(Section("Regions", table=table_of(regions, "Region", "Capital", "Urban population")))


def _write_city(book: Book, rng: Random, people: People, city: City, places: Sequence[Article]) -> Article:
    elected = between(rng, 2017, 2024)
    mayor = people.new("politician", elected)
    facts = {
        "Region": ref(city.region, "region"),
        "Population": f"{city.population:,}",
        "Founded": str(between(rng, 1510, 1740)),
        "Elevation": f"{between(rng, 4, 60) + city.position[0]:,} m",
        "Mayor": mayor.link,
    }
    more = {"country": ref(COUNTRY, "country"), "elected": str(elected), "railway": str(between(rng, 1842, 1859))}
    article = book.write(rng, "geography.city", city.name, facts, **more)
    article.aliases.append(f"{city.name}, {city.region}")
    mayor.deeds.append(f"{capitalized(mayor.surname)} has been the mayor of {article.link} since {elected}.")
    mayor.facts["Mayor of"] = article.link
    districts = []
    for name, postcode in {street.district: street.postcode for street in city.streets}.items():
        facts = {"City": article.link, "Postcode": postcode, "Laid out": str(between(rng, 1741, 1759))}
        streets = series(shuffled(rng, [street.name for street in city.streets if street.district == name])[:3])
        district = book.write(rng, "geography.district", name, facts, f"district of {city.name}", streets=streets)
        if within := [place for place in places if place.facts.get("District") == district.link]:
            district.sections.append(Section("Landmarks", table=table_of(within, "Landmark", "Type")))
        districts.append(district)
    own = [place for place in places if place.facts["City"] == article.link]
    article.sections += [
        Section("Districts", table=table_of(districts, "District", "Postcode")),
        Section("Landmarks", table=table_of(own, "Landmark", "Type")),
    ]
    for heading, kind, label in (("Teams", "team", "City"), ("Companies", "company", "Headquarters")):
        if local := [each.link for each in book.of_kind(kind) if each.facts[label] == article.link]:
            article.sections.append(Section(heading, bullets(local)))
    return article
