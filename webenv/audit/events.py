"""The rules `cue` and `event`: what the world does by itself must show, in text and in pixels, and must matter."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PIL import Image

from webenv.actions import Scroll
from webenv.audit.problem import Problems, excerpt
from webenv.browser.rendering.line import Line
from webenv.env.gym_envs import TaskEnv
from webenv.env.host import Transition
from webenv.events import Event
from webenv.outcome import Outcome
from webenv.task import Task
from webenv.task.assessment import grade_task

WITH_BOXES: dict[str, Any] = {"max_chars": 10**8}
"""Options under which the browser says where each line is, and no text is cut."""
_LEAST_CONTRAST = 60
"""Between the darkest and the lightest pixel of a line, out of 255."""


class CueWatcher:
    """Takes a solution's steps. When a page shows an event's cue, it scrolls there and looks at the screenshot."""

    def __init__(self, env: TaskEnv) -> None:
        self._env = env
        self._in_tree: set[str] = set()
        self._in_pixels: set[str] = set()

    def step(self, action: str) -> Transition:
        taken = self._env.step(action)
        session = self._env.host.episode.session
        awaited = [
            each for each in session.instance.task.events if each.name in session.happened.keys() - self._in_tree
        ]
        if awaited and not self._env.host.episode.last.end:
            text = _letters(*(line.name for line in self._lines))
            for event in (each for each in awaited if _letters(each.cue) in text):
                self._in_tree.add(event.name)
                if self._is_drawn(event):
                    self._in_pixels.add(event.name)
        return taken

    def problems(self, solved: Outcome) -> Problems:
        for event in self._env.instance.task.events:
            named = f"the event {event.name!r}"
            if event.name not in solved.events:
                yield "event", f"The solution ends before {named} has happened."
            elif event.name not in self._in_tree:
                yield "cue", f"After {named}, the solution opens no page that shows {excerpt(event.cue)}."
            elif event.name not in self._in_pixels:
                yield "cue", f"The cue of {named} is in the page's text, but scrolling brings it into no screenshot."

    @property
    def _lines(self) -> Sequence[Line]:
        return self._env.host.episode.last.view.lines

    def _is_drawn(self, event: Event) -> bool:
        """Scroll down and then up, until all of the cue's lines have been seen."""
        unseen = set(_places(self._lines, event.cue))
        for action in (Scroll("down"), Scroll("up")):
            scroll = None
            while unseen and scroll != (scroll := self._env.host.episode.last.view.scroll):
                if in_sight := [place for place in unseen if self._lines[place].box]:
                    host = self._env.host
                    image = host.run(host.call(lambda episode: episode.browser.image()))
                    unseen -= {place for place in in_sight if _stands_out(image, self._lines[place])}
                if unseen:
                    self._env.step(str(action))
        return not unseen


def _stands_out(image: Image.Image, line: Line) -> bool:
    assert line.box
    extremes: Any = image.crop(line.box).convert("L").getextrema()
    return bool(extremes and extremes[1] - extremes[0] >= _LEAST_CONTRAST)


def _letters(*texts: str) -> str:
    """The letters and digits alone, since a page breaks a text up at its links."""
    return re.sub(r"[\W_]", "", "".join(texts))


def _places(lines: Sequence[Line], cue: str) -> list[int]:
    """The indexes of the lines over which the cue first runs."""
    wanted = _letters(cue)
    start = _letters(*(line.name for line in lines)).index(wanted)
    places = []
    offset = 0
    for place, line in enumerate(lines):
        length = len(_letters(line.name))
        if length and offset < start + len(wanted) and start < offset + length:
            places.append(place)
        offset += length
    return places


def unawaited_problems(task: Task, solved: Outcome) -> Problems:
    """An agent that stops before an event must fail, and no check may then ask for the rows that it brings."""
    for event in task.events:
        if grade_task(task, without_event(solved, event.name)).success:
            yield "event", f"The checks pass without the event {event.name!r}. Put what follows from it in After(...)."


def without_event(outcome: Outcome, name: str) -> Outcome:
    return replace(outcome, events={each: step for each, step in outcome.events.items() if each != name})
