"""The forum's database."""

from functools import cache, partial
from pathlib import Path

from webenv import clock, seeding
from webenv.world import Database, Store
from webenv_sites.forum.seed import populate
from webenv_sites.kit import people
from webenv_sites.kit.schema import KIT_BOOKKEEPING, KIT_SCHEMA

_HERE = Path(__file__).parent
_KIT = _HERE.parent / "kit"
_DERIVED = _HERE / "derived.sql"

_BOOKKEEPING = {
    "moderation_log",
    "uploads",
    "comments.edited_at",
    "comments.score",
    "forums.post_count",
    "forums.subscriber_count",
    "messages.is_read",
    "posts.active_at",
    "posts.comment_count",
    "posts.controversy",
    "posts.downs",
    "posts.edited_at",
    "posts.heat",
    "posts.score",
    "posts.ups",
}


def _build(db: Database, world_seed: int, scale: int) -> None:
    populate(db, world_seed, scale)
    db.run(_DERIVED.read_text(encoding="utf-8"))


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual number of posts and comments, for measuring how the site copes with size."""
    return Store(
        "forum",
        # Cached images are told apart by their schema and sources, so the scale must show in one of them.
        schema=f"-- Scale {scale}\n" + (_HERE / "schema.sql").read_text(encoding="utf-8") + KIT_SCHEMA,
        populate=partial(_build, scale=scale),
        bookkeeping=KIT_BOOKKEEPING | _BOOKKEEPING,
        sources=(
            _HERE / "seed",
            _DERIVED,
            _KIT / "passwords.py",
            _KIT / "pictures" / "traits.py",
            *people.SOURCES,
            Path(clock.__file__),
            Path(seeding.__file__),
        ),
    )


STORE = store()
