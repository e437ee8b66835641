"""What belongs to whoever is visiting."""

from typing import Any

from webenv.world import Row
from webenv_sites.kit import Forbidden, Visit
from webenv_sites.shop.cart import Cart, customer_shopper
from webenv_sites.shop.checkout import Checkout


def shopper(visit: Visit) -> str:
    return customer_shopper(visit.user.id) if visit.user else f"guest:{visit.session.token}"


def cart_of(visit: Visit) -> Cart:
    return Cart(visit.db, shopper(visit))


def checkout_of(visit: Visit) -> Checkout:
    return Checkout.of(visit.db, shopper(visit))


def own(visit: Visit, table: str, /, **where: Any) -> Row:
    """One of the customer's own records: 404 if there is none, and 403 if it is someone else's."""
    row = visit.find(table, **where)
    if row.customer_id != visit.me.id:
        raise Forbidden("This belongs to another customer's account.")
    return row
