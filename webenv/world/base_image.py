"""The base image of a store: its populated database, built once per world seed and cached on disk."""

import hashlib
import mmap
import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import apsw
from filelock import FileLock

from webenv.cache import cache_folder
from webenv.errors import EnvError
from webenv.world.database import Database
from webenv.world.store import Store

PAGE_SIZE = 8192


@dataclass(frozen=True)
class BaseImage:
    content: mmap.mmap
    """Mapped read-only, so every world and every process shares one copy in memory."""
    tables: tuple[str, ...]


@cache
def base_image(store: Store, world_seed: int) -> BaseImage:
    made_from = fingerprint(store.schema + store.edition(), store.sources)
    path = cache_folder("worlds") / f"{store.name}-{world_seed}-{made_from}.sqlite"
    try:
        if not _is_whole(path):
            # Processes that start together wait for one build instead of each making their own.
            with FileLock(path.with_suffix(".lock")):
                if not _is_whole(path):
                    _build(store, world_seed, path)
        with path.open("rb") as file:
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, apsw.FullError, apsw.IOError) as error:
        raise EnvError(f"Cannot cache the world in {path.parent} ({error}). Set WEBENV_CACHE.") from error
    connection = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)
    tables = tuple(Database(connection).tables())
    connection.close()
    return BaseImage(content, tables)


def fingerprint(text: str, sources: Iterable[Path]) -> str:
    """Changes whenever the text does, or a file among the sources."""
    digest = hashlib.sha256(text.encode())
    for source in sources:
        for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _is_whole(path: Path) -> bool:
    """Whether the file is as long as its header says. A copied or restored cache may have been cut short."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        pages = int.from_bytes(file.read(32)[28:])
    return pages > 0 and path.stat().st_size == pages * PAGE_SIZE


def _build(store: Store, world_seed: int, path: Path) -> None:
    database = Database(apsw.Connection(":memory:"))
    database.run(f"PRAGMA page_size = {PAGE_SIZE}")
    database.run(store.schema)
    with database.transaction():
        store.populate(database, world_seed)
    if keyless := [name for name in database.tables() if not (database.key_columns(name) or name in store.bookkeeping)]:
        raise EnvError(f"Changes to {store.name}.{keyless[0]} could not be graded: the table needs a primary key.")
    if orphan := database.first("PRAGMA foreign_key_check"):
        raise EnvError(f"A seeded row of {store.name}.{orphan.table} refers to a missing row of {orphan.parent}.")
    database.run("ANALYZE; VACUUM")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        with draft.open("wb") as file:
            file.write(database.connection.serialize("main"))
            os.fsync(file.fileno())
        draft.replace(path)
    database.connection.close()
