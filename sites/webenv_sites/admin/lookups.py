"""SQL and conditions that several grids share."""

import re
from collections.abc import Callable

from webenv.world import Database
from webenv_sites.admin.grid import Criterion, among, words
from webenv_sites.kit import Where, match_words
from webenv_sites.shop.orders import STATUSES, order_number
from webenv_sites.shop.searching import sku_part

STANDING = "standing"
ORDER_STATUSES = {**STATUSES, STANDING: "All but cancelled and refunded"}
NET = "iif(o.status = 'cancelled', 0, o.total - o.refunded)"
"""What the store keeps of `orders o`. Every figure for revenue or spending sums this."""
GROUPS = ("General", "Wholesale", "Retailer")
ENABLED = {1: "Enabled", 0: "Disabled"}
YES_NO = {1: "Yes", 0: "No"}

_PHONE = re.compile(r"\+?[ ().-]*(?:[0-9][ ().-]*){4,}")
_PHONE_DIGITS = "replace(replace(replace(replace(replace(phone, '(', ''), ')', ''), '-', ''), '.', ''), ' ', '')"
_NATIONAL_DIGITS = 10
_WITH_WORDS = "SELECT rowid FROM product_search WHERE product_search MATCH ?"
# A product's whole SKU means that product, even if it is a part of another's.
_WITH_SKU_PART = (
    "SELECT product_id FROM variants WHERE instr(sku, ?) AND NOT EXISTS (SELECT 1 FROM products WHERE sku = ?)"
)


def customer_name(customer_id: str) -> str:
    return f"(SELECT first_name || ' ' || last_name FROM customers WHERE id = {customer_id})"


def looked_up(table: str, column: str, row_id: str) -> str:
    """A subquery rather than a join, so that counting and sorting a list read one table only."""
    return f"(SELECT {column} FROM {table} WHERE id = {row_id})"


def order_status(column: str) -> Criterion:
    def narrow(where: Where, status: str) -> None:
        if status == STANDING:
            where.add(f"{column} NOT IN (?, ?)", "cancelled", "refunded")
        else:
            where.add(f"{column} = ?", status)

    return among("status", "Status", ORDER_STATUSES, narrow)


def by_customer(customer_id: str) -> Callable[[Where, str], None]:
    """Finds customers by words of their name, by email address, or by the digits of their phone number."""

    def narrow(where: Where, text: str) -> None:
        if _PHONE.fullmatch(text):
            digits = re.sub("[^0-9]", "", text)[-_NATIONAL_DIGITS:]
            where.add(f"{customer_id} IN (SELECT id FROM customers WHERE instr({_PHONE_DIGITS}, ?))", digits)
        elif re.fullmatch(r"\S+@\S+\.\S+", text):
            where.add(f"{customer_id} IN (SELECT id FROM customers WHERE email = ?)", text)
        else:
            matches = "SELECT rowid FROM customer_search WHERE customer_search MATCH ?"
            where.add(f"{customer_id} IN ({matches})", match_words(text, prefix=True))

    return narrow


def by_number_or(number: str, otherwise: Callable[[Where, str], None]) -> Callable[[Where, str], None]:
    """Finds an order or an invoice by its number, with or without the leading zeros."""

    def narrow(where: Where, text: str) -> None:
        if digits := re.fullmatch("#?0*([0-9]{1,9})", text):
            where.add(f"{number} = ?", order_number(digits[1]))
        else:
            otherwise(where, text)

    return narrow


def by_order(order_id: str, *, numbers: bool = True) -> Callable[[Where, str], None]:
    """Finds what belongs to an order by its customer or, with `numbers`, by its number."""
    customer = by_customer("customer_id")

    def narrow(where: Where, text: str) -> None:
        found = Where()
        (by_number_or("number", customer) if numbers else customer)(found, text)
        where.add(f"{order_id} IN (SELECT id FROM orders WHERE {found})", *found.parameters)

    return narrow


def by_product(condition: str) -> Callable[[Where, str], None]:
    """Finds products by words of a name, present or former, by brand, or by any part of a SKU.

    In `condition`, `{}` is the query for their ids.
    """

    def narrow(where: Where, text: str) -> None:
        words = f"{{name former_name brand sku}}: ({match_words(text)})"
        if part := sku_part(text):
            where.add(condition.format(f"{_WITH_WORDS} UNION {_WITH_SKU_PART}"), words, part, part)
        else:
            where.add(condition.format(_WITH_WORDS), words)

    return narrow


def by_variant(where: Where, text: str) -> None:
    """Finds variants, as `v`, as `by_product` does their products, but a SKU finds only those that bear it."""
    if part := sku_part(text):
        named = f"{{name former_name brand}}: ({match_words(text)})"
        where.add(f"instr(v.sku, ?) OR v.product_id IN ({_WITH_WORDS})", part, named)
    else:
        by_product("v.product_id IN ({})")(where, text)


def shelves(db: Database) -> dict[int, str]:
    """The categories that hold products, by id."""
    sql = "SELECT id, name FROM categories WHERE id NOT IN (SELECT parent_id FROM categories WHERE parent_id NOT NULL)"
    return {row.id: row.name for row in db.all(f"{sql} ORDER BY name")}


def brand_and_category(db: Database, product_id: str) -> tuple[Criterion, Criterion]:
    products = f"{product_id} IN (SELECT id FROM products WHERE "
    return (
        words("brand", "Brand", products + "brand_id IN (SELECT id FROM brands WHERE instr(lower(name), lower(?))))"),
        among("category", "Category", shelves(db), products + "category_id = ?)"),
    )
