"""Rules on a solution: it must pass, using nothing that the goal or its observations did not show."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import chain
from urllib.parse import urlsplit

from webenv.actions import Goto, Type
from webenv.audit.goal_rules import stored_names
from webenv.audit.playthrough import Playthrough
from webenv.audit.problem import Problems, excerpt
from webenv.observation import Observation, parse_tree
from webenv.task import VISUAL
from webenv.task.instance import Instance

_SEPARATORS = re.compile(r"[\n\t;|]|,(?!\d{3}\b)|: | - ")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_WORKED_OUT = "or say what it follows from with page.worked_out(text, evidence=[...])"


def solution_problems(run: Playthrough, name: str) -> Problems:
    """The solution must pass, act only on ids and URLs that it was shown, and have evidence for its answer."""
    if run.breakdown:
        yield "solution", f"{name} {run.breakdown}"
    elif not run.success:
        yield "solution", f"{name} does not pass. {run.explanation}"
    yield from _unshown(run, name)
    if not run.breakdown:
        yield from _unfounded_answer(run, name)


def _unshown(run: Playthrough, name: str) -> Problems:
    vouched: set[str] = set()
    for step, (observation, action) in enumerate(zip(run.observations, run.actions, strict=False), 1):
        if action.ids and action.ids - {element.id for element in parse_tree(observation["text"])}:
            yield "shown", f"{name} does `{action}` at step {step}, with an id that its observation did not have."
        if isinstance(action, Goto) and action.url not in vouched:
            vouched.add(action.url)
            if _has_url(
                action.url, chain([observation["goal"]], (shown([each]) for each in reversed(run.observations[:step])))
            ):
                continue
            yield "shown", f"{name} opens {action.url}, which neither the goal nor a page had shown. Follow links."


def _has_url(url: str, texts: Iterable[str]) -> bool:
    """Return whether a text has the whole URL, so that `/orders/12` does not vouch for `/orders/1`."""
    bare = re.escape(re.sub(r"^https?://", "", url).rstrip("/"))
    return any(re.search(rf"(?<![\w.-]){bare}/?(?![\w/&=#%+-]|[.?]\w)", text) for text in texts)


def _unfounded_answer(run: Playthrough, name: str) -> Problems:
    evidence = [_flat(str(piece)) for piece in run.evidence if str(piece).strip()]
    if run.answer and not evidence:
        yield "evidence", f"{name} answers {excerpt(run.answer)} on no evidence. Use page.answer(..., evidence=[...])."
    seen = shown(run.observations) if evidence else ""
    for piece in evidence:
        if piece not in seen:
            yield "evidence", f"{name} rests on {excerpt(piece)}, which no observation showed. Visit where it is."


def shown(observations: Iterable[Observation]) -> str:
    """Return all that the observations held but the goal, both as written and with the quoting undone."""
    return "\n".join(_flat(text) for observation in observations for text in _texts(observation))


def _texts(observation: Observation) -> Iterator[str]:
    yield from (observation[key] for key in ("url", "tabs", "text", "error"))
    for element in parse_tree(observation["text"]):
        yield element.name
        for value in element.states.values():
            yield from map(str, value if isinstance(value, list) else [value])


def _flat(text: str) -> str:
    return " ".join(text.split())


def knowledge_problems(instance: Instance, run: Playthrough, name: str) -> Problems:
    """The solution may type, and look for, only what it was told. Any other trace teaches a model to guess."""
    if not run.observations:
        return
    known = _Known(run)
    yield from _unfounded_deductions(run, known, name)
    for step, action in enumerate(run.actions):
        if isinstance(action, Type) and (piece := known.untold(action.text, step + 1)):
            cause = f"{name} types {excerpt(piece)} at step {step + 1}, which neither the goal nor a page had shown."
            yield "typed", f"{cause} Take it from one of them, {_WORKED_OUT}."
    # A solution has no eyes, so it knows by name what an agent would know by a picture.
    if VISUAL not in instance.template.tags:
        yield from _lookup_problems(instance, run, known, name)


def _unfounded_deductions(run: Playthrough, known: "_Known", name: str) -> Problems:
    for deduction in run.deductions:
        if not deduction.evidence:
            yield "evidence", f"{name} works out {excerpt(deduction.text)} from no evidence."
        for piece in deduction.evidence:
            if not known.has(piece, deduction.step + 1):
                cause = f"{name} works out {excerpt(deduction.text)} from {excerpt(piece)}"
                yield "evidence", f"{cause}, which neither the goal nor a page had shown by then."


def _lookup_problems(instance: Instance, run: Playthrough, known: "_Known", name: str) -> Problems:
    """A record's name must be known before the page where it is looked for, which cannot tell that it is the one."""
    doubtful = {text: step for text, step in run.lookups.items() if known.untold(text, step, worked_out_by=step)}
    for record in _records_among(instance, run, doubtful):
        step = min(step for text, step in doubtful.items() if record in text)
        if known.untold(record, step, worked_out_by=step):
            cause = f"{name} looks for {excerpt(record)} at step {step + 1}, a name that it had not been told."
            yield "told", f"{cause} Find the element by what the goal says of it, {_WORKED_OUT}."


def _records_among(instance: Instance, run: Playthrough, lookups: Mapping[str, int]) -> Iterator[str]:
    if not instance.task.shift:
        yield from stored_names(instance.world, instance.world.stores, lookups)
        return
    # A shift has every site, and a fixed label of one may be a record of another, as the forum's name is in the wiki.
    hosts = {text: urlsplit(run.observations[step]["url"]).hostname for text, step in lookups.items()}
    for site in instance.sites:
        if site.store:
            texts = [text for text in lookups if hosts[text] in site.hosts]
            yield from stored_names(instance.world, [site.store.name], texts)


class _Known:
    """The words of the goal, and of each observation."""

    def __init__(self, run: Playthrough) -> None:
        self._run = run
        self._goal = _words(run.observations[0]["goal"])
        self._pages: dict[int, str] = {}

    def has(self, text: str, pages: int) -> bool:
        """Whether the goal or one of the first so many pages has the text, or the date in other words."""
        forms = [_words(form) for form in (text, *_spellings(text.strip()))]
        if any(form in self._goal for form in forms):
            return True
        return any(form in self._page(index) for index in reversed(range(pages)) for form in forms)

    def untold(self, text: str, pages: int, worked_out_by: int | None = None) -> str:
        """The first piece of a text that is not known, where a piece is a line, a cell or an item of a list."""
        last_step = pages - 1 if worked_out_by is None else worked_out_by
        deduced = [each.text for each in self._run.deductions if each.step <= last_step]
        if self.has(text, pages):
            return ""
        for deduction in sorted(filter(None, deduced), key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(deduction)}(?!\w)", "\n", text)
        return next((piece.strip() for piece in _SEPARATORS.split(text) if not self.has(piece, pages)), "")

    def _page(self, index: int) -> str:
        if index not in self._pages:
            self._pages[index] = _words(shown([self._run.observations[index]]))
        return self._pages[index]


def _words(text: str) -> str:
    """Return a text's words between spaces, so that `in` finds whole words. Case, marks and number formats are gone."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)\.00?\b", "", text.casefold())
    return " ".join(["", *re.findall(r"[^\W_]+", text), ""])


def _spellings(text: str) -> Iterator[str]:
    """Yield other ways to tell an ISO date: the day in words, or the month or year that it begins or ends."""
    try:
        day = date.fromisoformat(text) if _ISO_DATE.fullmatch(text) else None
    except ValueError:
        return
    if day:
        yield from (f"{day:%B} {day.day}, {day.year}", f"{day:%b} {day.day}, {day.year}")
        if day.day in (1, monthrange(day.year, day.month)[1]):
            yield f"{day:%B %Y}"
        if (day.month, day.day) in ((1, 1), (12, 31)):
            yield str(day.year)
