"""One episode, from its first observation to its end."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from webenv import actions
from webenv.browser.session import BrowserSession, Opening, View
from webenv.dialogue.replying import NOTHING_TO_ASK, Reply, UserTurn
from webenv.env.observer import Observer
from webenv.env.options import Options
from webenv.grading import Verdict
from webenv.observation import Observation
from webenv.observation.diffs import UNCHANGED, with_whole_tree

Move = actions.Action | actions.Invalid
PIXEL_STEPS = 3
"""What a task's budget is multiplied by in pixels only, where a field takes a click, a select-all and the text."""


@dataclass(frozen=True)
class Step:
    """What a step produced. The start of an episode is step 0."""

    number: int
    observation: Observation
    view: View
    """What the browser showed, from which the observation was made."""
    steps_left: int | None
    """None if the episode has no budget."""
    end: str | None = None
    """`stopped` or `out_of_steps`, on the last step."""
    answer: str | None = None
    """The text of `stop`."""
    verdict: Verdict | None = None
    model_reply: str | None = None
    """What a model said as the user."""
    reward: float = 0.0
    paid: float = 0.0
    """The sum of the rewards so far."""


class Episode:
    """An ungraded episode on any sites. It holds all that a reset replaces.

    Args:
        browser: The browser to play in, which outlives the episode.
        options: The env's options.
        opening: The sites, tabs and cookies to start with.
        info: What the `info` of every step has.
        goal: What the agent is asked to do.
        goal_images: The pictures that belong to the goal.
        max_steps: The step budget, unless the options set one.
    """

    def __init__(
        self,
        browser: BrowserSession,
        options: Options,
        opening: Opening,
        info: dict[str, Any],
        goal: str,
        goal_images: Sequence[bytes] = (),
        max_steps: int | None = None,
    ) -> None:
        self.browser = browser
        self.options = options
        self.info = info
        self.last: Step
        self._opening = opening
        self._goal = goal
        self._max_steps = step_budget(options, max_steps)
        self._observer = Observer(browser, options, goal_images)

    async def start(self) -> Step:
        view = await self.browser.start(self._opening)
        self.last = Step(0, await self._observer.observe(self._goal, view), view, self._max_steps)
        return self.last

    async def step(self, action: Move) -> Step:
        """Take one action. Whatever is wrong with it costs the step and shows in the observation's `error`."""
        turn = UserTurn(question_in(action), Reply(NOTHING_TO_ASK))
        self.last = await self._act(action, turn.notices)
        return self.last

    def unchanged(self, observation: Observation) -> Observation:
        """The observation of a step that did nothing, after this one."""
        return deepcopy(observation) | {"error": ""} | ({"text": UNCHANGED} if self.options.text == "diff" else {})

    def whole_observation(self) -> Observation:
        """The last observation for an agent that has not seen those before it, and so can do nothing with a diff."""
        return self.last.observation | {"text": with_whole_tree(self.last.observation["text"], self._observer.tree)}

    def close(self) -> None:
        """Free what the episode holds. The browser lives on."""

    async def _act(self, action: Move, notices: Sequence[str]) -> Step:
        """Do the action in the browser, and observe the page with `notices` above it."""
        number = self.last.number + 1
        left = self._max_steps and self._max_steps - number
        if isinstance(action, actions.Stop):
            self.browser.check_alive()
            return Step(number, self.unchanged(self.last.observation), self.last.view, left, "stopped", action.answer)
        excerpt_start = self._observer.excerpt_after(action)
        if excerpt_start is not None:
            view = await self.browser.step(None, reveal=self._observer.first_id(excerpt_start))
        elif isinstance(action, actions.Invalid | actions.Ask) or self._observer.answers(action):
            view = await self.browser.step(None)
        else:
            view = await self.browser.step(action)
        observation = await self._observer.observe(self._goal, view, notices, action, excerpt_start)
        return Step(number, observation, view, left, "out_of_steps" if left == 0 else None)


def step_budget(options: Options, task_steps: int | None) -> int | None:
    """The budget of an episode whose task allows so many steps."""
    return options.max_steps or (task_steps and task_steps * (PIXEL_STEPS if options.is_pixels_only else 1))


def question_in(action: Move) -> str | None:
    return action.question if isinstance(action, actions.Ask) else None
