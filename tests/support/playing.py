"""Plays a task's reference solution in an env."""

from webenv.solution import Player


def play(env, obs):
    """Yields what each step returns."""
    player, over = Player(env.instance.task.solution), False
    while not over:
        obs, _, terminated, truncated, _ = result = env.step(player.act(obs))
        over = terminated or truncated
        yield result
