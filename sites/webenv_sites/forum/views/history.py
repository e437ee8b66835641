"""The earlier wordings of a post or a comment."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.forum.addresses import permalink, post_path
from webenv_sites.forum.revisions import Noun, versions
from webenv_sites.forum.threads import Thread, open_comment, open_thread
from webenv_sites.kit import NotFound, Router, Visit

router = Router()


@router.get("/posts/{post_id:int}/history")
def post_history(visit: Visit, post_id: int) -> Response:
    thread = open_thread(visit, post_id)
    return _history(visit, thread, "post", thread.post, post_path(thread.post))


@router.get("/comments/{comment_id:int}/history")
def comment_history(visit: Visit, comment_id: int) -> Response:
    thread, comment = open_comment(visit, comment_id)
    if comment.deleted or not thread.standing.can_read(comment):
        raise NotFound("This comment is gone, and so are its earlier wordings.")
    return _history(visit, thread, "comment", comment, permalink(comment))


def _history(visit: Visit, thread: Thread, noun: Noun, item: Row, back: str) -> Response:
    context = {"post": thread.post, "standing": thread.standing, "noun": noun, "author": item.author, "back": back}
    return visit.render("history.html", versions=versions(visit.db, noun, item), **context)
