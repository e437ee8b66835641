"""Serves episodes to agents in other processes. The HTTP API, MCP and agents in containers are all fronts on this."""

import signal
import threading
from collections import deque
from dataclasses import asdict
from http import HTTPStatus
from typing import Self

from webenv._support.processes import handling
from webenv.api.http import RequestError, conflict, unavailable
from webenv.api.messages import Create, Status
from webenv.api.server.private_world import OwnBrowserEnv
from webenv.api.server.remote_episode import RemoteEpisode
from webenv.api.server.source import EpisodeSource, LiveEpisode
from webenv.env.gym_envs import TaskEnv
from webenv.env.options import Options
from webenv.env.protocol import GradedEnv
from webenv.errors import EnvError
from webenv.run.errors import EpisodeAborted
from webenv.run.storage import StorageError
from webenv.task import Template

_ENDED_KEPT_FOR_EACH_OPEN = 32
"""So that a retried call still finds its answer."""
_EXPIRY_TICK_SECONDS = 0.2


class EpisodeServer:
    """Keeps the open episodes of a source, ends those that are idle, and reuses their envs.

    Use it in a `with` block. Its calls block, and may come from any thread.
    """

    def __init__(self, source: EpisodeSource, max_open: int, idle_seconds: float) -> None:
        self._source = source
        self.max_open = max_open
        self._idle_seconds = idle_seconds
        self.failure: EnvError | None = None
        """Why nothing more can be served. Leaving the block raises it."""
        self._lock = threading.RLock()
        self._by_id: dict[str, RemoteEpisode] = {}
        self._by_key: dict[str, RemoteEpisode] = {}
        self._open: set[RemoteEpisode] = set()
        self._ended: deque[RemoteEpisode] = deque()
        self._spare: list[GradedEnv] = []
        self._closed = threading.Event()

    @property
    def is_done(self) -> bool:
        """Whether the run is over. It never blocks, and says no while an episode may be about to open."""
        if not self._lock.acquire(blocking=False):
            return False
        try:
            return not self._open and self._source.waiting == 0
        finally:
            self._lock.release()

    def status(self) -> Status:
        return Status(
            mode="training" if self._source.waiting is None else "run",
            own_browser=self._source.own_browser,
            open=len(self._open),
            max_open=self.max_open,
            waiting=self._source.waiting,
            idle_seconds=self._idle_seconds,
        )

    def serve(self, request: Create) -> RemoteEpisode:
        """Open an episode, which starts with its first call. A repeated `key` gets the same episode again."""
        with self._lock:
            if earlier := self._by_key.get(request.key or ""):
                if earlier.request != request:
                    raise conflict("That key was used for another request.")
                return earlier
            if self.failure or self._closed.is_set():
                raise unavailable()
            if len(self._open) >= self.max_open and self._source.waiting != 0:
                message = f"The limit of open episodes is {self.max_open}. Finish one, or try again."
                raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, message)
            try:
                remote = RemoteEpisode(request, self._source.next_episode(request, self._get_env), self._release)
            except StorageError as error:
                self.failure = error
                raise unavailable() from None
            self._by_id[remote.id] = remote
            self._open.add(remote)
            if request.key:
                self._by_key[request.key] = remote
            return remote

    def find(self, episode_id: str) -> RemoteEpisode:
        if remote := self._by_id.get(episode_id):
            return remote
        raise RequestError(HTTPStatus.NOT_FOUND, "There is no such episode, or it ended long ago.")

    def close(self, aborted: EpisodeAborted | None) -> None:
        """Stop serving, and end the open episodes with `aborted`. With None, they get no result."""
        with self._lock:
            self._closed.set()
            still_open = list(self._open)
        with handling(signal.SIGTERM, signal.SIG_IGN):  # An MCP client sends one soon after it has hung up.
            for remote in still_open:
                remote.abort(aborted)

    def __enter__(self) -> Self:
        threading.Thread(target=self._expire, name="webenv-expiry", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            stopped = EpisodeAborted("environment_error", "The server was stopped while the episode was open.")
            self.close(stopped if self._source.waiting is not None and not self.failure else None)
        finally:
            while self._spare:
                self._spare.pop().close()
        if self.failure:
            raise self.failure

    def _expire(self) -> None:
        while not self._closed.wait(_EXPIRY_TICK_SECONDS):
            with self._lock:
                still_open = list(self._open)
            for remote in still_open:
                remote.expire(self._idle_seconds)

    def _get_env(self, template: Template, options: Options) -> GradedEnv:
        for env in reversed(self._spare):
            if env.options == options:
                self._spare.remove(env)
                return env
        kind = OwnBrowserEnv if self._source.own_browser else TaskEnv
        return kind(template, world_seed=self._source.world_seed, **asdict(options))

    def _release(self, remote: RemoteEpisode, live: LiveEpisode, failure: EnvError | None) -> None:
        with self._lock:
            self.failure = self.failure or failure
            self._spare.append(live.env)
            keep = not self._source.own_browser and len(self._spare) + len(self._open) <= self.max_open + 1
            unwanted = None if keep else self._spare.pop(0)
            self._open.remove(remote)
            self._ended.append(remote)
            if len(self._ended) > _ENDED_KEPT_FOR_EACH_OPEN * self.max_open:
                oldest = self._ended.popleft()
                del self._by_id[oldest.id]
                self._by_key.pop(oldest.request.key or "", None)
        if unwanted:
            unwanted.close()
