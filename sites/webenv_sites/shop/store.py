"""The shop's database, which the storefront and the back office share."""

from functools import cache
from pathlib import Path

from webenv.world import Store
from webenv_sites.kit import site_store
from webenv_sites.shop.grading import BOOKKEEPING, DEFAULTS
from webenv_sites.shop.seed import populate

_HERE = Path(__file__).parent


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual products, customers, orders and reviews, for measuring how pages cope with size."""
    sources = ("seed", "pricing.py", "summaries.py", "word_indexes.py")
    return site_store(
        _HERE,
        populate,
        kit_tables=["pictures", "uploads"],
        bookkeeping=BOOKKEEPING,
        defaults=DEFAULTS,
        sources=sources,
        scale=scale,
    )


STORE = store()
