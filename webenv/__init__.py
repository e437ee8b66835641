"""A testbed for browser agents. Importing it registers the Gymnasium ids and starts nothing."""

import gymnasium

from webenv.errors import EnvError, EvaluatorError, UsageError

__all__ = ["EnvError", "EvaluatorError", "UsageError"]

gymnasium.register("webenv/Task-v0", entry_point="webenv.envs:TaskEnv")
gymnasium.register("webenv/Open-v0", entry_point="webenv.envs:OpenEnv")
