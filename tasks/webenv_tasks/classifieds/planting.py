"""Listings that a template adds. The seed's own writers make them, so they read like their neighbours."""

from datetime import datetime, timedelta
from random import Random

from webenv.task import Redraw
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv.world.clock import START
from webenv_sites.classifieds.catalog import CITIES_OF, REGION_OF
from webenv_sites.classifieds.seed.drafts import Draft, Listing, draft, draw_listing
from webenv_sites.classifieds.seed.goods import Goods
from webenv_sites.classifieds.seed.members import Member
from webenv_sites.classifieds.seed.responses import draw_comments
from webenv_tasks.classifieds.looks import hang
from webenv_tasks.classifieds.records import draw_goods, for_sale, goods_of, signed_in, stock_of_a_seller
from webenv_tasks.kit.planting import insert_by_date


def as_member(world: World, user_id: int, city: str = "") -> Member:
    """A seller as the writers know them, in their own city unless another is given."""
    user = world["classifieds"].one("SELECT name, city FROM users WHERE id = ?", user_id)
    return Member(user_id, user.name.split()[0], city or user.city)


def as_listing(world: World, row: Row) -> Listing:
    """The facts of a listing, from which more of its text can be written."""
    seller, published = as_member(world, row.seller_id, row.city), datetime.fromisoformat(row.published_at)
    return Listing(seller, goods_of(row), published, row.condition, row.price // 100, bool(row.negotiable))


def new_draft(world: World, rng: Random, seller_id: int, goods: Goods, published: datetime) -> Draft:
    return draft(rng, draw_listing(rng, as_member(world, seller_id), goods, published))


def publish(world: World, rng: Random, written: Draft) -> Row:
    """Put a listing up for sale, with an id of its time, its photos, and comments as often as others have them."""
    db, seller = world["classifieds"], written.listing.seller
    (row,) = for_sale(world, "l.id = ?", insert_by_date(db, "listings", "published_at", **written.row))
    hang(world, row, written.photos)
    cities = CITIES_OF[REGION_OF[seller.city]]
    neighbors = db.column(f"SELECT id FROM users WHERE city IN ({', '.join('?' * len(cities))}) ORDER BY id", *cities)
    for comment in draw_comments(rng, written.listing, neighbors):
        insert_by_date(db, "comments", "created_at", listing_id=row.id, **comment)
    return for_sale(world, "l.id = ?", row.id)[0]


def stock_up(world: World, rng: Random, user: Row, least: int) -> list[Row]:
    """All that a member has for sale, once that is at least so many listings."""
    for _ in range(least - len(for_sale(world, "seller_id = ?", user.id))):
        published = START - timedelta(days=rng.randint(2, 120), minutes=rng.randint(-600, 100))
        publish(world, rng, new_draft(world, rng, user.id, draw_goods(rng, bool), published))
    return for_sale(world, "seller_id = ?", user.id)


def own_stock(world: World, rng: Random, least: int, most: int) -> list[Row]:
    """All that the signed-in member has for sale. In a shift that is the desk's owner, who is given what they lack."""
    if given_user() is None:
        return stock_of_a_seller(world, rng, least, most)
    stock = stock_up(world, rng, signed_in(world, rng), rng.randint(least, most))
    if len(stock) > most:
        raise Redraw("the desk's owner has too much for sale")
    return stock
