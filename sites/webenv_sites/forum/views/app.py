"""The forum, put together."""

from pathlib import Path

from webenv.world import Row
from webenv_sites.forum.addresses import ORIGIN, domain, image_path, link_target, permalink, post_path
from webenv_sites.forum.branches import DEEPEST
from webenv_sites.forum.formatting import excerpt, formatted
from webenv_sites.forum.rights import is_banned
from webenv_sites.forum.threads import is_gone
from webenv_sites.forum.views import (
    account,
    comments,
    feeds,
    forums,
    history,
    members,
    messages,
    moderation,
    posts,
    search,
    staffing,
    votes,
)
from webenv_sites.kit import MEDIA, Logins, Visit, WebApp, help_routes

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="forum", table="users", realm="forum")
_VIEWS = (feeds, comments, posts, history, votes, forums, search, members, messages, account, moderation, staffing)


def moderators_of(visit: Visit, forum: Row) -> list[Row]:
    """The founder first."""
    sql = "SELECT u.id, u.username FROM moderators JOIN users u ON u.id = user_id WHERE forum_id = ?"
    return visit.db.all(f"{sql} ORDER BY u.id != ?, u.username", forum.id, forum.founder_id)


def unread_messages(visit: Visit) -> int:
    return int(visit.db.value("SELECT count(*) FROM messages WHERE recipient_id = ? AND is_read = 0", visit.me.id))


_HELPERS = (
    domain, excerpt, formatted, image_path, is_banned, is_gone, link_target, moderators_of, permalink, post_path,
    unread_messages,
)  # fmt: skip

APP = WebApp(
    _FOLDER,
    "forum",
    [MEDIA, *(module.router for module in _VIEWS), account.login_router, help_routes(MANUAL)],
    logins=LOGINS,
    widgets=("menu", "combobox", "date_picker"),
    helpers={"ORIGIN": ORIGIN, "DEEPEST": DEEPEST, **{helper.__name__: helper for helper in _HELPERS}},
)
