"""Sellers' promotions: a sponsored product above a listing, and an extra that is ticked on a product's page."""

import json
from collections.abc import Iterable

from webenv.world import Database, Row
from webenv_sites.shop.catalogue import cards

_OFFERS = "promotions o JOIN products p ON p.id = offer_id AND p.enabled"


def sponsored(db: Database, listed: Iterable[Row]) -> list[tuple[str, Row]]:
    """The pitch and the card of each product that is advertised against one of these."""
    against = "o.product_id IN (SELECT value FROM json_each(?))"
    sql = f"SELECT p.id, pitch FROM {_OFFERS} WHERE kind = 'sponsored' AND {against} ORDER BY o.product_id"
    offers = db.all(sql, json.dumps([product.id for product in listed]))
    return [(offer.pitch, cards(db, [offer])[0]) for offer in offers]


def extra(db: Database, product_id: int) -> Row | None:
    """What goes into the cart along with a product unless the shopper unticks it."""
    return db.first(
        f"SELECT v.id AS variant_id, p.name, v.price, pitch FROM {_OFFERS} JOIN variants v ON v.product_id = p.id"
        " WHERE o.product_id = ? AND kind = 'extra' AND v.in_stock AND v.stock ORDER BY v.id",
        product_id,
    )
