"""A post's page, a comment's own page, and writing comments."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.addresses import post_path
from webenv_sites.forum.listings import COMMENT_ORDERS, sort_field
from webenv_sites.forum.rights import blocked_ids, forbid, require_author
from webenv_sites.forum.threads import Thread, delete_comment, is_gone, open_comment, open_thread, replies_by_parent
from webenv_sites.kit import Fields, NotFound, Redirect, Router, Visit
from webenv_sites.kit.fields import LongText

router = Router()

_SORT: Fields = {"sort": sort_field(list(COMMENT_ORDERS), "top")}


@router.get("/f/{name}/{post_id:int}")
@router.form("/f/{name}/{post_id:int}/{slug}")
def post_page(visit: Visit, name: str, post_id: int, slug: str = "") -> Response:
    thread = open_thread(visit, post_id)
    if not visit.is_post and visit.path != post_path(thread.post):
        raise Redirect(post_path(thread.post))
    return _discussion(visit, thread, None)


@router.form("/comments/{comment_id:int}")
def comment_page(visit: Visit, comment_id: int) -> Response:
    return _discussion(visit, *open_comment(visit, comment_id))


def _discussion(visit: Visit, thread: Thread, parent: Row | None) -> Response:
    """All of a post's comments, or one and its replies, with the form that answers the post or that comment."""
    post, filters = thread.post, visit.filters(_SORT)
    closed = thread.standing.why_not_comment(post)
    if parent and is_gone(parent):
        closed = closed or "This comment is gone, so it takes no new replies."
    form = visit.form({"body": LongText("Your reply" if parent else "Your comment")})
    if visit.is_post:
        author = visit.me
        forbid(closed)
        if form.accepted:
            place = {"post_id": post.id, "parent_id": parent.id if parent else None}
            added = visit.db.insert("comments", author_id=author.id, body=form["body"], created_at=visit.now, **place)
            return visit.redirect(f"{filters.url()}#c{added}", f"Your {'reply' if parent else 'comment'} was posted.")
    return visit.render(
        "thread.html",
        post=post,
        standing=thread.standing,
        focus=parent,
        replies=replies_by_parent(visit, post, filters["sort"]),
        blocked=blocked_ids(visit),
        filters=filters,
        form=form,
        closed=closed,
    )


def _own_comment(visit: Visit, comment_id: int) -> tuple[Thread, Row]:
    thread, comment = open_comment(visit, comment_id)
    if comment.deleted:
        raise NotFound
    require_author(visit, comment)
    return thread, comment


@router.form("/comments/{comment_id:int}/edit", login=True)
def edit(visit: Visit, comment_id: int) -> Response:
    thread, comment = _own_comment(visit, comment_id)
    forbid(thread.standing.ban_notice)
    form, back = visit.form({"body": LongText("Your comment")}, comment), f"/comments/{comment.id}"
    if not form.accepted:
        return visit.render("form.html", title="Edit comment", form=form, button="Save comment", back=back)
    if form.changes:
        visit.db.update("comments", comment.id, edited_at=visit.now, **form.changes)
    return visit.redirect(back, "Your comment was saved.")


@router.post("/comments/{comment_id:int}/delete", login=True)
def delete(visit: Visit, comment_id: int) -> Response:
    thread, comment = _own_comment(visit, comment_id)
    delete_comment(visit.db, comment)
    # A comment's own page may have gone with it.
    back = "" if visit.previous.startswith("/comments/") else visit.previous
    return visit.redirect(back or post_path(thread.post), "Your comment was deleted.")
