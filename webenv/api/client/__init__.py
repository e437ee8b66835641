"""The client side of the episode API. It retries failed calls, which the API makes safe."""

import json
import os
import secrets
from collections.abc import Sequence
from dataclasses import asdict
from http import HTTPStatus
from typing import Any, TypeVar

import urllib3
from pydantic import BaseModel

from webenv.agent import Turn
from webenv.api import TOKEN_VARIABLE, URL_VARIABLE
from webenv.api.messages import EpisodeMessage, Problem, Status
from webenv.errors import EnvError, UsageError
from webenv.run.errors import is_outage

__all__ = ["Client", "RunOver"]

_Reply = TypeVar("_Reply", bound=BaseModel)
_DEFAULT_URL = "http://127.0.0.1:8701"
_LONGEST_REASON = 2000
_TIMEOUT = urllib3.Timeout(connect=10, read=600)  # A world's first use builds it.
_RETRY = urllib3.Retry(
    total=None,
    connect=3,
    read=3,
    other=0,
    status=60,
    status_forcelist=[HTTPStatus.TOO_MANY_REQUESTS],
    allowed_methods=None,
    backoff_factor=0.2,
    backoff_max=2,
    raise_on_status=False,
)


class RunOver(UsageError):
    """Raised when a client asks for an episode after the server has served every one of its run."""


class Client:
    """Makes the episode API's calls from Python.

    A call raises `UsageError` if the server refuses it, and `EnvError` if the server is unreachable, full or stopping.

    Args:
        url: The server's address. By default `WEBENV_URL`, or else that of a plain `webenv serve`.
        token: The server's token. By default `WEBENV_TOKEN`.
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self.url = (url or os.environ.get(URL_VARIABLE) or _DEFAULT_URL).strip().rstrip("/")
        if not self.url.lower().startswith(("http://", "https://")):
            raise UsageError(f"{self.url!r} is not an http or https URL, such as {_DEFAULT_URL}.")
        token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise UsageError("The token must be printable ASCII.")
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        self._http = urllib3.PoolManager(headers=headers, timeout=_TIMEOUT, retries=_RETRY, maxsize=16)

    def status(self) -> Status:
        """Return the server's mode, and its counts of open and waiting episodes."""
        return self._call("GET", "/v1/status", None, Status)

    def create(self, **request: Any) -> EpisodeMessage:
        """Start an episode. Raises `RunOver` after a run's last one.

        Args:
            **request: Any of `task`, `suite`, `seed` and `options`. A run's server chooses the first three itself.
        """
        return self._call("POST", "/v1/episodes", {"key": secrets.token_urlsafe(16), **request}, EpisodeMessage)

    def look(self, episode: EpisodeMessage) -> EpisodeMessage:
        """Return the episode's current state. This costs no step, and counts as activity."""
        return self._call("GET", f"/v1/episodes/{episode.id}", None, EpisodeMessage)

    def step(self, episode: EpisodeMessage, action: str | Sequence[str], turn: Turn | None = None) -> EpisodeMessage:
        """Take one action or a batch, and return the episode's new state.

        Args:
            episode: Its latest state, which gives the step its number.
            action: Such as `click [12]`, or a list of such.
            turn: What the agent sent to its model and got back, for a run's trace and costs.
        """
        body = {"number": episode.steps + 1, "action": action, "turn": turn and asdict(turn)}
        return self._call("POST", f"/v1/episodes/{episode.id}/step", body, EpisodeMessage)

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
        self._http.clear()

    def _finish(self, episode: EpisodeMessage, turn: Turn | None, **ending: str | None) -> EpisodeMessage:
        body = {**ending, "turn": turn and asdict(turn)}
        return self._call("POST", f"/v1/episodes/{episode.id}/finish", body, EpisodeMessage)

    def _call(self, method: str, path: str, body: Any, reply: type[_Reply]) -> _Reply:
        sent = None if body is None else json.dumps(body, ensure_ascii=False, default=str).encode(errors="replace")
        try:
            response = self._http.request(method, self.url + path, body=sent, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise EnvError(f"Cannot reach the episode API at {self.url} ({cause}). Is `webenv serve` up?") from error
        try:
            content = json.loads(response.data)
            if response.status < HTTPStatus.MULTIPLE_CHOICES:
                return reply.model_validate(content)
            message = Problem.model_validate(content).error
        except ValueError:
            raise EnvError(f"{self.url} answered {response.status}, and not as the episode API does.") from None
        if response.status == HTTPStatus.GONE:
            raise RunOver(message)
        raise (EnvError if response.status in (404, 429) or response.status >= 500 else UsageError)(message)
