"""Where posts and pictures are, and where the links that people write lead."""

import re

from webenv.world import Row
from webenv_sites.kit import url
from webenv_sites.kit.pictures import picture_url
from webenv_sites.kit.prose import slugify

HOST = "forum.test"
ORIGIN = f"http://{HOST}"
WEB_ADDRESS = r"(?i:https?)://([\w-]+(?:\.[\w-]+)+)(?::\d{1,5})?(?:[/?#][^\s\\]*)?"

_OWN_IMAGE = re.compile(rf"{re.escape(ORIGIN)}(/(?:media|uploads)/[\w-]+\.[a-z]+)")
_WITHIN_REACH = re.compile(r"http://(?:[a-z0-9-]+\.)+test(?:/|$)|/(?![/\\])|#")
_SLUG_WORDS = 8


def post_path(post: Row) -> str:
    """The row needs `forum`, the name of its forum."""
    words = slugify(post.title).split("-")[:_SLUG_WORDS]
    return f"/f/{post.forum}/{post.id}/{'-'.join(words) or 'post'}"


def permalink(comment: Row) -> str:
    """It leads to the page that has the comment at the time, which votes and later comments change."""
    return f"/comments/{comment.id}/context"


def image_path(post: Row, small: bool = False) -> str:
    """The picture that a post shows, which may be another post's that it links to, or nothing."""
    if post.picture:
        return picture_url(post.picture, small)
    if post.upload:
        return f"/uploads/{post.upload}"
    shared = _OWN_IMAGE.fullmatch(post.url)
    return shared[1] if shared else ""


def link_target(address: str) -> str:
    """No host beyond the testbed can be reached, so a link to one leads to a page of ours about that address."""
    return address if _WITHIN_REACH.match(address) else url("/link", to=address)


def domain(address: str) -> str:
    found = re.fullmatch(WEB_ADDRESS, address)
    return found[1].lower() if found else ""
