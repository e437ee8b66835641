"""Agents for experiments that compare verdicts, which must not all be passes."""

import time
from random import Random

from webenv.solution import Player

SHARE_GIVEN_UP = 0.25
LONGEST_PAUSE_SECONDS = 0.6


class Fallible:
    """Plays the solution, but gives some episodes up after a step or two. Which ones depends on the goal alone."""

    needs_solution = True

    def __init__(self, solution):
        self._player, self._steps = Player(solution), 0

    def act(self, observation):
        if not self._steps:
            self.rng = Random(observation["goal"])
            self._gives_up_at = self.rng.randint(2, 3) if self.rng.random() < SHARE_GIVEN_UP else None
        self._steps += 1
        return "stop [I give up]" if self._steps == self._gives_up_at else self._player.act(observation)


class Hesitant(Fallible):
    """Also pauses before each action."""

    def act(self, observation):
        action = super().act(observation)
        time.sleep(self.rng.uniform(0, LONGEST_PAUSE_SECONDS))
        return action
