"""The shop's database, which the storefront and the back office share."""

from functools import cache, partial
from pathlib import Path

from webenv import clock, seeding
from webenv.world import Store
from webenv_sites.kit import people
from webenv_sites.kit.schema import KIT_BOOKKEEPING, KIT_SCHEMA
from webenv_sites.shop.seed import populate

_HERE = Path(__file__).parent
_KIT = _HERE.parent / "kit"

_BOOKKEEPING = {
    "checkouts",
    "order_events",
    "product_summaries",
    "product_views",
    "search_terms",
    "cart_items.added_at",
    "compare_items.added_at",
    "wishlist_items.added_at",
    "newsletter_subscribers.subscribed_at",
    "orders.updated_at",
    "pages.updated_at",
    "products.updated_at",
}


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual products, customers, orders and reviews, for measuring how pages cope with size."""
    return Store(
        "shop",
        # Cached images are told apart by their schema and sources, so the scale must show in one of them.
        schema=f"-- Scale {scale}\n" + (_HERE / "schema.sql").read_text(encoding="utf-8") + KIT_SCHEMA,
        populate=partial(populate, scale=scale),
        bookkeeping=KIT_BOOKKEEPING | _BOOKKEEPING,
        sources=(
            _HERE / "seed",
            _HERE / "pricing.py",
            _HERE / "summaries.py",
            _HERE / "word_indexes.py",
            _KIT / "money.py",
            _KIT / "passwords.py",
            _KIT / "pictures" / "traits.py",
            *people.SOURCES,
            Path(clock.__file__),
            Path(seeding.__file__),
        ),
    )


STORE = store()
