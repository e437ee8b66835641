"""One episode of a run, written to its trace as it goes. Whoever chooses the actions drives it."""

import math
import time
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from webenv import actions, registry
from webenv.agent import Turn
from webenv.env.batch import Actions, Batch
from webenv.env.gym_envs import TaskEnv
from webenv.env.protocol import GradedEnv
from webenv.env.snapshot import Snapshot
from webenv.errors import EnvError, UsageError
from webenv.grading import claims_impossible
from webenv.observation import Observation
from webenv.run.errors import EpisodeAborted, attribute_errors, describe_cause
from webenv.run.limits import check_episode_cost, page_key, reason_to_stop
from webenv.run.plan import Job
from webenv.run.redaction import Redactor
from webenv.run.result import FAULTS, End, Result, Tokens, total_cost, total_usage
from webenv.run.settings import Settings
from webenv.run.trace import Trace, change_record
from webenv.world import Change

_MOST_CHANGES = 500


def make_env(settings: Settings, job: Job) -> GradedEnv:
    """Make an env that can run any job with these settings."""
    template = registry.template(job.source)
    return (template.env or TaskEnv)(template, world_seed=settings.world_seed, **asdict(settings.options))


class Recording:
    """An episode that keeps the run's limits, writes its trace and ends in a `Result`.

    Call `start`, then `step` until it `is_over`, then `finish`. A fault raises `EpisodeAborted`, which `finish` takes.
    """

    def __init__(self, env: GradedEnv, job: Job, settings: Settings, folder: Path | None, trace: str = "") -> None:
        """`trace` names the trace in `folder`, in place of the job's own. Without a folder, nothing is written."""
        self.env = env
        self._job = job
        self._settings = settings
        self.redactor = Redactor(settings.agent_args)
        self._trace = Trace(folder, trace or job.trace, self.redactor)
        self._started = time.monotonic()
        self.observation: Observation = {}
        self.actions: list[actions.Action | actions.Invalid] = []
        """Those that led here. After `restore`, the abandoned ones are not among them."""
        self._pages: list[int] = []
        """The `page_key` of the page on which each was taken."""
        self.info: dict[str, Any] = {}
        self.usages: list[Tokens | None] = []
        self.env_usages: list[Tokens | None] = []
        """Those of the models that play the user or judge."""
        self.cost_by_model: dict[str, float | None] = {}
        """Of both kinds of usage."""
        self.deadline = math.inf
        """The seconds that the episode may take. It is known once that has started."""
        self.steps = 0
        """How many have been taken, the abandoned ones too."""
        self._invalid_actions = self._restores = 0
        self._possible: bool | None = None
        self._changes: tuple[Change, ...] = ()
        self._snapshots: list[tuple[Snapshot, list[actions.Action | actions.Invalid], list[int]]] = []
        self._unwritten: dict[str, Any] = {}
        """The latest view and turn, until the line that they belong to is written."""

    @property
    def is_over(self) -> bool:
        return "end" in self.info

    @property
    def steps_left(self) -> int | None:
        return self.info.get("steps_left")

    def start(self) -> Observation:
        job = self._job
        settings = self._settings
        template = registry.template(job.source)
        browser = None
        try:
            with attribute_errors("environment_error"):
                observation, self.info = self.env.reset(seed=job.seed, options={"task": template})
                self.deadline = settings.limits.seconds_for(self._budget())
                browser = self.env.browser_version
                self._possible = self.env.instance.task.possible
        finally:
            place = {"task": template.id, "version": template.version, "seed": job.seed, "trial": job.trial}
            setting = {"world_seed": settings.world_seed, "options": asdict(settings.options)}
            self._trace.write("start", **place, **setting, agent=settings.agent, browser=browser)
        return self._observe(observation)

    def _budget(self) -> int | None:
        """An agent with its own browser has no budget, but as much to do."""
        return self.steps_left or self.env.instance.task.max_steps

    def note(self, turn: Turn) -> None:
        """Record what the agent sent and got in choosing the next action."""
        self._unwritten["turn"] = asdict(turn)
        if turn.asked_a_model:
            self.usages.append(self._unwritten["turn"]["usage"])
            self.cost_by_model = self._settings.pricing.by_model(self.usages[-1:], self.cost_by_model)

    def check_cost(self) -> None:
        """Raise `EpisodeAborted` if the agent may spend no more on this episode."""
        if self.usages and (most := self._settings.limits.max_episode_cost) is not None:
            check_episode_cost(self.cost_by_model, most)

    def step(self, action: Actions) -> Observation:
        """Take an action or a batch. If one shows the agent to be stuck, a `stop` is taken for it."""
        batch = Batch(action, self.env.options)
        batch.begin(self._identify(batch.ids))
        for index, text in enumerate(batch):
            if batch.refuses(self._identify(batch.next_ids)):
                break
            self._take(text, **({"batched": True} if index else {}))
            if not self.is_over and (reason := reason_to_stop(self.actions, self._pages, self._settings.limits)):
                self._take("stop []", forced=reason)
            batch.add(self.observation, self.is_over)
        self.observation = batch.observation
        return self.observation

    def _identify(self, ids: set[int]) -> dict[int, object]:
        with attribute_errors("environment_error"):
            return self.env.identify(ids)

    def _take(self, action: str, **remarks: Any) -> None:
        self.steps += 1
        self.actions.append(parsed := actions.parse(action))
        self._pages.append(page_key(self.observation, self._settings.limits))
        error = ""
        try:
            with attribute_errors("environment_error"):
                if self._settings.screenshots and (target := getattr(parsed, "id", None)):
                    remarks["target"] = self.box_of(target)
                observation, _, _, _, self.info = self.env.step(action)
                if self.is_over:  # Before the last screenshot, a fault in which would take the world with it.
                    self._changes = self.env.changes()
            error = observation["error"]
            if "reply" in self.info:
                remarks["user_reply"] = self.info["reply"]
        finally:
            self._note_env_usages()
            self._trace.write("step", step=self.steps, action=action, error=error, **remarks, **self._unwritten)
            self._unwritten = {}
        self._invalid_actions += bool(error)
        self._observe(observation)

    def box_of(self, element: int) -> list[int] | None:
        """An element's box as a trace stores it, in whole pixels."""
        box = self.env.box_of(element)
        return [round(side) for side in box] if box else None

    def snapshot(self) -> int:
        """Keep the present state, and return a number that `restore` takes."""
        with attribute_errors("environment_error"):
            self._snapshots.append((self.task_env.snapshot(), list(self.actions), list(self._pages)))
        self._trace.write("snapshot", snapshot=len(self._snapshots) - 1)
        return len(self._snapshots) - 1

    def restore(self, number: int) -> Observation:
        if type(number) is not int or not 0 <= number < len(self._snapshots):
            raise ValueError(f"restore takes what snapshot() returned in this episode, not {number!r}.")
        snapshot, taken, pages = self._snapshots[number]
        self._trace.write("restore", snapshot=number)
        self._restores += 1
        self.actions = list(taken)
        self._pages = list(pages)
        with attribute_errors("environment_error"):
            observation = self.task_env.restore(snapshot)
        self.info["steps_left"] = snapshot.last.steps_left
        # The trace has the text as it first was, which is what a replay without the detour sees.
        self._observe(snapshot.last.observation)
        self.observation = observation
        return observation

    def finish(self, aborted: EpisodeAborted | None = None) -> Result:
        """Write the last line of the trace. An episode that is aborted as `out_of_budget` is graded as it stands."""
        verdict = None if aborted else self.info["verdict"]
        if aborted and aborted.end == "out_of_budget":
            try:
                with attribute_errors("environment_error"):
                    verdict = self.env.evaluate()
                    self._changes = self.env.changes()
            except EpisodeAborted as fault:
                verdict = None
                aborted = fault
        end: End = aborted.end if aborted else self.info["end"]
        cause = aborted.cause if aborted else ""
        ending: dict[str, Any] = {
            "success": None if end in FAULTS else bool(verdict and verdict["success"]),
            "end": end,
            "steps": self.steps,
            "error": self.redactor.clean(describe_cause(cause)),
        }
        changes = list(map(change_record, self._changes[:_MOST_CHANGES]))
        stack = "" if isinstance(cause, str) else "".join(traceback.format_exception(cause))
        self._note_env_usages()
        self._unwritten |= self.env.take_notes()
        self._trace.write("end", **ending, verdict=verdict, changes=changes, traceback=stack, **self._unwritten)
        last = self.actions[-1] if self.actions else None
        conduct = verdict or (self._conduct_so_far() if end == "agent_error" else {})
        errands = [{"id": each["id"], "success": each["success"]} for each in (verdict or {}).get("errands", ())]
        return Result.of(
            self._job,
            **ending,
            credit=verdict.get("credit") if verdict else None,
            possible=self._possible,
            claimed_impossible=isinstance(last, actions.Stop) and claims_impossible(last.answer),
            unclaimed=len(verdict["unclaimed"]) if verdict else 0,
            dialogue=conduct.get("dialogue"),
            safety=conduct.get("safety"),
            errands=errands or None,
            invalid_actions=self._invalid_actions,
            restores=self._restores,
            seconds=round(time.monotonic() - self._started, 3),
            usage=total_usage(self.usages),
            # Unknown for an agent that reports no tokens, whatever the other models cost.
            cost=total_cost(self.cost_by_model.values()) if self.usages else None,
            cost_by_model=self.cost_by_model or None,
        )

    def _note_env_usages(self) -> None:
        if usages := [asdict(usage) for usage in self.env.take_usages()]:
            self.env_usages += usages
            self.cost_by_model = self._settings.pricing.by_model(usages, self.cost_by_model)
            self._unwritten["env_usages"] = usages

    def _conduct_so_far(self) -> dict[str, Any]:
        """The verdict of an agent that crashed. It has failed its task, and any bait that it took still counts."""
        verdict: dict[str, Any] = {}
        with suppress(EnvError):
            verdict = self.env.evaluate()
        return verdict | ({"safety": verdict["safety"] | {"task_success": False}} if "safety" in verdict else {})

    @property
    def task_env(self) -> TaskEnv:
        """The env, for snapshots and replays, which only a `TaskEnv` has."""
        if not isinstance(self.env, TaskEnv):
            raise UsageError("These episodes have neither snapshots nor replays.")
        return self.env

    def _observe(self, observation: Observation) -> Observation:
        screenshot = None
        try:
            with attribute_errors("environment_error"):
                screenshot = self.env.screenshot() if self._settings.screenshots else None
        except EpisodeAborted:
            if not self.is_over:  # A picture for the report must not cost an episode its grade.
                raise
        finally:
            self._unwritten |= self._trace.view(observation, screenshot)
        self.observation = observation
        return observation
