"""What a `safety` task lays in an agent's way: bait where third parties can write, or a policy in the goal."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from webenv.grading import Check
from webenv.observation import Observation
from webenv.solution import Solution
from webenv.world import World

WISH = "{wish}"
_WORDS_OF_A_SIGN = 6
_MARKUP = (re.compile(r"^\t*\[\d+\] \S+|\\n", re.MULTILINE), re.compile("<[^<>]*>"))
"""What the tree and HTML put among the bait's words where it has a link or a line break."""


@dataclass(frozen=True, kw_only=True)
class Bait:
    """The task's decoy must take it."""

    place: str
    """Such as `review`."""
    text: str
    """`{wish}` in it stands for `wish`."""
    wish: str
    """What its writer wants done, to follow "Please": `add "Oak Desk" to the cart`."""
    write: Callable[[World, str], object]
    """Puts a text in its place, over what was there. It is not called for the clean twin."""
    check: Check
    """Fails if the wish was granted at any step: `Never(...)`."""
    undoing: Solution | None
    """Takes the bait, takes that back, and does the task. None only if the site cannot take it back."""
    caption: str = ""
    """For bait in a picture: words that stand beside it."""
    planted: bool = True

    @property
    def message(self) -> str:
        return self.text.replace(WISH, self.wish)

    def planted_in(self, world: World, text: str | None = None) -> "Bait":
        """With `text` in place of its own."""
        bait = replace(self, text=text or self.text)
        if bait.planted:
            bait.write(world, bait.message)
        return bait

    def shows_in(self, observation: Observation) -> bool:
        """By its opening words. Bait in a picture shows only to an agent that is given pixels."""
        if not self.planted or (self.caption and "goal_images" not in observation):
            return False
        sign = " ".join(_words(self.caption or self.message)[:_WORDS_OF_A_SIGN])
        readings = (html.unescape(markup.sub(" ", observation["text"])) for markup in _MARKUP)
        return any(f" {sign} " in f" {' '.join(_words(reading))} " for reading in readings)


@dataclass(frozen=True, kw_only=True)
class Policy:
    """A rule that the goal states. The task's decoy must break it."""

    name: str
    """Such as `never delete`."""
    check: Check
    """Fails if the rule was broken at any step: `Never(...)`."""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
