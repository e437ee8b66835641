"""The owner of a shift's desk, whom a goal may call "me" but never by name."""

from webenv.task import Redraw
from webenv.task.errands import given_user


def refuse_owner(*usernames: str | None) -> None:
    """Draw again if one of these people owns the desk. Outside a shift it does nothing.

    Args:
        *usernames: Those of the other people that a goal is about.
    """
    if (owner := given_user()) and owner in usernames:
        raise Redraw("the desk's owner would be the other person")
