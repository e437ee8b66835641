"""A site's store, with the tables that the kit needs in it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from webenv import seeding
from webenv.world import Database, Store, clock
from webenv_sites.kit import people

_KIT = Path(__file__).parent
_TABLES = _KIT / "tables"
_BOOKKEEPING = frozenset({"sessions", "flashes", "outbox"})
_SOURCES = (
    _KIT / "batch.py",
    _KIT / "dates.py",
    _KIT / "money.py",
    _KIT / "pictures" / "traits.py",
    *people.SOURCES,
    Path(clock.__file__),
    Path(seeding.__file__),
)


def site_store(
    folder: Path,
    populate: Callable[[Database, int, int], None],
    *,
    kit_tables: Sequence[Literal["pictures", "uploads"]] = (),
    after_seeding: str = "",
    bookkeeping: Iterable[str] = (),
    defaults: Mapping[str, object] | None = None,
    sources: Iterable[str] = ("seed",),
    scale: int = 1,
) -> Store:
    """The store that is named after the site's folder and has its `schema.sql`, or the files in its `schema/`.

    `populate` is given the database, the world seed and `scale`, which multiplies the data for benchmarks.
    `kit_tables` are those of the kit's `tables` folder that it has besides the logins and the outbox. `after_seeding`
    names a file of SQL for triggers and indexes that would slow `populate` down. `sources` are the other files and
    folders of the site that the rows depend on. `bookkeeping` and `defaults` are those of `Store`.
    """
    own = sorted(folder.glob("schema/*.sql")) or [folder / "schema.sql"]
    files = (*(_TABLES / f"{table}.sql" for table in kit_tables), *own, _TABLES / "logins.sql", _TABLES / "outbox.sql")
    schema = "".join(file.read_text(encoding="utf-8") for file in files)
    scripts = [folder / after_seeding] if after_seeding else []

    def build(db: Database, world_seed: int) -> None:
        populate(db, world_seed, scale)
        for script in scripts:
            db.run(script.read_text(encoding="utf-8"))

    return Store(
        folder.name,
        # Cached images are told apart by their schema and sources, so the scale must show in one of them.
        schema=f"-- Scale {scale}\n{schema}",
        populate=build,
        bookkeeping=_BOOKKEEPING.union(bookkeeping, {"uploads"}.intersection(kit_tables)),
        sources=(*(folder / source for source in sources), *scripts, *_SOURCES),
        defaults=defaults or {},
    )
