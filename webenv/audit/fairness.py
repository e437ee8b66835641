"""A solution must pass knowing no more than an agent would. Its actions are checked here, whatever made them."""

import re
from collections.abc import Iterable, Iterator

from webenv.actions import Goto
from webenv.audit.play import Run
from webenv.audit.problem import Faults, excerpt
from webenv.observation import Observation, parse_tree


def solution_faults(run: Run, name: str) -> Faults:
    if run.breakdown:
        yield "solution", f"{name} {run.breakdown}"
    elif not run.success:
        yield "solution", f"{name} does not pass. {run.explanation}"
    yield from _unshown(run, name)
    if not run.breakdown:
        yield from _unfounded(run, name)


def _unshown(run: Run, name: str) -> Faults:
    for step, (observation, action) in enumerate(zip(run.observations, run.actions, strict=False), 1):
        used = {vars(action).get(field) for field in ("id", "to")} - {None}
        if used and used - {element.id for element in parse_tree(observation["text"])}:
            yield "shown", f"{name} does `{action}` at step {step}, with an id that its observation did not have."
        if isinstance(action, Goto) and not _has_url(action.url, [observation["goal"], shown(run.observations[:step])]):
            yield "shown", f"{name} opens {action.url}, which neither the goal nor a page had shown. Follow links."


def _has_url(url: str, texts: Iterable[str]) -> bool:
    """Whole, so that `/orders/12` does not vouch for `/orders/1`."""
    bare = re.escape(re.sub(r"^https?://", "", url).rstrip("/"))
    return any(re.search(rf"(?<![\w.-]){bare}/?(?![\w/&=#%+-]|[.?]\w)", text) for text in texts)


def _unfounded(run: Run, name: str) -> Faults:
    evidence = [_flat(str(piece)) for piece in run.evidence if str(piece).strip()]
    if run.answer and not evidence:
        yield "evidence", f"{name} answers {excerpt(run.answer)} on no evidence. Use page.answer(..., evidence=[...])."
    seen = shown(run.observations) if evidence else ""
    for piece in evidence:
        if piece not in seen:
            yield "evidence", f"{name} rests on {excerpt(piece)}, which no observation showed. Visit where it is."


def shown(observations: Iterable[Observation]) -> str:
    """All that the observations held but the goal, both as written and with the quoting undone."""
    return "\n".join(_flat(text) for observation in observations for text in _texts(observation))


def _texts(observation: Observation) -> Iterator[str]:
    yield from (observation[key] for key in ("url", "tabs", "text", "error"))
    for element in parse_tree(observation["text"]):
        yield element.name
        for value in element.states.values():
            yield from map(str, value if isinstance(value, list) else [value])


def _flat(text: str) -> str:
    return " ".join(text.split())
