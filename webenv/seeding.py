"""What decides an instance: hashes and random streams that are the same on every machine, and the `Draw`."""

import hashlib
from contextvars import ContextVar
from dataclasses import dataclass
from random import Random


def stable_hash(*parts: str | int) -> int:
    """Return a 64-bit hash of the parts that, unlike `hash`, does not depend on PYTHONHASHSEED."""
    digest = hashlib.sha256("\0".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8])


def stream(*parts: str | int) -> Random:
    """Return a random generator of its own, so that drawing more from one stream never shifts another.

    Args:
        *parts: What names the stream, such as `"notes", world_seed`. The same parts give the same draws.
    """
    return Random(stable_hash(*parts))


@dataclass(frozen=True)
class Draw:
    """Which instance of a template is being made.

    The template's generator depends on `template_id` and `seed` alone. So the audit can change either of the other
    fields, and compare two instances that are the same in everything else.
    """

    template_id: str
    seed: int
    swapped: bool = False
    """Whether `twinned` swaps its arguments."""
    alternative: int = 0
    """How many candidates further on `hide` picks."""
    user: str | None = None
    """For an errand of a shift, the name of the person who is signed in."""


CURRENT_DRAW: ContextVar[Draw] = ContextVar("draw")
"""Set by `instantiate` while a template's function runs, since `hide` has no argument that could carry the draw."""
