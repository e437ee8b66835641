"""The forum's database."""

from functools import cache
from pathlib import Path

from webenv.world import Store
from webenv_sites.forum.grading import DEFAULTS
from webenv_sites.forum.seed import populate
from webenv_sites.kit import site_store

_BOOKKEEPING = {
    "comment_search",
    "moderation_log",
    "post_search",
    "revisions",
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


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual number of posts and comments, for measuring how the site copes with size."""
    return site_store(
        Path(__file__).parent,
        populate,
        kit_tables=("pictures", "uploads"),
        after_seeding="derived.sql",
        bookkeeping=_BOOKKEEPING,
        defaults=DEFAULTS,
        scale=scale,
    )


STORE = store()
