"""Captions are kept on disk by their picture's content, so none is asked for twice."""

import hashlib
import sqlite3
from collections.abc import Callable
from contextlib import closing

from webenv.cache import cache_folder
from webenv_agents.captions.describers import Pixels

_LONGEST_CAPTION = 600


def caption_of(pixels: Pixels, describer_name: str, describe: Callable[[Pixels], str]) -> str:
    key = hashlib.sha256(repr((describer_name, pixels.shape)).encode() + pixels.tobytes()).hexdigest()
    with closing(sqlite3.connect(cache_folder("captions") / "1.db", timeout=60, isolation_level=None)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS captions (key TEXT PRIMARY KEY, caption TEXT NOT NULL)")
        if found := kept.execute("SELECT caption FROM captions WHERE key = ?", (key,)).fetchone():
            return str(found[0])
        # A reply may hold half a surrogate pair, which SQLite refuses.
        caption = " ".join(describe(pixels).split())[:_LONGEST_CAPTION].encode(errors="replace").decode()
        if caption:
            kept.execute("INSERT OR IGNORE INTO captions VALUES (?, ?)", (key, caption))
        return caption
