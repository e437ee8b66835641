"""The mail that tells a member of a reply, a private message, a ban or a removal."""

from webenv.world import Row
from webenv_sites.forum.addresses import ORIGIN, permalink, post_path
from webenv_sites.kit import Visit, day
from webenv_sites.kit.outbox import Sender

SENDER = Sender("Porchlight", "notifications@porchlight.example")


def notify_of_comment(visit: Visit, post: Row, parent: Row | None, comment: Row) -> None:
    """The author of what it answers hears of it, unless they have blocked its writer."""
    reader_id = (parent or post).author_id
    if visit.db.find("blocks", user_id=reader_id, blocked_id=comment.author_id):
        return
    answered = "your comment" if parent else "your post"
    opening = f"{visit.me.username} replied to {answered} in f/{post.forum}:"
    link = f"See it in the discussion: {ORIGIN}{permalink(comment)}"
    _send(visit, reader_id, f"New reply: {post.title}", opening, comment.body, link)


def notify_of_message(visit: Visit, recipient: Row, body: str) -> None:
    sender = visit.me.username
    link = f"Answer it here: {ORIGIN}/messages/with/{sender}"
    _send(visit, recipient.id, f"Private message from {sender}", f"{sender} wrote to you:", body, link)


def notify_of_ban(visit: Visit, forum: Row, member: Row, reason: str, last_day: str | None) -> None:
    term = f"through {day(last_day)}" if last_day else "with no end date"
    _send(
        visit,
        member.id,
        f"You are banned from f/{forum.name}",
        f"The moderators have banned you from f/{forum.name} {term}. You can still read it.",
        f"Reason: {reason}",
        f"To appeal, write to a moderator. The forum's sidebar names them: {ORIGIN}/f/{forum.name}",
    )


def notify_of_removal(visit: Visit, post: Row, comment: Row | None, reason: str) -> None:
    """Of the comment or, without one, of the post."""
    noun = "comment" if comment else "post"
    removed = f'your comment under "{post.title}"' if comment else f'your post "{post.title}"'
    _send(
        visit,
        (comment or post).author_id,
        f"Your {noun} in f/{post.forum} was removed",
        f"A moderator removed {removed}.",
        f"Reason: {reason}",
        f"You can still read it here: {ORIGIN}{permalink(comment) if comment else post_path(post)}",
    )


def _send(visit: Visit, reader_id: int, subject: str, *paragraphs: str) -> None:
    """Nobody is told of what they did themselves."""
    if reader_id != visit.me.id:
        SENDER.send(visit.db, visit.now, visit.find("users", id=reader_id).email, subject, "\n\n".join(paragraphs))
