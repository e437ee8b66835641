"""A site's store, with the tables that the kit needs in each."""

from collections.abc import Callable, Iterable
from pathlib import Path

from webenv import clock, seeding
from webenv.world import Database, Store
from webenv_sites.kit import people

_KIT = Path(__file__).parent
_BOOKKEEPING = frozenset({"sessions", "flashes"})
_SOURCES = (
    _KIT / "batch.py",
    _KIT / "money.py",
    _KIT / "passwords.py",
    _KIT / "pictures" / "traits.py",
    *people.SOURCES,
    Path(clock.__file__),
    Path(seeding.__file__),
)


def site_store(
    folder: Path,
    populate: Callable[[Database, int, int], None],
    *,
    bookkeeping: Iterable[str] = (),
    sources: Iterable[str] = ("seed",),
    scale: int = 1,
) -> Store:
    """The store that is named after the site's folder and has its `schema.sql`.

    `populate` is given the database, the world seed and `scale`, which multiplies the data for benchmarks.
    `sources` are the files and folders of the site that it depends on.
    """
    schemas = (path.read_text(encoding="utf-8") for path in (folder / "schema.sql", _KIT / "logins_schema.sql"))
    return Store(
        folder.name,
        # Cached images are told apart by their schema and sources, so the scale must show in one of them.
        schema=f"-- Scale {scale}\n{''.join(schemas)}",
        populate=lambda database, world_seed: populate(database, world_seed, scale),
        bookkeeping=_BOOKKEEPING.union(bookkeeping),
        sources=(*(folder / source for source in sources), *_SOURCES),
    )
