"""The env that the runner is given for the tasks of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from webenv import actions
from webenv.agent import Usage
from webenv.browser.proxy import Downloads, Origin
from webenv.browser.session import BrowserSession, Opening
from webenv.compat.deployment.http import reset_classifieds
from webenv.compat.deployment.settings import base_url, known_origins
from webenv.compat.running.browser import AgentsTab, Deployment
from webenv.compat.running.har import Har
from webenv.compat.running.needs import Needs
from webenv.compat.running.verified import Export
from webenv.compat.scoring.images import picture_of
from webenv.compat.scoring.judge import Captioner, Judge
from webenv.compat.scoring.questions import settle, stored
from webenv.compat.scoring.scorer import Scorer
from webenv.compat.tasks.task import Original
from webenv.env.batch import Actions
from webenv.env.episode import Episode, Move
from webenv.env.gym_envs import BrowserEnv
from webenv.env.host import EpisodeHost, Info, Transition
from webenv.env.options import Options
from webenv.observation import Observation
from webenv.run import Limits
from webenv.run.limits import page_key, reason_to_stop
from webenv.task import Template
from webenv.task.instance import Instance, instantiate
from webenv.world import Change


@dataclass(frozen=True)
class Setup:
    """What the episodes of a run share."""

    needs: Mapping[str, Needs]
    """By task id."""
    limits: Limits
    judge: Judge
    captioner: Captioner | None
    export: Export | None
    """For WebArena-Verified."""


def viewport_of(needs: Needs, usual: tuple[int, int]) -> tuple[int, int]:
    own = fields.viewport_size if isinstance(fields := needs.given.fields, Original) else {}
    return own.get("width", usual[0]), own.get("height", usual[1])


@dataclass
class _Progress:
    """What scoring needs to know of one episode. A reset replaces it."""

    instance: Instance
    needs: Needs
    har: Har = field(default_factory=Har)
    taken: list[Move] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    last_screenshot: bytes | None = None
    scoring: dict[str, Any] | None = None
    """What the evaluators found, from which `webenv regrade` works."""


class DeploymentEnv(BrowserEnv[Episode]):
    """The `GradedEnv` for tasks that are set on servers elsewhere. Its instances have no sites and an empty world."""

    def __init__(self, setup: Setup, template: Template, world_seed: int = 0, **options: Any) -> None:
        super().__init__(EpisodeHost(Options.read(options)))
        self._setup = setup
        self._template = template
        self._progress: _Progress | None = None

    @property
    def instance(self) -> Instance:
        return self._current.instance

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        instance = instantiate((options or {}).get("task", self._template), seed or 0)
        needs = self._setup.needs[instance.template.id]
        self._progress = _Progress(instance, needs)
        if self._setup.export:
            self._setup.export.forget(needs.task.fields.task_id)
        if needs.resets_classifieds:
            reset_classifieds(base_url("classifieds"))
        task = instance.task
        pictures = _goal_images(needs)
        opening = self._opening(pictures)
        info = {"task": instance.template.id, "seed": instance.seed}

        def episode(browser: BrowserSession) -> Episode:
            return Episode(
                browser, self.options, opening, info, str(task.goal), list(pictures.values()), task.max_steps
            )

        return self.host.run(self.host.begin(episode))

    def step(self, action: Actions) -> Transition:
        page = page_key(self.host.episode.last.observation, self._setup.limits)
        observation, reward, terminated, truncated, info = super().step(action)
        if "end" in info:
            info["verdict"] = self._verdict(self._cut_short(truncated), info["end"])
            reward = float(info["verdict"]["success"])
        self._current.taken.append(actions.parse(action))
        self._current.pages.append(page)
        return observation, reward, terminated, truncated, info

    def changes(self) -> tuple[Change, ...]:
        return ()

    def evaluate(self) -> dict[str, Any]:
        """The verdict on an episode that ran out of time or money."""
        return self._verdict("Early stop", "out_of_budget")

    def take_usages(self) -> list[Usage]:
        judges = (each for each in (self._setup.judge, self._setup.captioner) if isinstance(each, Judge))
        return [usage for judge in judges for usage in judge.take_usages()]

    def take_notes(self) -> dict[str, Any]:
        return {"scoring": self._progress.scoring if self._progress else None}

    def screenshot(self) -> bytes:
        """The viewport. At the end it shows what the agent left, and not what an evaluator opened."""
        return self._current.last_screenshot or super().screenshot()

    @property
    def _current(self) -> _Progress:
        assert self._progress
        return self._progress

    def _opening(self, files: Mapping[str, bytes]) -> Opening:
        needs = self._current.needs
        har = self._current.har if self._setup.export else None
        backend = Deployment(filter(None, map(Origin.of, needs.urls)), known_origins(), har)
        viewport = viewport_of(needs, self.options.viewport)
        cookies = needs.fresh_cookies()
        self._current.har.start_with(cookies)
        return Opening(backend, needs.task.start_urls, Downloads(files), cookies, viewport=viewport)

    def _cut_short(self, out_of_steps: bool) -> str:
        """The answer that the original's runner gives for an agent that it stops, which is scored like any other."""
        limits = self._setup.limits
        if out_of_steps:
            return f"Early stop: Reach max steps {self.host.episode.last.number}"
        if not reason_to_stop(self._current.taken, self._current.pages, limits):
            return ""
        if isinstance(last := self._current.taken[-1], actions.Invalid):
            return f"Early stop: Failed to parse actions for {limits.max_unparsable} times"
        return f"Early stop: Same {'typing ' * isinstance(last, actions.Type)}action for {limits.max_repeats} times"

    def _verdict(self, cut_short: str, end: str) -> dict[str, Any]:
        setup = self._setup
        task = self._current.needs.task
        episode = self.host.episode
        answer = episode.last.answer
        if setup.export:
            return setup.export.verdict(task.fields.task_id, None if cut_short else answer, self._current.har).as_dict()
        self._current.last_screenshot = super().screenshot()
        evidence = Scorer(task, AgentsTab(episode.browser), setup.captioner).evidence(cut_short or answer or "")
        self._current.scoring = {"end": end, "evidence": stored(evidence)}
        return settle(evidence, setup.judge).as_dict()


def _goal_images(needs: Needs) -> dict[str, bytes]:
    pictures: dict[str, bytes] = {}
    for given in needs.goal_images:
        name = PurePosixPath(urlsplit(given).path).name
        pictures[f"{len(pictures)}-{name}" if name in pictures else name] = picture_of(needs.task, given)
    return pictures
