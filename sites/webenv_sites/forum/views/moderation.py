"""What moderators do to posts and comments, and the public log of it."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.addresses import post_path
from webenv_sites.forum.listings import PAGE_SIZE, posts_by_id
from webenv_sites.forum.notices import notify_of_removal
from webenv_sites.forum.rights import require_moderator, standing_in
from webenv_sites.forum.threads import Thread, open_comment, open_thread
from webenv_sites.kit import PAGE, NotFound, Router, Visit, paginate
from webenv_sites.kit.fields import Text

router = Router()

REASON = Text("Reason", longest=200, hint="Anyone can read this in the moderation log.")
_SWITCHES: dict[str, tuple[str, int | None, str]] = {
    "pin": ("pinned", 1, "Pinned"),
    "unpin": ("pinned", 0, "Unpinned"),
    "lock": ("locked", 1, "Locked"),
    "unlock": ("locked", 0, "Unlocked"),
    "restore": ("removal_reason", None, "Restored"),
}


def log(visit: Visit, forum: Row, action: str, subject: str, reason: str = "") -> None:
    entry = {"action": action, "subject": subject, "reason": reason}
    visit.db.insert("moderation_log", forum_id=forum.id, moderator_id=visit.me.id, created_at=visit.now, **entry)


@router.form("/posts/{post_id:int}/remove", login=True)
def remove_post(visit: Visit, post_id: int) -> Response:
    thread = open_thread(visit, post_id)
    require_moderator(thread.standing)
    return _remove(visit, thread, None)


@router.form("/comments/{comment_id:int}/remove", login=True)
def remove_comment(visit: Visit, comment_id: int) -> Response:
    return _remove(visit, *_moderated_comment(visit, comment_id))


def _remove(visit: Visit, thread: Thread, comment: Row | None) -> Response:
    """The comment or, without one, the post."""
    item = comment or thread.post
    noun = "comment" if comment else "post"
    back = f"/comments/{comment.id}" if comment else post_path(thread.post)
    subject = _subject(thread, comment)
    form = visit.form({"reason": REASON}, {"reason": item.removal_reason})
    if not form.accepted:
        title = f"Remove {noun}"
        return visit.render("form.html", title=title, about=subject, form=form, button=title, back=back)
    visit.db.update(f"{noun}s", item.id, removal_reason=form["reason"])
    log(visit, thread.standing.forum, f"Removed a {noun}", subject, form["reason"])
    notify_of_removal(visit, thread.post, comment, form["reason"])
    return visit.redirect(back, f"The {noun} was removed.")


def _subject(thread: Thread, comment: Row | None) -> str:
    """The log's words for a comment or a post."""
    return f"{comment.author}, under: {thread.post.title}" if comment else str(thread.post.title)


@router.post("/posts/{post_id:int}/moderate/{action}", login=True)
def switch_post(visit: Visit, post_id: int, action: str) -> Response:
    if action not in _SWITCHES:
        raise NotFound
    thread, (column, value, done) = open_thread(visit, post_id), _SWITCHES[action]
    require_moderator(thread.standing)
    if thread.post[column] != value:
        visit.db.update("posts", post_id, **{column: value})
        log(visit, thread.standing.forum, f"{done} a post", thread.post.title)
    return visit.back(post_path(thread.post), f"The post was {done.lower()}.")


@router.post("/comments/{comment_id:int}/restore", login=True)
def restore_comment(visit: Visit, comment_id: int) -> Response:
    thread, comment = _moderated_comment(visit, comment_id)
    if comment.removal_reason is not None:
        visit.db.update("comments", comment.id, removal_reason=None)
        log(visit, thread.standing.forum, "Restored a comment", _subject(thread, comment))
    return visit.back(f"/comments/{comment.id}", "The comment was restored.")


def _moderated_comment(visit: Visit, comment_id: int) -> tuple[Thread, Row]:
    thread, comment = open_comment(visit, comment_id)
    require_moderator(thread.standing)
    if comment.deleted:
        raise NotFound
    return thread, comment


@router.get("/f/{name}/removed", login=True)
def removed_posts(visit: Visit, name: str) -> Response:
    require_moderator(standing := standing_in(visit, visit.find("forums", name=name)))
    sql, filters = "SELECT id FROM posts WHERE forum_id = ? AND removal_reason > ''", visit.filters({"page": PAGE})
    page = paginate(visit.db, filters, sql, standing.forum.id, order="id DESC", size=PAGE_SIZE)
    posts = posts_by_id(visit, [row.id for row in page.rows])
    return visit.render("removed.html", standing=standing, page=page, posts=posts)


@router.get("/f/{name}/log")
def log_page(visit: Visit, name: str) -> Response:
    forum, filters = visit.find("forums", name=name), visit.filters({"page": PAGE})
    sql = "SELECT l.*, u.username FROM moderation_log l JOIN users u ON u.id = moderator_id WHERE forum_id = ?"
    page = paginate(visit.db, filters, sql, forum.id, order="l.created_at DESC, l.id DESC", size=PAGE_SIZE)
    return visit.render("log.html", standing=standing_in(visit, forum), page=page)
