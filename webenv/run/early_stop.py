"""WebArena's rules for an agent that is stuck."""

from collections.abc import Sequence

from webenv import actions
from webenv.run.settings import Limits


def reason_to_stop(taken: Sequence[str], limits: Limits) -> str:
    """Why no more actions should be asked for after these, or nothing."""
    if not taken or not (limits.max_repeats or limits.max_unparsable):
        return ""
    parsed = [actions.parse(text) for text in taken]
    last = parsed[-1]
    if isinstance(last, actions.Invalid):
        most = limits.max_unparsable
        stuck = most and sum(isinstance(each, actions.Invalid) for each in parsed[-most:]) == most
        return f"{most} actions in a row could not be read." if stuck else ""
    most = limits.max_repeats
    if isinstance(last, actions.Type):  # Into the same field, whatever the text and however long ago.
        times = sum(isinstance(each, actions.Type) and each.id == last.id for each in parsed)
    else:
        times = parsed[-(most or 1) :].count(last)
    return f"The same action was taken {most} times." if most and times >= most else ""
