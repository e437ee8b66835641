"""Hashes and random streams that are the same in every process and on every machine."""

import hashlib
from random import Random


def stable_hash(*parts: str | int) -> int:
    """A 64-bit hash that, unlike `hash`, does not depend on PYTHONHASHSEED."""
    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8])


def stream(*parts: str | int) -> Random:
    """A random stream of its own, so that drawing more from one stream never shifts another."""
    return Random(stable_hash(*parts))
