"""A testbed for browser agents. Importing it registers the Gymnasium ids and starts nothing."""

from typing import TYPE_CHECKING

from webenv._support.imports import when_imported
from webenv.errors import EnvError, EvaluatorError, UsageError

if TYPE_CHECKING:
    from webenv.env.async_env import AsyncEnv

__all__ = ["AsyncEnv", "EnvError", "EvaluatorError", "UsageError"]


def _register() -> None:
    import gymnasium

    # Without Gymnasium's checking wrappers, which would not know that `restore` has started an episode.
    gymnasium.register(
        "webenv/Task-v0",
        "webenv.env.gym_envs:TaskEnv",
        vector_entry_point="webenv.env.vector:TaskVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
    gymnasium.register("webenv/Open-v0", "webenv.env.gym_envs:OpenEnv")
    gymnasium.register("webenv/Remote-v0", "webenv.api.client.env:RemoteEnv")


# Importing Gymnasium would more than double the time of `webenv episode step`.
when_imported("gymnasium", _register)


def __getattr__(name: str) -> object:
    if name != "AsyncEnv":
        raise AttributeError(f"module 'webenv' has no attribute {name!r}")
    from webenv.env.async_env import AsyncEnv  # Only now, since it brings Playwright with it.

    return AsyncEnv
