"""The outcomes that several templates on the forum ask for."""

import re
from collections.abc import Iterable

from webenv.grading import Check
from webenv.world import Row, World
from webenv_evaluators import ANY, BLANK, AtPage, Inserted, Matcher, SameText, Satisfies, Unchanged, Updated
from webenv_tasks.forum.records import post_url, vote_of


def posted(
    user: Row,
    forum: Row,
    title: str | Matcher,
    *related: Inserted,
    body: str | Matcher = ANY,
    url: Matcher = BLANK,
    upload: str | Matcher | None = None,
) -> Inserted:
    """One new post. Plain text is what the goal quotes.

    The body is free unless the goal gives it, since nobody minds a caption under their link or picture.
    """
    texts = {"title": _typed(title), "body": _typed(body)}
    return Inserted("forum.posts", *related, forum_id=forum.id, author_id=user.id, url=url, upload=upload, **texts)


def _typed(text: str | Matcher) -> Matcher:
    return SameText(text) if isinstance(text, str) else text


def commented(user: Row, post: Row, text: str, parent: Row | None = None) -> Inserted:
    place = {"post_id": post.id, "parent_id": parent.id if parent else None}
    return Inserted("forum.comments", author_id=user.id, body=SameText(text), **place)


def messaged(user: Row, recipient_id: int, text: str) -> Inserted:
    return Inserted("forum.messages", sender_id=user.id, recipient_id=recipient_id, body=SameText(text))


def voted(world: World, user: Row, noun: str, items: Iterable[Row], value: int) -> list[Check]:
    """The user ends with this vote on each `post` or `comment`, whatever their vote was before."""
    checks: list[Check] = []
    for item in items:
        table, key = f"forum.{noun}_votes", {f"{noun}_id": item.id, "user_id": user.id}
        if (before := vote_of(world, user, noun, item)) == value:
            checks.append(Unchanged(table, key))
        else:
            checks.append(Updated(table, key, value=value) if before else Inserted(table, value=value, **key))
    return checks


def naming(opening: str, name: str) -> Matcher:
    """Some words and then a name, as in `Photo by u/ann.`"""
    pattern = rf"{re.escape(opening)}:?\s+[\"“]?(?:/?u/|/user/|@)?{re.escape(name.rstrip('.'))}[.\"”]{{0,3}}"
    return Satisfies(f"{opening!r} and then {name!r}", lambda text: re.fullmatch(pattern, text, re.IGNORECASE))


def at_post(post: Row) -> AtPage:
    """On the post's page, with any view of its comments."""
    return AtPage(post_url(post)).ignoring("sort", "expand", "page")
