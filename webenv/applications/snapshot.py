"""The folder of a seeded application, which is made once and cached on disk."""

import secrets
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from webenv.applications.application import Application
from webenv.applications.running import Running
from webenv.cache import cache_folder
from webenv.errors import EnvError
from webenv.world.base_image import fingerprint


@dataclass(frozen=True)
class Snapshot:
    files: Path
    edition: str
    """Differs with each seeding, as the salts and times in the rows do."""


@cache
def snapshot_of(application: Application) -> Snapshot:
    made_from = fingerprint(f"{type(application).__qualname__} {application.driver.identity()}", application.sources())
    home = cache_folder("applications") / f"{application.name}-{made_from}"
    try:
        with FileLock(f"{home}.lock"):
            if not home.exists():
                _make(application, home)
        return Snapshot(home / "files", (home / "edition").read_text())
    except OSError as error:
        raise EnvError(f"Cannot keep a snapshot in {home} ({error}). Delete that, or set WEBENV_CACHE.") from error


def _make(application: Application, home: Path) -> None:
    with Running(application) as running, tempfile.TemporaryDirectory(dir=home.parent) as drafts:
        application.seed(running)
        application.settle(running)
        running.kill()
        with running.database() as database:
            database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        draft = Path(drafts) / home.name
        shutil.copytree(running.folder, draft / "files", symlinks=True)
        (draft / "edition").write_text(secrets.token_hex(8))
        draft.rename(home)
