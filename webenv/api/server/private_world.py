"""Episodes for an agent with its own browser: we see its requests and its answer, and nothing else."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from starlette.responses import PlainTextResponse

from webenv import actions
from webenv._support import loop
from webenv._support.asgi import Request, Response, call_app
from webenv.agent import Usage
from webenv.api.play.logins import Logins
from webenv.env.batch import Actions
from webenv.env.host import Info, Transition
from webenv.env.options import Options
from webenv.env.task_session import TaskSession
from webenv.errors import EnvError, EvaluatorError, UsageError
from webenv.grading import Verdict
from webenv.observation import TEXTS, Observation
from webenv.task import Template
from webenv.task.assessment import grade_task
from webenv.task.instance import Instance, instantiate
from webenv.world import Change

NOT_GRADABLE = "is graded on more than the answer and the database, so an agent's own browser cannot take it"


class NeedsOurBrowser(EvaluatorError):
    """A task's grade depends on something that only our own browser shows."""


class _Unobserved(Sequence[Any]):
    """Stands for an outcome's tabs and log, which we did not see. It is empty, and notes whether a check read it."""

    was_read = False

    def __len__(self) -> int:
        return len(self._read())

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]

    def __eq__(self, other: object) -> bool:
        return self._read() == other

    def __repr__(self) -> str:
        return repr(self._read())

    def _read(self) -> tuple[Any, ...]:
        self.was_read = True
        return ()


def _check_gradable(session: TaskSession, answer: str | None) -> None:
    """Try the checks on this answer, and raise `NeedsOurBrowser` if the task needs more than the database."""
    task = session.instance.task
    unobserved: Any = _Unobserved()
    outcome = replace(session.outcome(answer), tabs=unobserved, log=unobserved)
    with outcome.before, outcome.after:
        try:
            grade_task(task, outcome)
        finally:
            needs_steps = task.persona or task.events
            if task.page_grader or needs_steps or task.goal_images or task.viewport or unobserved.was_read:
                raise NeedsOurBrowser(f"This task {NOT_GRADABLE}.")


def is_gradable(template: Template, seed: int, world_seed: int) -> bool:
    """Whether an agent's own browser can take this instance. A broken one counts, so that its fault shows later."""
    try:
        instance = instantiate(template, seed, world_seed)
        with instance.world:
            _check_gradable(TaskSession(instance), "")
    except EnvError as error:
        return not isinstance(error, NeedsOurBrowser)
    return True


class PrivateWorld:
    """A task session as the proxy reaches it, one request at a time. Its coroutines must run on webenv's own loop."""

    def __init__(self, session: TaskSession) -> None:
        self.instance = session.instance
        self._session = session
        self._apps = {host: site.app for site in self.instance.sites for host in site.hosts}
        self._logins = Logins(session.logins)
        self._lock = asyncio.Lock()
        self._closed = False
        self._fault: Exception | None = None

    async def answer(self, request: Request) -> Response:
        async with self._lock:
            if self._closed or request.host not in self._apps:
                return _plain(403, "This address is outside the episode's sites.")
            if request.method == "POST":
                self._session.tick()
            headers, cookies = self._logins.admit(request.host, request.headers)
            request = replace(request, headers=headers)
            try:
                response = await call_app(self._apps[request.host], self._session.world, request)
            except Exception as error:
                self._fault = error
                return _plain(502, "The site failed, so this episode cannot be graded. Finish it.")
            return replace(response, headers=[*cookies, *response.headers])

    async def grade(self, answer: str | None) -> Verdict:
        """The verdict. No request is answered after this."""
        async with self._lock:
            self._closed = True
            if self._fault:
                raise EnvError(f"A site raised {self._fault!r}") from self._fault
            _check_gradable(self._session, answer)  # A check may take another branch than in its first trial.
            return self._session.grade(answer)

    async def close(self) -> None:
        async with self._lock:
            self._closed = True
            self._session.world.close()


class OwnBrowserEnv:
    """The `GradedEnv` of one such episode. It starts no browser, and its only action is `stop`."""

    browser_version = "the agent's own"

    def __init__(self, template: Template, world_seed: int = 0, **options: Any) -> None:
        self.options = Options.read(options)
        self.world: PrivateWorld | None = None
        self._template = template
        self._world_seed = world_seed

    @property
    def instance(self) -> Instance:
        assert self.world
        return self.world.instance

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        template = (options or {}).get("task", self._template)
        session = TaskSession(instantiate(template, seed or 0, self._world_seed), self.options)
        if self.options.partial_credit or self.options.step_rewards:
            session.start_partial_credit()
        self.world = PrivateWorld(session)  # From here on the proxy can reach it, so only the loop may touch it.
        return self._observation(), {}

    def step(self, action: Actions) -> Transition:
        stop = actions.parse(action)
        assert self.world and isinstance(stop, actions.Stop)
        verdict = loop.run(self.world.grade(stop.answer))
        return self._observation(), verdict.reward, True, False, {"end": "stopped", "verdict": verdict.as_dict()}

    def evaluate(self) -> dict[str, Any]:
        assert self.world
        return loop.run(self.world.grade(None)).as_dict()

    def changes(self) -> tuple[Change, ...]:
        return loop.call(self.instance.world.changes)

    def screenshot(self) -> bytes:
        raise UsageError("There are no screenshots of an agent's own browser.")

    def box_of(self, id: int) -> None:
        return None

    def identify(self, ids: Collection[int]) -> dict[int, object]:
        return {}

    def take_usages(self) -> list[Usage]:
        return []

    def take_notes(self) -> dict[str, Any]:
        return {}

    def close(self) -> None:
        if self.world:
            loop.finish(self.world.close())

    def _observation(self) -> Observation:
        return dict.fromkeys(TEXTS, "") | {"goal": self.instance.goal}


def _plain(status: int, text: str) -> Response:
    response = PlainTextResponse(text)
    return Response(status, response.raw_headers, bytes(response.body))
