"""Drawing listings and members. A shelf is the scope that a goal names, and small enough to look through."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from webenv.task import Redraw
from webenv.world import Row, World
from webenv_sites.classifieds.addresses import ORIGIN, listing_path
from webenv_sites.classifieds.catalog import CITIES_OF, REGION_OF
from webenv_sites.classifieds.seed.goods import Goods, all_goods
from webenv_tasks.kit import draw, draw_several


def listing_url(listing: Row) -> str:
    return ORIGIN + listing_path(listing.id)


def for_sale(world: World, condition: str, *parameters: object) -> list[Row]:
    """Newest first, as the site lists them, and with their sellers' `username`, `email` and `phone`."""
    return world["classifieds"].all(
        "SELECT l.*, u.username, u.email, u.phone FROM listings l JOIN users u ON u.id = seller_id"
        f" WHERE sold = 0 AND {condition} ORDER BY published_at DESC, l.id DESC",
        *parameters,
    )


def with_own_titles(listings: list[Row]) -> list[Row]:
    """Those that a solution can tell from the rest by their titles."""
    counts = Counter(listing.title for listing in listings)
    return [listing for listing in listings if counts[listing.title] == 1]


@dataclass(frozen=True)
class Shelf:
    """What is for sale in one category in one place. In a goal it reads `under Tents in the Ostmere region`."""

    goods: Goods
    place: str
    listings: list[Row]

    @property
    def is_city(self) -> bool:
        return self.place in REGION_OF

    @property
    def where(self) -> str:
        return self.place if self.is_city else f"the {self.place} region"

    def __str__(self) -> str:
        return f"under {self.goods.category} in {self.where}"

    def pick(self, rng: Random, count: int) -> list[Row]:
        return draw_several(rng, with_own_titles(self.listings), count)


def draw_goods(rng: Random, fits: Callable[[Goods], object]) -> Goods:
    return draw(rng, [goods for goods in all_goods() if fits(goods)])


def draw_shelf(world: World, rng: Random, fits: Callable[[Goods], object], least: int = 7, most: int = 16) -> Shelf:
    goods = draw_goods(rng, fits)
    listings = for_sale(world, "category_id = ?", goods.category_id)
    places = {city: (city,) for city in REGION_OF} | CITIES_OF
    shelves = (Shelf(goods, place, [row for row in listings if row.city in places[place]]) for place in places)
    return draw(rng, [shelf for shelf in shelves if least <= len(shelf.listings) <= most])


def member(world: World, rng: Random) -> Row:
    db = world["classifieds"]
    return db.one("SELECT * FROM users WHERE id = ?", rng.randint(1, db.value("SELECT count(*) FROM users")))


def buyer(world: World, rng: Random, listings: list[Row]) -> Row:
    """A member who has had nothing to do with these listings."""
    user = member(world, rng)
    known = world["classifieds"].column(
        "SELECT id FROM listings WHERE seller_id = ?1 UNION SELECT listing_id FROM saved WHERE user_id = ?1"
        " UNION SELECT listing_id FROM comments WHERE author_id = ?1",
        user.id,
    )
    if any(listing.id in known for listing in listings):
        raise Redraw("the member sells, saved or commented on one of the listings")
    return user


def stock_of_a_seller(world: World, rng: Random, least: int, most: int) -> list[Row]:
    """All that one member has for sale."""
    sql = "SELECT seller_id FROM listings WHERE sold = 0 GROUP BY 1 HAVING count(*) BETWEEN ? AND ? ORDER BY 1"
    return for_sale(world, "seller_id = ?", draw(rng, world["classifieds"].column(sql, least, most)))
