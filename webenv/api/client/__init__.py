"""The client side of the episode API. It retries failed calls, which the API makes safe."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from webenv.agent import Turn
from webenv.api.connection import Connection, RunOver, new_key
from webenv.api.messages import EpisodeMessage, Status
from webenv.run.errors import is_outage

__all__ = ["Client", "RunOver"]

_LONGEST_REASON = 2000


class Client:
    """Makes the episode API's calls from Python.

    A call raises `UsageError` if the server refuses it, and `EnvError` if the server is unreachable, full or stopping.

    Args:
        url: The server's address. By default `WEBENV_URL`, or else that of a plain `webenv serve`.
        token: The server's token. By default `WEBENV_TOKEN`.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._connection = Connection(url, token)
        self.url = self._connection.url

    def status(self) -> Status:
        """Return the server's mode, and its counts of open and waiting episodes."""
        return Status.model_validate(self._connection.status())

    def create(self, **request: Any) -> EpisodeMessage:
        """Start an episode. Raises `RunOver` after a run's last one.

        Args:
            **request: Any of `task`, `suite`, `seed` and `options`. A run's server chooses the first three itself.
        """
        return EpisodeMessage.model_validate(self._connection.create({"key": new_key(), **request}))

    def look(self, episode: EpisodeMessage) -> EpisodeMessage:
        """Return the episode's current state. This costs no step, and counts as activity."""
        return EpisodeMessage.model_validate(self._connection.look(episode.id))

    def step(self, episode: EpisodeMessage, action: str | Sequence[str], turn: Turn | None = None) -> EpisodeMessage:
        """Take one action or a batch, and return the episode's new state.

        Args:
            episode: Its latest state, which gives the step its number.
            action: Such as `click [12]`, or a list of such.
            turn: What the agent sent to its model and got back, for a run's trace and costs.
        """
        body = {"number": episode.steps + 1, "action": action, "turn": turn and asdict(turn)}
        return EpisodeMessage.model_validate(self._connection.step(episode.id, body))

    def finish(
        self, episode: EpisodeMessage, answer: str = "", error: str | None = None, turn: Turn | None = None
    ) -> EpisodeMessage:
        """End the episode unless it is over, and return it with its `ending`.

        Args:
            episode: Any state of it.
            answer: As in `stop [answer]`.
            error: Why the agent cannot go on. The episode then fails.
            turn: As in `step`.
        """
        return self._finish(episode, turn, answer=answer, error=error)

    def abort(self, episode: EpisodeMessage, cause: Exception, turn: Turn | None = None) -> EpisodeMessage:
        """End the episode with the exception that the agent raised. It fails, or after an outage has no grade."""
        field = "model_error" if is_outage(cause) else "error"
        return self._finish(episode, turn, **{field: f"{type(cause).__name__}: {cause}"[:_LONGEST_REASON]})

    def close(self) -> None:
        self._connection.close()

    def _finish(self, episode: EpisodeMessage, turn: Turn | None, **ending: str | None) -> EpisodeMessage:
        body = {**ending, "turn": turn and asdict(turn)}
        return EpisodeMessage.model_validate(self._connection.finish(episode.id, body))
