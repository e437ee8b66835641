"""Votes, which a script sends. It names the vote wanted, so that a stale page cannot undo one by mistake."""

from starlette.responses import JSONResponse, Response

from webenv_sites.forum.rights import forbid
from webenv_sites.forum.threads import is_gone, open_comment, open_thread
from webenv_sites.kit import Refusal, Router, Visit, counted

router = Router(login=True)

_VALUES = {"1": 1, "0": 0, "-1": -1}


@router.post("/posts/{post_id:int}/vote")
def vote_on_post(visit: Visit, post_id: int) -> Response:
    thread = open_thread(visit, post_id)
    forbid(thread.standing.ban_notice)
    return _vote(visit, "post", post_id, gone=thread.post.removal_reason is not None)


@router.post("/comments/{comment_id:int}/vote")
def vote_on_comment(visit: Visit, comment_id: int) -> Response:
    thread, comment = open_comment(visit, comment_id)
    forbid(thread.standing.ban_notice)
    return _vote(visit, "comment", comment_id, gone=is_gone(comment))


def _vote(visit: Visit, noun: str, item_id: int, *, gone: bool) -> Response:
    if gone:
        raise Refusal(f"This {noun} is gone, so it takes no votes.")
    if (value := _VALUES.get(visit.posted.get("value"))) is None:
        raise Refusal("A vote is 1 or -1, or 0 to take it back.")
    key = {f"{noun}_id": item_id, "user_id": visit.me.id}
    visit.db.delete(f"{noun}_votes", **key)
    if value:
        visit.db.insert(f"{noun}_votes", value=value, **key)
    return JSONResponse({"value": value, "score": counted(visit.find(f"{noun}s", id=item_id).score, "point")})
