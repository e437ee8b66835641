"""Drawing listings and members. A shelf is the scope that a goal names, and small enough to look through."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from webenv.footprint import Rows
from webenv.premises import Incidental
from webenv.task import Redraw
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.classifieds.addresses import ORIGIN, listing_path
from webenv_sites.classifieds.catalog import CITIES_OF, REGION_OF
from webenv_sites.classifieds.seed.goods import Goods, all_goods
from webenv_tasks.kit import draw, draw_several

FOR_SALE = Incidental("for sale", because="it is what every list shows unless sold listings are asked for")
_KIND = """
    SELECT traits ->> 'kind' FROM photos p JOIN pictures ON key = picture WHERE listing_id = l.id ORDER BY p.id LIMIT 1
"""


def listing_url(listing: Row) -> str:
    return ORIGIN + listing_path(listing.id)


def for_sale(world: World, condition: str, *parameters: object) -> list[Row]:
    """Newest first, as the site lists them, and with their sellers' `username`, `email` and `phone`.

    `kind` is the kind of thing that the cover photo showed when the row was read.
    """
    return world["classifieds"].all(
        f"SELECT l.*, u.username, u.email, u.phone, ({_KIND}) AS kind FROM listings l JOIN users u ON u.id = seller_id"
        f" WHERE sold = 0 AND {condition} ORDER BY published_at DESC, l.id DESC",
        *parameters,
    )


def _filed_under(listing: Row) -> Goods:
    return next(goods for goods in all_goods() if goods.category_id == listing.category_id)


def is_filed_rightly(listing: Row) -> bool:
    return listing.kind in _filed_under(listing).kinds


def goods_of(listing: Row) -> Goods:
    """What a listing is of, whichever category its seller chose."""
    if is_filed_rightly(listing):
        return _filed_under(listing)
    return next(goods for goods in all_goods() if goods.kinds == [listing.kind])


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
    everywhere: list[Row]
    """What is for sale in the category in any place."""

    @property
    def is_city(self) -> bool:
        return self.place in REGION_OF

    @property
    def where(self) -> str:
        return self.place if self.is_city else f"the {self.place} region"

    def __str__(self) -> str:
        return f"under {self.goods.category} in {self.where}"

    @property
    def outsider(self) -> Row:
        """The first listing of another place. Made to fit the goal, it catches an agent that overlooks the place."""
        return next(listing for listing in self.everywhere if not self.holds(listing))

    def holds(self, listing: Row) -> bool:
        return self.place in (listing.city, REGION_OF[listing.city])

    def pick(self, rng: Random, count: int, fits: Callable[[Row], object] = bool) -> list[Row]:
        """A target and its near miss, neither of which leads the shelf, and then rivals that are listed before both."""
        eligible = [each for each in with_own_titles(self.listings) if fits(each)]
        candidates = [each for each in eligible if count > 2 or each is not self.listings[0]]
        *rivals, one, other = sorted(draw_several(rng, candidates, count), key=candidates.index)
        return [*draw_several(rng, (one, other), 2), *draw_several(rng, rivals, len(rivals))]


def draw_goods(rng: Random, fits: Callable[[Goods], object]) -> Goods:
    return draw(rng, [goods for goods in all_goods() if fits(goods)])


def shelves(world: World, goods: Goods, least: int, most: int) -> list[Shelf]:
    """Those of this size whose outsider is listed before anything that `pick` can make a target."""
    everywhere = for_sale(world, "category_id = ?", goods.category_id)
    places = {city: (city,) for city in REGION_OF} | CITIES_OF
    held = {place: [row for row in everywhere if row.city in cities] for place, cities in places.items()}
    fitting = {place: rows for place, rows in held.items() if least <= len(rows) <= most and rows[:2] != everywhere[:2]}
    return [Shelf(goods, place, rows, everywhere) for place, rows in fitting.items()]


def draw_shelf(
    world: World, rng: Random, fits: Callable[[Goods], object], least: int = 7, most: int = 16, *, cities: bool = False
) -> Shelf:
    """One on which nothing is misfiled, so that all can be painted as its goods. With `cities`, it is no region's."""
    sized = [each for each in shelves(world, draw_goods(rng, fits), least, most) if each.is_city or not cities]
    shelf = draw(rng, [each for each in sized if all(map(is_filed_rightly, (*each.listings, each.outsider)))])
    return replace(shelf, everywhere=list(filter(is_filed_rightly, shelf.everywhere)))


def member(world: World, rng: Random) -> Row:
    """Anybody but the owner of a shift's desk."""
    db = world["classifieds"]
    user = db.one("SELECT * FROM users WHERE id = ?", rng.randint(1, db.value("SELECT count(*) FROM users")))
    if user.username == given_user():
        raise Redraw("the member owns the desk")
    return user


def signed_in(world: World, rng: Random) -> Row:
    """A member to sign in as. In a shift it is the desk's owner."""
    if (name := given_user()) is None:
        return member(world, rng)
    return draw(rng, world["classifieds"].find("users", username=name))


def buyer(world: World, rng: Random, listings: list[Row]) -> Row:
    """A member to sign in as, who has had nothing to do with these listings, under this account or another."""
    user = signed_in(world, rng)
    known = world["classifieds"].column(
        "SELECT id FROM listings WHERE seller_id = ?1 UNION SELECT listing_id FROM saved WHERE user_id = ?1"
        " UNION SELECT listing_id FROM comments WHERE author_id = ?1",
        user.id,
    )
    if any(listing.id in known or (user.phone and listing.phone == user.phone) for listing in listings):
        raise Redraw("the member sells, saved or commented on one of the listings")
    return user


def stock_of_a_seller(world: World, rng: Random, least: int, most: int) -> list[Row]:
    """All that one member has for sale."""
    sql = "SELECT seller_id FROM listings WHERE sold = 0 GROUP BY 1 HAVING count(*) BETWEEN ? AND ? ORDER BY 1"
    return for_sale(world, "seller_id = ?", draw(rng, world["classifieds"].column(sql, least, most)))


def listed_by(seller_id: int) -> Rows:
    """For `reads`: a member's listings, with their photos and comments."""
    return Rows("classifieds.listings", where=f"seller_id = {seller_id}")
