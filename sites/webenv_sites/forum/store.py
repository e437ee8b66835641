"""The forum's database."""

from functools import cache
from pathlib import Path

from webenv.world import Database, Store
from webenv_sites.forum.seed import populate
from webenv_sites.kit.stores import site_store

_HERE = Path(__file__).parent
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
    sources = ("seed", _DERIVED.name)
    return site_store(_HERE, _build, bookkeeping=_BOOKKEEPING, sources=sources, scale=scale)


STORE = store()
