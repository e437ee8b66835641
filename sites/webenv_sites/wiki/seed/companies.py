"""The shop's brands, with what it really stocks of each, and the everyday objects that its pictures show."""

from collections import defaultdict
from functools import cache

from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.pictures.traits import KINDS, Traits
from webenv_sites.kit.places import CAPITAL, CITIES, City
from webenv_sites.kit.prose import capitalized, series
from webenv_sites.kit.urls import url
from webenv_sites.shop.seed.product_types import ProductType, product_types
from webenv_sites.shop.seed.products import designs
from webenv_sites.wiki.articles import Section
from webenv_sites.wiki.markup import link
from webenv_sites.wiki.seed.book import Book, ref, words
from webenv_sites.wiki.seed.people import ANY_CITY, People

_SHOP = "Larkspur Market"


@cache
def _ranges(world_seed: int) -> dict[str, list[ProductType]]:
    """The types of product that the shop has of each brand."""
    ranges = defaultdict(list)
    for kind in product_types():
        for brand in dict.fromkeys(design.brand for design in designs(kind, world_seed)):
            ranges[brand].append(kind)
    return dict(sorted(ranges.items()))


def _home_of(brand: str, kinds: list[ProductType]) -> City | None:
    """Where a brand must be based, if its name or the shop's descriptions say so."""
    if any(kind.maker == "publisher" for kind in kinds):
        return CAPITAL
    named = (city for city in CITIES for word in (*city.name.split(), city.region) if word in brand.split())
    return next(named, None)


def write_companies(book: Book, people: People) -> None:
    rng = book.stream("companies")
    for brand, kinds in _ranges(book.world_seed).items():
        year, shelves = between(rng, 1888, 2014), list(dict.fromkeys(kind.category[2] for kind in kinds))
        founder = people.new("entrepreneur", year)
        facts = {
            "Industry": kinds[0].category[0],
            "Founded": str(year),
            "Founder": founder.link,
            "Headquarters": ref((_home_of(brand, kinds) or ANY_CITY.pick(rng)).name, "city"),
            "Employees": f"{between(rng, 12, pick(rng, (90, 600, 4800))):,}" if rng.random() < 0.8 else "",
            "Products": ", ".join(shelves),
        }
        more = {"goods": series(shelf.lower() for shelf in shelves), "shop": ref(_SHOP, "retailer")}
        company = book.write(rng, "commerce.company", brand, facts, **more)
        search = f"http://shop.test{url('/search', q=brand)}"
        company.sections.append(Section("External links", f"- [{search} {brand} at {_SHOP}]"))
        founder.facts["Company"] = company.link
        founder.deeds.append(f"{capitalized(founder.surname)} founded {company.link} in {year}.")
    facts = {"Warehouse": ref(CAPITAL.name, "city"), "Brands": str(len(_ranges(book.world_seed)))}
    shop = book.write(rng, "commerce.retailer", _SHOP, facts, list=ref("List of companies", "list"))
    shop.sections.append(Section("External links", "- [http://shop.test/ Official site]"))


def write_objects(book: Book, people: People) -> None:
    rng, lore, museums = book.stream("objects"), words("commerce"), book.of_kind("museum")
    for kind in KINDS:
        year = between(rng, *((1962, 2004) if kind in lore["modern"] else (1890, 1935)))
        maker = people.new("inventor", year)
        ranges = _ranges(book.world_seed).items()
        brands = [ref(brand, "company") for brand, sold in ranges if any(one.noun.lower() == kind for one in sold)]
        facts = {
            "First patented": str(year),
            "Patented by": maker.link,
            "First made in": ref(ANY_CITY.pick(rng).name, "city"),
            "Oldest example": pick(rng, museums).link,
        }
        noun = f"pair of {kind}" if kind in lore["pairs"] else kind
        article = book.write(rng, "commerce.object", capitalized(kind), facts, noun=noun, brands=series(brands))
        article.picture, article.caption = Traits(kind, pick(rng, lore["colors"])), f"A present-day {noun}"
        maker.facts["Known for"] = article.link
        patent = f"the country's first patent on the {link(article.title, noun)}"
        maker.deeds.append(f"In {year}, {maker.surname} took out {patent}.")
