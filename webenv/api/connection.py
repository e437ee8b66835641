"""The episode API's calls, in plain JSON. It imports little, since `webenv episode` starts anew for every step."""

import json
import os
import secrets
from http import HTTPStatus
from typing import Any

import urllib3

from webenv.api import TOKEN_VARIABLE, URL_VARIABLE
from webenv.errors import EnvError, UsageError

Json = dict[str, Any]
_DEFAULT_URL = "http://127.0.0.1:8701"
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


class OutOfOrder(UsageError):
    """Raised for a step whose number is not the next, or was used for another action."""


class NoSuchEpisode(EnvError):
    """Raised for an episode that the server does not know, as after a restart."""


_REFUSALS: dict[int, type[Exception]] = {
    HTTPStatus.NOT_FOUND: NoSuchEpisode,
    HTTPStatus.CONFLICT: OutOfOrder,
    HTTPStatus.GONE: RunOver,
    HTTPStatus.TOO_MANY_REQUESTS: EnvError,
}


def new_key() -> str:
    """A `key` for a request to start an episode."""
    return secrets.token_urlsafe(16)


class Connection:
    """Makes calls, and retries those that fail, which the API makes safe. Arguments and errors are as for `Client`."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self.url = (url or os.environ.get(URL_VARIABLE) or _DEFAULT_URL).strip().rstrip("/")
        if not self.url.lower().startswith(("http://", "https://")):
            raise UsageError(f"{self.url!r} is not an http or https URL, such as {_DEFAULT_URL}.")
        token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise UsageError("The token must be printable ASCII.")
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        self._http = urllib3.PoolManager(headers=headers, timeout=_TIMEOUT, retries=_RETRY, maxsize=16)

    def status(self) -> Json:
        return self._call("/v1/status", None, "mode")

    def create(self, request: Json) -> Json:
        return self._call("/v1/episodes", request)

    def look(self, id: str) -> Json:
        return self._call(f"/v1/episodes/{id}")

    def step(self, id: str, step: Json) -> Json:
        return self._call(f"/v1/episodes/{id}/step", step)

    def finish(self, id: str, finish: Json) -> Json:
        return self._call(f"/v1/episodes/{id}/finish", finish)

    def close(self) -> None:
        self._http.clear()

    def _call(self, path: str, body: Json | None = None, expected: str = "observation") -> Json:
        """Return the reply. One that lacks the field `expected` has come from some other server."""
        sent = None if body is None else json.dumps(body, ensure_ascii=False, default=str).encode(errors="replace")
        try:
            response = self._http.request("POST" if sent else "GET", self.url + path, body=sent, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise EnvError(f"Cannot reach the episode API at {self.url} ({cause}). Is `webenv serve` up?") from error
        is_refusal = response.status >= HTTPStatus.MULTIPLE_CHOICES
        try:
            content = json.loads(response.data)
        except ValueError:
            content = None
        if not isinstance(content, dict) or ("error" if is_refusal else expected) not in content:
            raise EnvError(f"{self.url} answered {response.status}, and not as the episode API does.")
        if is_refusal:
            raise _REFUSALS.get(response.status, EnvError if response.status >= 500 else UsageError)(content["error"])
        return content
