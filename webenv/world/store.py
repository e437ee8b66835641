"""What a site's database is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from webenv.world.database import Database


@dataclass(frozen=True)
class Store:
    """A named database. Sites may share one, as a shop and its back office do."""

    name: str
    schema: str
    """SQL that makes the tables. Each needs a primary key, since changes are recorded by key."""
    populate: Callable[[Database, int], None]
    """Fills the tables, given the world seed. The same seed must always give the same rows."""
    bookkeeping: frozenset[str] = frozenset()
    """Tables (`sessions`) and columns (`products.views`) that ordinary use changes. They are never graded."""
    sources: tuple[Path, ...] = ()
    """Files and folders that `populate` depends on. Editing one rebuilds the cached image."""
