"""What a visitor may do in a forum."""

from dataclasses import dataclass

from webenv.world import Row
from webenv_sites.kit import Forbidden, Visit, day

BAN_IN_FORCE = "(last_day IS NULL OR last_day >= date(?))"


@dataclass(frozen=True)
class Standing:
    """One visitor in one forum. A guest's `user_id` is None."""

    forum: Row
    user_id: int | None
    subscribed: bool
    moderates: bool
    ban: Row | None

    @property
    def ban_notice(self) -> str:
        if self.ban is None:
            return ""
        through = f" through {day(self.ban.last_day)}" if self.ban.last_day else ""
        return f"You are banned from f/{self.forum.name}{through}. Reason: {self.ban.reason}"

    @property
    def why_not_post(self) -> str:
        if self.forum.restricted and not self.moderates:
            return f"Only moderators can post in f/{self.forum.name}."
        return self.ban_notice

    def why_not_comment(self, post: Row) -> str:
        if post.removal_reason is not None:
            return "This post was removed, so it takes no new comments."
        if post.locked and not self.moderates:
            return "This post is locked. Only moderators can comment on it."
        return self.ban_notice

    def can_read(self, item: Row) -> bool:
        """A removed post or comment shows only to its author and to moderators."""
        return item.removal_reason is None or self.moderates or item.author_id == self.user_id


def standing_in(visit: Visit, forum: Row) -> Standing:
    db, user_id = visit.db, visit.user_id
    return Standing(
        forum,
        user_id,
        subscribed=bool(db.find("subscriptions", user_id=user_id, forum_id=forum.id)),
        moderates=bool(db.find("moderators", forum_id=forum.id, user_id=user_id)),
        ban=_ban(visit, forum.id),
    )


def forbid(reason: str) -> None:
    """Answer with a 403 page if there is a reason to."""
    if reason:
        raise Forbidden(reason)


def require_moderator(standing: Standing) -> None:
    if not standing.moderates:
        raise Forbidden(f"Only moderators of f/{standing.forum.name} can do this.")


def require_author(visit: Visit, item: Row) -> None:
    if item.author_id != visit.me.id:
        raise Forbidden("Only its author can change this.")


def is_banned(visit: Visit, forum_id: int) -> bool:
    return _ban(visit, forum_id) is not None


def _ban(visit: Visit, forum_id: int) -> Row | None:
    sql = f"SELECT * FROM bans WHERE forum_id = ? AND user_id = ? AND {BAN_IN_FORCE}"
    return visit.db.first(sql, forum_id, visit.user_id, visit.now)


def blocked_ids(visit: Visit) -> list[int]:
    """The members whom the visitor has blocked."""
    return visit.db.column("SELECT blocked_id FROM blocks WHERE user_id = ?", visit.user_id)
