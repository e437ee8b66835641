"""The agent that is told the solution. It proves tasks and set-ups; its score says nothing of any model."""

from webenv import UsageError
from webenv.agent import ModelSetupError
from webenv.observation import Observation
from webenv.observation.diffs import split_notices
from webenv.solution import Player, Solution


class ReferenceAgent:
    needs_solution = True

    def __init__(self, solution: Solution | None) -> None:
        if solution is None:
            raise UsageError("This task has no reference solution. Give it one, or choose another agent.")
        self._player = Player(solution)

    def act(self, observation: Observation) -> str:
        if not split_notices(observation["text"])[1]:
            raise ModelSetupError("The reference solutions read the page's tree. Leave out --text none.")
        return self._player.act(observation)
