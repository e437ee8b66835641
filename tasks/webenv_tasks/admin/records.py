"""Look-ups in the shop's database, as its staff see it."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from webenv.premises import Named, Premise, Require
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_sites.admin.lookups import ORDER_STATUSES, STANDING
from webenv_sites.admin.roles import role_has
from webenv_sites.kit import match_words
from webenv_sites.kit.dates import MONTHS
from webenv_sites.shop.seed.settings import store_words
from webenv_tasks.kit import Period, days_ago, days_between, draw, month_of
from webenv_tasks.shop.records import NOT_REFUNDED, some_product_id

HOME = "http://admin.shop.test"
ALL_IN_STOCK = "NOT EXISTS (SELECT 1 FROM order_items WHERE order_id = o.id AND backordered)"
"""This and the next two are conditions for `orders`."""
READY_TO_SHIP = (
    f"(status = 'processing' AND {ALL_IN_STOCK} AND NOT EXISTS (SELECT 1 FROM shipments WHERE order_id = o.id))"
)
DELIVERED_LATELY = (
    f"(status = 'complete' AND placed_at > '{days_ago(40)}' AND {NOT_REFUNDED} AND (SELECT"
    " min(coalesce(delivered_at, '')"
    f" BETWEEN '{days_ago(28)}' AND '{days_ago(6)}') FROM shipments WHERE order_id = o.id))"
)
WITH_ONE_ACCOUNT = (
    "id IN (SELECT min(customer_id) FROM addresses WHERE default_billing GROUP BY phone HAVING count(*) = 1)"
)
"""A condition for `customers`: the person has no second account."""
WITH_SEVERAL_ADDRESSES = "id IN (SELECT customer_id FROM addresses GROUP BY 1 HAVING count(*) > 1)"
"""A condition for `customers`."""
_FULL_MONTHS_OF_ORDERS = 23
_CUSTOMERS = "SELECT *, first_name || ' ' || last_name AS name FROM customers"
_ORDERS = """
SELECT o.*, c.first_name || ' ' || c.last_name AS customer, c.email, substr(placed_at, 1, 16) AS minute
FROM orders o CROSS JOIN customers c ON c.id = customer_id
"""
_PRODUCTS = """
SELECT p.*, b.name AS brand, c.name AS category
FROM products p JOIN brands b ON b.id = brand_id JOIN categories c ON c.id = category_id
"""


@dataclass(frozen=True)
class Counting:
    """Which orders count: as a goal says it, as the Status filter does, and as SQL on `orders o`."""

    words: str
    label: str
    sql: str

    def __str__(self) -> str:
        return self.words

    @property
    def mistaken(self) -> "Counting":
        """How an agent that overlooks the words would count."""
        return STANDING_ORDERS if self == EVERY_ORDER else EVERY_ORDER


EVERY_ORDER = Counting("Count every order, whatever its status.", "", "1")
STANDING_ORDERS = Counting(
    "Leave out orders marked Cancelled or Refunded, and count every other status.",
    ORDER_STATUSES[STANDING],
    "o.status NOT IN ('cancelled', 'refunded')",
)
COMPLETE_ORDERS = Counting("Count only orders whose status is Complete.", "Complete", "o.status = 'complete'")
COUNTINGS = (EVERY_ORDER, STANDING_ORDERS, COMPLETE_ORDERS)


def staff(world: World, rng: Random, right: str, *, allowed: bool = True, seeing: str = "") -> str:
    """The user name of someone who has a right or, unless `allowed`, lacks it but has the right `seeing`."""
    members = world["shop"].all("SELECT * FROM staff WHERE username = coalesce(?, username) ORDER BY id", given_user())
    fitting = [
        each for each in members if role_has(each.role, right) == allowed and role_has(each.role, seeing or right)
    ]
    return str(draw(rng, fitting).username)


def months_back(count: int) -> Period:
    year, month = divmod(TODAY.year * 12 + TODAY.month - 1 - count, 12)
    return month_of(date(year, month + 1, 1))


def past_months(rng: Random, length: int = 1) -> Period:
    """Some whole months in a row, all of them over and within the store's two years of orders."""
    back = rng.randint(length, _FULL_MONTHS_OF_ORDERS)
    first, last = months_back(back), months_back(back - length + 1)
    if length == 1:
        return first
    start, end = (f"{MONTHS[month.first.month - 1]} {month.first.year}" for month in (first, last))
    return Period(first.first, last.last, f"from {start} through {end} (both months included)")


def past_days(count: int) -> Period:
    return Period(TODAY - timedelta(count - 1), TODAY, f"the past {count} days, counting today as one of them")


def widened(period: Period) -> Period:
    """With a month more on either side, in which the near misses of a period lie."""
    return days_between(period.first - timedelta(31), period.last + timedelta(31))


def within(column: str, period: Period) -> str:
    return f"{column} >= '{period.first}' AND {column} < '{period.last + timedelta(1)}'"


def customers(world: World, where: str, *parameters: object) -> list[Row]:
    return world["shop"].all(f"{_CUSTOMERS} WHERE {where} ORDER BY id", *parameters)


def not_the_owner(*people: Row) -> Premise:
    """In a shift, none of these customers is the person whose desk it is."""
    return Require("the desk's owner is not among them", all(each.username != given_user() for each in people))


class _OnlyOneCalled(Named):
    def __init__(self, customer: Row) -> None:
        super().__init__("shop.customers", first_name=customer.first_name, last_name=customer.last_name)
        self._customer = customer
        self._other_person = not_the_owner(customer)

    def violation(self, world: World) -> str | None:
        name = self._customer.name
        if violation := self._other_person.violation(world):
            return violation
        alike = world["shop"].value("SELECT count(*) FROM customer_search(?)", f"name: ({match_words(name)})")
        if alike > 1 or not customers(world, f"id = ? AND {WITH_ONE_ACCOUNT}", self._customer.id):
            return f"namesake: another account could be taken for {name}"
        return super().violation(world)


def only_one_called(world: World, customer_id: int) -> Premise:
    """The name means one account: no other has it, with or without accents, and the person has no second one."""
    customer = customers(world, "id = ?", customer_id)[0]
    return _OnlyOneCalled(customer)


def orders(world: World, where: str, *parameters: object, most: int = 150, oldest: bool = False) -> list[Row]:
    """The newest first, with their customers. `minute` is the moment that pages show."""
    order = "placed_at" if oldest else "placed_at DESC"
    return world["shop"].all(f"{_ORDERS} WHERE {where} ORDER BY {order} LIMIT ?", *parameters, most)


def tracking_number(rng: Random, carrier: str) -> str:
    return f"{dict(store_words()['carriers'])[carrier]}{rng.randrange(10**10, 10**11)}"


def customer_totals(world: World, period: Period, counting: Counting, by: str) -> list[Row]:
    """The five customers who lead by `orders` or by `total`."""
    sql = f"SELECT customer_id AS id, count(*) AS orders, sum(total) AS total FROM orders o WHERE {counting.sql}"
    leaders = f"{sql} AND {within('placed_at', period)} GROUP BY 1 ORDER BY {by} DESC, id DESC LIMIT 5"
    return world["shop"].all(f"SELECT * FROM ({leaders}) JOIN ({_CUSTOMERS}) USING (id) ORDER BY {by} DESC, id DESC")


def products(world: World, where: str, *parameters: object) -> list[Row]:
    return world["shop"].all(f"{_PRODUCTS} WHERE {where} ORDER BY p.id", *parameters)


def some_product(world: World, rng: Random, where: str = "1") -> Row:
    """An enabled product that meets a condition on `p`, or on its summary `s`."""
    return products(world, "p.id = ?", some_product_id(world, rng, where))[0]


def with_reviews(world: World, rng: Random, fewest: int, most: int, rated: str, count: range) -> Row:
    """A product with so many approved reviews, of which `count` have stars that are `rated` so, as in `>= 4`."""
    such = f"SELECT count(*) FROM reviews WHERE product_id = p.id AND status = 'approved' AND stars {rated}"
    sized = f"SELECT product_id FROM product_summaries WHERE review_count BETWEEN {fewest} AND {most}"
    return some_product(world, rng, f"p.id IN ({sized}) AND ({such}) BETWEEN {count[0]} AND {count[-1]}")


def plainly_priced(world: World, rng: Random) -> tuple[Row, Row]:
    """A product that is dear enough to be marked down and is not on sale, and its one variant."""
    single = "(SELECT count(*) FROM variants WHERE product_id = p.id) = 1"
    product = some_product(world, rng, f"NOT on_sale AND min_price > 1500 AND {single}")
    return product, world["shop"].find("variants", product_id=product.id)[0]


def product_with_options(world: World, rng: Random, size: str = "M") -> Row:
    """A product that comes in several colours and sizes, this one among them, and is not on sale."""
    sized = f"SELECT product_id FROM variants WHERE size = '{size}' AND color NOT NULL"
    return some_product(world, rng, f"NOT on_sale AND p.id IN ({sized})")


def sibling(world: World, rng: Random, of: Row) -> Row:
    """Another product of the same brand and category, which is the easiest to mistake for it."""
    same = "brand_id = ? AND category_id = ? AND p.name != ? AND enabled"
    return draw(rng, products(world, same, of.brand_id, of.category_id, of.name))


def plainly_named(world: World, named: Row) -> list[Premise]:
    """No other product has its name, nor a longer one that begins with it."""
    longer = "SELECT count(*) FROM products WHERE name > ?1 COLLATE NOCASE AND name < ?1 || '~' COLLATE NOCASE"
    is_whole = not world["shop"].value(longer, named.name)
    return [Named("shop.products", name=named.name), Require("no name continues it", is_whole)]


def reviews_of(world: World, reviewed: Row) -> list[Row]:
    """In any status and the newest first, with the name and email address of the customer behind each."""
    sql = f"SELECT r.*, c.name, c.email FROM reviews r JOIN ({_CUSTOMERS}) c ON c.id = customer_id WHERE product_id = ?"
    return world["shop"].all(f"{sql} ORDER BY r.created_at DESC, r.id DESC", reviewed.id)
