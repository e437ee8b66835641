"""The classifieds site's database."""

from functools import cache
from pathlib import Path

from webenv.world import Database, Store
from webenv_sites.classifieds.seed import populate
from webenv_sites.kit.stores import site_store

_HERE = Path(__file__).parent
_SEARCH_INDEX = _HERE / "search_index.sql"
_BOOKKEEPING = {"uploads", "listings.edited_at"}


def _build(db: Database, world_seed: int, scale: int) -> None:
    populate(db, world_seed, scale)
    db.run(_SEARCH_INDEX.read_text(encoding="utf-8"))


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual number of listings, for measuring how the site copes with size."""
    return site_store(_HERE, _build, bookkeeping=_BOOKKEEPING, sources=("seed", _SEARCH_INDEX.name), scale=scale)


STORE = store()
