"""Plays solutions in an env."""

from webenv import solution
from webenv.solution import Player


def play(env, obs):
    """Yields what each step returns."""
    return solution.play(env.instance.task.solution, obs, env.step)


def play_errand(env, errand, steps):
    """Takes the steps in an instance of the template, and returns the outcome."""
    obs, _ = env.reset(seed=0, options={"task": errand})
    player = Player(steps)
    while not (action := player.act(obs)).startswith("stop"):
        obs, *_ = env.step(action)
    return env.unwrapped.outcome("")
