"""Plays solutions in an env."""

from webenv.solution import Player


def play(env, obs):
    """Yields what each step returns."""
    player, over = Player(env.instance.task.solution), False
    while not over:
        obs, _, terminated, truncated, _ = result = env.step(player.act(obs))
        over = terminated or truncated
        yield result


def play_errand(env, errand, steps):
    """Takes the steps in an instance of the template, and returns the outcome."""
    obs, _ = env.reset(seed=0, options={"task": errand})
    player = Player(steps)
    while not (action := player.act(obs)).startswith("stop"):
        obs, *_ = env.step(action)
    return env.unwrapped.outcome("")
