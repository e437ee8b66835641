"""What a learning agent does after an episode has its grade. None of it can change that grade."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from webenv.agent import Agent, Feedback, ModelSetupError, Turn
from webenv.env.episode import step_budget
from webenv.env.gym_envs import TaskEnv
from webenv.env.protocol import GradedEnv
from webenv.errors import UsageError
from webenv.observation import Observation
from webenv.run.agent_loop import AgentThread, DeadlineExceeded, run_agent
from webenv.run.errors import EpisodeAborted, attribute_errors, describe_cause
from webenv.run.plan import Job
from webenv.run.recording import Recording
from webenv.run.redaction import Redactor
from webenv.run.result import Result, total_cost, total_usage
from webenv.run.settings import Settings
from webenv.run.storage import FORMAT, append_line, read_lines
from webenv.task import Task, Template

_NO_TASK = Task(goal="", checks=())


def feedback_of(info: Mapping[str, Any]) -> Feedback:
    """Say how an episode went in fixed sentences, since a verdict's own words give the answer away."""
    verdict = info["verdict"]
    failures = {check["failure"] for check in verdict["checks"]}
    sentences = {
        "The task was done.": verdict["success"],
        "The task was not done.": not verdict["success"],
        "The steps ran out.": info["end"] == "out_of_steps",
        "The answer was not in the form that the goal asks for.": "format" in failures,
        "Something was changed that the goal did not ask for.": verdict["unclaimed"],
    }
    return Feedback(verdict["success"], " ".join(sentence for sentence in sentences if sentences[sentence]))


class LearningLog:
    """An episode's `learning.jsonl`. It starts with the grade, so that an agent that has learnt is not scored again."""

    def __init__(self, job: Job, settings: Settings, folder: Path) -> None:
        self.name = f"{job.trace.removesuffix('.jsonl')}/learning.jsonl"
        self._path = folder / self.name
        self._pricing = settings.pricing
        self._redactor = Redactor(settings.agent_args)

    def write(self, kind: str, **values: Any) -> None:
        line = self._redactor.clean({"kind": kind, "format": FORMAT, **values})
        append_line(self._path, line, durable=kind == "grade")

    def result(self) -> Result | None:
        """The episode's result, with all that its learning has spent so far. None if it has no grade yet."""
        lines = read_lines(self._path) if self._path.is_file() else []
        if not lines:
            return None
        graded = Result.read(lines[0]["result"])
        usages = [usage for line in lines for usage in line.get("usages", ())]
        of_the_env = [usage for line in lines for usage in line.get("env_usages", ())]
        costs = [self._pricing.cost(usage) for usage in (*usages, *of_the_env)]
        learning = {
            "tries": sum(line["kind"] == "try" for line in lines),
            "cost": total_cost(costs),
            "error": lines[-1].get("error", "") if lines[-1]["kind"] == "end" else "It was interrupted.",
            "log": self.name,
        }
        cost = total_cost([graded.cost, *costs])
        return replace(graded, learning=learning, usage=total_usage([graded.usage, *usages]), cost=cost)


@dataclass
class _LearningAborted(BaseException):
    """The learning ends. No `except Exception` in an agent catches this."""

    cause: BaseException | str


class LearningSession:
    """The `webenv.agent.Practice` of one episode."""

    def __init__(self, env: GradedEnv, job: Job, settings: Settings, folder: Path, info: Mapping[str, Any]) -> None:
        self._env = env
        self._job = job
        self._folder = folder
        self._settings = replace(settings, screenshots=False)
        self._log = LearningLog(job, settings, folder)
        self._lock = threading.Lock()
        self._is_open = True
        self._tries = 0
        self.feedback = feedback_of(info)
        self.is_test = True

    def run(self, agent: Any, graded: Result, halt: Future[None]) -> tuple[Result, bool]:
        """Let the agent learn. Return the result with what that cost, and whether the run must halt."""
        self.is_test = not graded.is_from_train
        marked = replace(graded, learnt_from_test=graded.learnt_from_test or self.is_test)
        self._log.write("grade", result=asdict(marked))
        cause = self._learn(agent, halt)
        self._log.write("end", error=describe_cause(cause))
        if isinstance(cause, UsageError):
            raise UsageError(Redactor(self._settings.agent_args).clean(str(cause)))
        return self._log.result() or graded, isinstance(cause, ModelSetupError)

    def note(self, turn: Turn) -> None:
        with self._using():
            record = asdict(turn)
            self._log.write("turn", turn=record, usages=[record["usage"]] if turn.asked_a_model else [])
            self._check_cost()

    def retry(self, agent: Agent) -> Feedback:
        with self._using():
            self._check_cost()
            self._tries += 1
            trace = self._log.name.replace("learning.jsonl", f"try-{self._tries}.jsonl")
            recording = Recording(self._env, self._job, self._settings, self._folder, trace)
            self._log.write("try", trace=trace)
            recording.start()
        logged = {"usages": 0, "env_usages": 0}

        @contextmanager
        def logging_usages() -> Iterator[None]:
            """Log tokens as they are spent, so that they count even if this process is killed."""
            with self._using():
                yield
                for key, usages in (("usages", recording.usages), ("env_usages", recording.env_usages)):
                    if new := usages[logged[key] :]:
                        self._log.write("spent", **{key: new})
                        logged[key] = len(usages)

        run_agent(agent, recording, self._check_cost, guard=logging_usages)
        with self._using():
            recording.finish()
        return feedback_of(recording.info)

    @contextmanager
    def visit(self, site: str) -> Iterator[Callable[[str], Observation]]:
        template = Template(id="visit", version=1, sites=(site,), family="", kind="navigate", make=lambda *_: _NO_TASK)

        def step(action: str) -> Observation:
            with self._using():
                self._log.write("visit", site=site, action=action)
            return env.step(action)[0]

        options = asdict(replace(self._settings.options, max_steps=10**6, variation=None, bait=None, user_model=None))
        with TaskEnv(template, world_seed=self._settings.world_seed, **options) as env:
            env.reset(seed=0)
            yield step

    def _learn(self, agent: Any, halt: Future[None]) -> BaseException | str:
        """Call the agent's `learn`, and return what aborted it, if anything did."""
        seconds = self._settings.limits.seconds_for(
            step_budget(self._settings.options, self._env.instance.task.max_steps)
        )
        try:
            with closing(AgentThread(time.monotonic() + seconds, halt)) as thread, attribute_errors("agent_error"):
                try:
                    thread.call(lambda: agent.learn(self))
                finally:
                    with self._lock:  # An agent past its deadline loses the env, which goes on to another episode.
                        self._is_open = False
        except DeadlineExceeded:
            return f"The deadline of {seconds:g} s had passed."
        except (_LearningAborted, EpisodeAborted) as aborted:
            return aborted.cause
        return ""

    def _check_cost(self) -> None:
        most = self._settings.limits.max_episode_cost
        result = None if most is None else self._log.result()
        if result and most is not None and (result.cost is None or result.cost >= most):
            spent = "an unknown sum" if result.cost is None else f"${result.cost:.4f}"
            raise _LearningAborted(f"The episode and its learning had cost {spent}, and the limit is ${most:g}.")

    @contextmanager
    def _using(self) -> Iterator[None]:
        """Hold the env and the log for a call from the agent's thread, unless the learning is over."""
        with self._lock:
            if not self._is_open:
                raise DeadlineExceeded
            try:
                yield
            except EpisodeAborted as fault:  # An agent must not take a fault for a failure of its own.
                raise _LearningAborted(fault.cause) from None
