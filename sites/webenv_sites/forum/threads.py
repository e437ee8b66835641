"""Opening a post or a comment as the visitor may, and deleting a comment."""

from dataclasses import dataclass

from webenv.world import Database, Row
from webenv_sites.forum.listings import COMMENTS, POSTS
from webenv_sites.forum.rights import Standing, standing_in
from webenv_sites.kit import NotFound, Visit


@dataclass(frozen=True)
class Thread:
    """A post that the visitor may read, and their standing in its forum."""

    post: Row
    standing: Standing


def open_thread(visit: Visit, post_id: int) -> Thread:
    post = visit.db.first(f"{POSTS} WHERE p.id = ?", visit.user_id, post_id)
    if post is None:
        raise NotFound
    standing = standing_in(visit, visit.find("forums", id=post.forum_id))
    if not standing.can_read(post):
        raise NotFound("This post was removed by the forum's moderators.")
    return Thread(post, standing)


def open_comment(visit: Visit, comment_id: int) -> tuple[Thread, Row]:
    comment = visit.db.first(f"{COMMENTS} WHERE c.id = ?", visit.user_id, comment_id)
    if comment is None:
        raise NotFound
    return open_thread(visit, comment.post_id), comment


def is_gone(comment: Row) -> bool:
    return bool(comment.deleted) or comment.removal_reason is not None


def delete_comment(db: Database, comment: Row) -> None:
    """One with replies leaves an empty place for them, which goes when the last of them does."""
    if _has_replies(db, comment):
        db.update("comments", comment.id, deleted=1, body="")
        db.delete("revisions", comment_id=comment.id)
        return
    doomed: Row | None = comment
    while doomed and not _has_replies(db, doomed):
        db.delete("comments", id=doomed.id)
        doomed = db.first("SELECT * FROM comments WHERE id = ? AND deleted", doomed.parent_id)


def _has_replies(db: Database, comment: Row) -> bool:
    return db.value("SELECT 1 FROM comments WHERE parent_id = ? LIMIT 1", comment.id) is not None
