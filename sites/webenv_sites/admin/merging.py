"""Merging two accounts of one person."""

from webenv.world import Database, Row
from webenv_sites.shop.addresses import DEFAULTS, address_book, postal
from webenv_sites.shop.cart import Cart, customer_shopper

MOVED = ("orders", "reviews", "cards", "customer_notes", "contact_messages")
"""The tables whose rows only change their `customer_id`."""


def new_addresses(db: Database, kept: Row, duplicate: Row) -> list[Row]:
    """The duplicate's addresses that the kept account lacks."""
    known = [postal(address) for address in address_book(db, kept.id)]
    return [address for address in address_book(db, duplicate.id) if postal(address) not in known]


def merge_accounts(db: Database, kept: Row, duplicate: Row, now: str) -> None:
    """Give all that the duplicate has to the kept account, whose details and defaults stay, and delete it."""
    for address in new_addresses(db, kept, duplicate):
        db.update("addresses", address.id, customer_id=kept.id, **dict.fromkeys(DEFAULTS.values(), 0))
    for table in (*MOVED, "customer_merges"):
        db.update(table, {"customer_id": duplicate.id}, customer_id=kept.id)
    db.run("UPDATE OR IGNORE wishlist_items SET customer_id = ? WHERE customer_id = ?", kept.id, duplicate.id)
    gone = customer_shopper(duplicate.id)
    Cart(db, customer_shopper(kept.id)).absorb(Cart(db, gone))
    for table in ("compare_items", "checkouts"):
        db.delete(table, shopper=gone)
    db.delete("customers", id=duplicate.id)
    name = f"{duplicate.first_name} {duplicate.last_name}"
    db.insert("customer_merges", customer_id=kept.id, name=name, email=duplicate.email, merged_at=now)
