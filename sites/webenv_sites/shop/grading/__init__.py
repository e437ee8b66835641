"""What grading knows of the shop's database, and the storefront's rule for extras."""

from collections.abc import Sequence

from webenv.world import Change, World
from webenv_sites.shop.grading import catalog, sales

__all__ = ["BOOKKEEPING", "DEFAULTS", "is_harmless"]

BOOKKEEPING = catalog.BOOKKEEPING | sales.BOOKKEEPING
DEFAULTS = catalog.DEFAULTS | sales.DEFAULTS


def is_harmless(world: World, change: Change, asked: Sequence[Change]) -> bool:
    """Adding a product to the comparison, which is a fair way to choose between products."""
    return (change.store, change.table, change.kind) == ("shop", "compare_items", "inserted")
