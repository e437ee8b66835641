"""The mail that tells people what others did."""

from collections.abc import Iterable

from webenv_sites.gitlab.access import Project, Space, may_see
from webenv_sites.kit import Visit
from webenv_sites.kit.outbox import Sender

SENDER = Sender("Keelson", "notifications@keelson.example")


def notify(
    visit: Visit, space: Space, user_ids: Iterable[int], subject: str, news: str, page: str, quoted: str = ""
) -> None:
    """Mail what the visitor did. Nobody is told of their own doings, or of a project that they may not see.

    `news` follows the visitor's name, `page` is the path to look at, and `quoted` is what they wrote.
    """
    opening = f"{visit.me.name} (@{visit.me.username}) {news}{':' if quoted else '.'}"
    body = "\n\n".join(filter(None, (opening, quoted, f"View it on Keelson: http://gitlab.test{page}")))
    for user_id in user_ids:
        user = visit.find("users", id=user_id)
        if user.id != visit.me.id and (not isinstance(space, Project) or may_see(visit, user, space.id)):
            SENDER.send(visit.db, visit.now, user.email, subject, body)
