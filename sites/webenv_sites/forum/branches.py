"""A post's comments as a tree: which page each is on, and which replies start folded."""

from collections import defaultdict
from collections.abc import Iterable

from webenv.world import Row
from webenv_sites.forum.addresses import post_path
from webenv_sites.forum.listings import COMMENT_ORDERS, COMMENTS
from webenv_sites.kit import Filters, Page, Visit, url

BRANCHES_PER_PAGE = 25
"""A branch is a comment on the post itself, with all that is below it."""
DEEPEST = 6
"""Replies further down than this continue on a comment's own page."""
LONG_THREAD = 60
"""With more comments than this, the replies to replies start folded."""
USUAL_ORDER = "top"


class Tree:
    """Made from all the comments of one post, in the order in which those with one parent are to show."""

    def __init__(self, comments: Iterable[Row]) -> None:
        self._by_id = {comment.id: comment for comment in comments}
        self._replies: defaultdict[int | None, list[Row]] = defaultdict(list)
        for comment in self._by_id.values():
            self._replies[comment.parent_id].append(comment)

    @property
    def branches(self) -> list[Row]:
        return self._replies[None]

    def replies_to(self, comment: Row) -> list[Row]:
        return self._replies[comment.id]

    def count_below(self, comment: Row) -> int:
        """Its replies, their replies, and so on."""
        count = 0
        waiting = [comment]
        while waiting:
            replies = self.replies_to(waiting.pop())
            count += len(replies)
            waiting += replies
        return count

    def ancestors(self, comment: Row) -> list[Row]:
        """The comments above it, starting with the one that answers the post."""
        found = []
        while comment.parent_id is not None:
            comment = self._by_id[comment.parent_id]
            found.append(comment)
        return found[::-1]

    def page_number(self, comment: Row) -> int:
        """The page that the comment's branch is on."""
        top = [*self.ancestors(comment), comment][0]
        return [branch.id for branch in self.branches].index(top.id) // BRANCHES_PER_PAGE + 1

    def page(self, filters: Filters) -> Page:
        """The branches that the filters name. There are none past the last page."""
        number = filters["page"]
        shown = self.branches[(number - 1) * BRANCHES_PER_PAGE :][:BRANCHES_PER_PAGE]
        return Page(shown, number, BRANCHES_PER_PAGE, len(self.branches), filters)


def tree_of(visit: Visit, post: Row, sort: str = USUAL_ORDER) -> Tree:
    return Tree(visit.db.all(f"{COMMENTS} WHERE c.post_id = ? ORDER BY {COMMENT_ORDERS[sort]}", visit.user_id, post.id))


def place_of(visit: Visit, post: Row, comment: Row) -> str:
    """The address of the page that shows a comment among its neighbours, scrolled to it."""
    tree = tree_of(visit, post)
    above = tree.ancestors(comment)
    if len(above) > DEEPEST:
        continued_at = above[(len(above) - 1) // DEEPEST * DEEPEST]
        return f"/comments/{continued_at.id}#c{comment.id}"
    number = tree.page_number(comment)
    return f"{url(post_path(post), page=number if number > 1 else None)}#c{comment.id}"
