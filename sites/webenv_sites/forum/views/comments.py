"""A post's page, a comment's own page, and writing comments."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.addresses import post_path
from webenv_sites.forum.branches import LONG_THREAD, USUAL_ORDER, place_of, tree_of
from webenv_sites.forum.listings import COMMENT_ORDERS, sort_field
from webenv_sites.forum.notices import notify_of_comment
from webenv_sites.forum.revisions import revise
from webenv_sites.forum.rights import blocked_ids, forbid, require_author
from webenv_sites.forum.threads import Thread, delete_comment, is_gone, open_comment, open_thread
from webenv_sites.forum.views.writing import render_writing
from webenv_sites.kit import PAGE, Fields, Filters, NotFound, Redirect, Router, Visit
from webenv_sites.kit.fields import Checkbox, LongText
from webenv_sites.kit.urls import address

router = Router()

_SORT: Fields = {"sort": sort_field(list(COMMENT_ORDERS), USUAL_ORDER)}
_VIEW: Fields = {**_SORT, "expand": Checkbox("Expand all"), "page": PAGE}


@router.get("/f/{name}/{post_id:int}")
@router.form("/f/{name}/{post_id:int}/{slug}")
def post_page(visit: Visit, name: str, post_id: int, slug: str = "") -> Response:
    thread = open_thread(visit, post_id)
    if not visit.is_post and visit.path != post_path(thread.post):
        raise Redirect(address(post_path(thread.post), visit.query.pairs))
    return _discussion(visit, thread, None, visit.filters(_VIEW))


@router.form("/comments/{comment_id:int}")
def comment_page(visit: Visit, comment_id: int) -> Response:
    thread, comment = open_comment(visit, comment_id)
    return _discussion(visit, thread, comment, visit.filters(_SORT))


@router.get("/comments/{comment_id:int}/context")
def comment_in_context(visit: Visit, comment_id: int) -> Response:
    thread, comment = open_comment(visit, comment_id)
    return visit.redirect(place_of(visit, thread.post, comment))


def _discussion(visit: Visit, thread: Thread, parent: Row | None, filters: Filters) -> Response:
    """A page of a post's comments, or one and its replies, with the form that answers the post or that comment."""
    post = thread.post
    closed = thread.standing.why_not_comment(post)
    if parent and is_gone(parent):
        closed = closed or "This comment is gone, so it takes no new replies."
    form = visit.form({"body": LongText("Your reply" if parent else "Your comment")})
    if visit.is_post and not visit.user:
        forbid("Sign in to join the discussion.")
    if form.accepted and not closed:
        return _add_comment(visit, post, parent, filters, form["body"])
    tree = tree_of(visit, post, filters["sort"])
    page = None if parent else tree.page(filters)
    if page and page.number > page.last and not visit.is_post:
        raise Redirect(page.url(page.last))
    context = {"post": post, "standing": thread.standing, "focus": parent, "tree": tree, "page": page}
    is_long = not parent and post.comment_count > LONG_THREAD
    return render_writing(
        visit, "thread.html", form, closed, is_long=is_long, blocked=blocked_ids(visit), filters=filters, **context
    )


def _add_comment(visit: Visit, post: Row, parent: Row | None, filters: Filters, body: str) -> Response:
    """It leads to the page that has the new comment."""
    place = {"post_id": post.id, "parent_id": parent.id if parent else None}
    added = visit.db.insert("comments", author_id=visit.me.id, body=body, created_at=visit.now, **place)
    comment = visit.find("comments", id=added)
    notify_of_comment(visit, post, parent, comment)
    if parent:
        return visit.redirect(f"{filters.url()}#c{added}", "Your reply was posted.")
    number = tree_of(visit, post, filters["sort"]).page_number(comment)
    return visit.redirect(f"{filters.url(page=number)}#c{added}", "Your comment was posted.")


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
    revise(visit.db, "comment", comment, visit.now, form.changes)
    return visit.redirect(back, "Your comment was saved.")


@router.post("/comments/{comment_id:int}/delete", login=True)
def delete(visit: Visit, comment_id: int) -> Response:
    thread, comment = _own_comment(visit, comment_id)
    delete_comment(visit.db, comment)
    # A comment's own page may have gone with it.
    back = "" if visit.previous.startswith("/comments/") else visit.previous
    return visit.redirect(back or post_path(thread.post), "Your comment was deleted.")
