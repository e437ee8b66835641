"""One episode that a remote agent plays."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from webenv import actions
from webenv.api.encoding import encode_observation
from webenv.api.http import conflict, unavailable
from webenv.api.messages import OVER, Create, Ending, EpisodeMessage, Finish, Observation, StepMessage, Turn
from webenv.api.server.private_world import OwnBrowserEnv, PrivateWorld
from webenv.api.server.source import LiveEpisode
from webenv.env.batch import Actions
from webenv.errors import EnvError
from webenv.observation.diffs import apply_diff, with_whole_tree
from webenv.run.errors import EpisodeAborted
from webenv.run.limits import deadline_passed


class RemoteEpisode:
    """An episode as the API shows it. Its calls may come from any thread, and any of them may be repeated.

    `release` is called once, when it ends, with the error if its result could not be stored.
    """

    def __init__(
        self,
        request: Create,
        live: LiveEpisode,
        release: Callable[["RemoteEpisode", LiveEpisode, EnvError | None], None],
    ) -> None:
        self.id = secrets.token_urlsafe(16)
        self.request = request
        self._live: LiveEpisode | None = live
        self._release = release
        self._lock = threading.Lock()
        self._started: float | None = None
        self._used = time.monotonic()
        self._steps = 0
        self._steps_left: int | None = None
        self._reward: float | None = None
        self._last_request: tuple[int, Actions] = (0, "")
        """The number and the action of the last step or batch."""
        self._tree = ""
        """With `text="diff"`, what the diffs so far add up to."""
        self._observation = Observation()
        self._ending: Ending | None = None

    @property
    def world(self) -> PrivateWorld | None:
        """The episode's world, while an agent plays it in its own browser."""
        live = self._live
        return live.env.world if live and isinstance(live.env, OwnBrowserEnv) else None

    def touch(self) -> None:
        self._used = time.monotonic()

    def look(self) -> EpisodeMessage:
        """The episode as it is, with the whole tree in place of a diff."""
        with self._in_call():
            state = self._state()
            text = with_whole_tree(state.observation.text, self._tree)
            state.observation = state.observation.model_copy(update={"text": text})
            return state

    def step(self, step: StepMessage) -> EpisodeMessage:
        with self._in_call():
            if (step.number, step.action) == self._last_request:
                return self._state()
            if step.number == self._last_request[0]:
                raise conflict(f"Step {step.number} was taken already, with another action.")
            if step.number != self._steps + 1:
                raise conflict(f"The next step is number {self._steps + 1}, not {step.number}.")
            if self.world:
                raise conflict("This episode is for your own browser. Act through its proxy, and then finish it.")
            if self._live is None:
                return self._state(error=OVER)
            self._take(step.action, step.turn)
            return self._state()

    def finish(self, finish: Finish) -> EpisodeMessage:
        with self._in_call():
            if self._live and finish.error:
                with self._playing(finish.turn):
                    raise EpisodeAborted("agent_error", finish.error)
            elif self._live and finish.model_error:
                with self._playing(finish.turn):
                    raise EpisodeAborted("model_error", finish.model_error)
            elif self._live:
                self._take(str(actions.Stop(finish.answer)), finish.turn)
            return self._state()

    def expire(self, idle_seconds: float) -> None:
        """End the episode if it is idle or past its deadline. One that is in a call is not idle."""
        if self._lock.acquire(blocking=False):
            try:
                self._enforce_deadline()
                if self._started is not None and time.monotonic() - self._used > idle_seconds:
                    self._end(EpisodeAborted("out_of_budget", f"The episode was left idle for {idle_seconds:g} s."))
            finally:
                self._lock.release()

    def abort(self, aborted: EpisodeAborted | None) -> None:
        """End the episode with `aborted`. It gets no result if that is None, or if the agent has not yet seen it."""
        with self._lock:
            if aborted and self._started is not None:
                self._end(aborted, hurried=True)
            else:
                self._release_env(None)

    @contextmanager
    def _in_call(self) -> Iterator[None]:
        with self._lock:
            try:
                if self._live and self._started is None:
                    with self._playing(None) as live:
                        self._keep(live, live.start())
                        self._started = time.monotonic()
                self._enforce_deadline()
                yield
            finally:
                self.touch()

    def _take(self, action: Actions, turn: Turn | None) -> None:
        self._steps += 1
        self._last_request = (self._steps, action)
        with self._playing(turn) as live:
            self._keep(live, live.step(action))

    def _keep(self, live: LiveEpisode, observation: Mapping[str, Any]) -> None:
        self._observation = encode_observation(dict(observation))
        self._steps = live.steps
        self._steps_left = live.steps_left
        self._reward = live.reward
        if live.env.options.text == "diff":
            self._tree = apply_diff(self._tree, observation["text"])

    @contextmanager
    def _playing(self, turn: Turn | None) -> Iterator[LiveEpisode]:
        live = self._live
        assert live
        try:
            if turn:
                live.note(turn.recorded())
            yield live
        except EpisodeAborted as aborted:
            self._end(aborted)
        except EnvError as error:  # Only a failure to store the episode gets here.
            self._release_env(error)
        else:
            if live.is_over:
                self._end(None)

    def _enforce_deadline(self) -> None:
        if self._live and self._started is not None and time.monotonic() - self._started > self._live.deadline:
            self._end(deadline_passed(self._live.deadline))

    def _end(self, aborted: EpisodeAborted | None, hurried: bool = False) -> None:
        failure = None
        try:
            if self._live:
                self._ending = self._live.end(aborted, hurried)
                self._reward = self._live.reward
        except Exception as error:  # The run can no longer be kept, as on a full disk.
            failure = error if isinstance(error, EnvError) else EnvError(f"An episode was not stored: {error!r}")
        finally:  # Also after Ctrl-C, or a second ending could take the place of the first.
            self._release_env(failure)

    def _release_env(self, failure: EnvError | None) -> None:
        live, self._live = self._live, None
        if live:
            self._release(self, live, failure)

    def _state(self, error: str | None = None) -> EpisodeMessage:
        if self._live is None and self._ending is None:
            raise unavailable()
        observation = self._observation.model_copy(update={"error": error}) if error else self._observation
        return EpisodeMessage(
            id=self.id,
            steps=self._steps,
            steps_left=self._steps_left,
            reward=self._reward,
            observation=observation,
            ending=self._ending,
        )
