"""The limits that end an episode early, wherever its agent runs: time, cost, and WebArena's rules for a stuck agent.

WebArena's ids never recur in another document. Ours start at 1 in every document, so an action on an element repeats
another only if both were taken on the same page.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from webenv import actions
from webenv.agent import ModelSetupError
from webenv.observation import Observation, parse_tree
from webenv.run.errors import EpisodeAborted
from webenv.run.result import total_cost, why_unpriced
from webenv.run.settings import Limits
from webenv.seeding import stable_hash

_AT_A_POINT = actions.ClickAt | actions.HoverAt | actions.DragAt | actions.ScrollAt


def deadline_passed(seconds: float) -> EpisodeAborted:
    return EpisodeAborted("out_of_budget", f"The episode's deadline of {seconds:g} s had passed.")


def check_episode_cost(cost_by_model: Mapping[str, float | None], most: float) -> None:
    """Raise `EpisodeAborted` if an episode has cost `most` dollars, or if its cost is unknown."""
    if (cost := total_cost(cost_by_model.values())) is None:
        unknown = ModelSetupError(f"{why_unpriced(cost_by_model)} So no limit on cost can be kept.")
        raise EpisodeAborted("model_error", unknown)
    if cost >= most:
        raise EpisodeAborted("out_of_budget", f"The episode had cost ${cost:.4f}, and its limit is ${most:g}.")


def page_key(observation: Observation, limits: Limits) -> int:
    """A hash of a page's address and content, without states such as the focus. It is 0 if no limit needs it."""
    if not limits.max_repeats:
        return 0
    elements = [(element.role, element.name) for element in parse_tree(observation["text"])]
    pixels = zlib.crc32(observation["image"]) if "image" in observation and not elements else 0
    return stable_hash(repr((observation["url"], elements or observation["text"], pixels)))


def reason_to_stop(taken: Sequence[actions.Action | actions.Invalid], pages: Sequence[int], limits: Limits) -> str:
    """Say why an agent that took these actions is stuck, if it is. `pages` has the `page_key` before each."""
    if not taken or not (limits.max_repeats or limits.max_unparsable):
        return ""
    last = taken[-1]
    if isinstance(last, actions.Invalid):
        most = limits.max_unparsable
        stuck = most and sum(isinstance(each, actions.Invalid) for each in taken[-most:]) == most
        return f"{most} actions in a row could not be read." if stuck else ""
    steps: Iterable[tuple[object, int]] = zip(reversed(taken), reversed(pages), strict=True)
    if not isinstance(last, actions.Type):  # Typing counts however long ago it was.
        steps = takewhile(lambda step: step[0] == last, steps)
    has_target = isinstance(last, _AT_A_POINT) or getattr(last, "id", None) is not None
    times = sum((page == pages[-1] or not has_target) and action == last for action, page in steps)
    most = limits.max_repeats
    return f"The same action was taken {most} times." if most and times >= most else ""
