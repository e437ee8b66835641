"""The templates that shifts draw their errands from."""

from collections.abc import Sequence
from functools import cache
from random import Random

from webenv import registry
from webenv.footprint import Footprint
from webenv.task import ERRAND, Redraw, Task, Template
from webenv.task.errands import ErrandDrawer
from webenv_tasks.shift.desk import SITES

_TRIES = 4
"""How often a template is drawn before the next gets its turn."""


@cache
def errand_templates() -> tuple[Template, ...]:
    """The built-in templates that are tagged `errand`. A plugin's are left out, so that a seed means one shift."""
    found = (template for pack in (*SITES, "cross") for template in registry.templates(pack))
    return tuple(each for each in found if ERRAND in each.tags and each.make.__module__.startswith("webenv_tasks."))


class Deck:
    """Deals errands from templates in a shuffled order, so that none comes twice before all have had a turn."""

    def __init__(
        self, templates: Sequence[Template], drawer: ErrandDrawer, rng: Random, rounds: int, tries: int = _TRIES
    ) -> None:
        self._cards = [each for _ in range(rounds) for each in rng.sample(templates, len(templates))]
        self._drawer = drawer
        self._rng = rng
        self._tries = tries

    def deal(self) -> tuple[Template, Task, Footprint] | None:
        """The next errand that fits among the earlier ones, or None if there is none left."""
        while self._cards:
            template = self._cards.pop(0)
            for _ in range(self._tries):
                try:
                    return template, *self._drawer.draw(template, self._rng)
                except Redraw:
                    continue
        return None
