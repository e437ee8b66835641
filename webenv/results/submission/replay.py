"""Takes a submission's actions again, through the same recording and grading as a run."""

import signal
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import closing

from webenv import actions
from webenv._support.processes import process_pool
from webenv.env.protocol import GradedEnv
from webenv.observation import Observation
from webenv.results.submission.comparison import ReplayResult
from webenv.results.submission.contents import SubmittedEpisode
from webenv.run import Job, Result, Settings, observation_hash
from webenv.run.errors import EpisodeAborted
from webenv.run.recording import Recording, make_env
from webenv.run.replay import replay
from webenv.solution import Player

Case = tuple[Job, SubmittedEpisode]
_worker_envs: list[GradedEnv] = []
"""A worker's one env. It is closed when the process exits."""


def replay_all(settings: Settings, cases: Sequence[Case], workers: int = 1) -> Generator[ReplayResult, None, None]:
    """Replay episodes, and yield them as they finish. A fault gives a result that is not `graded`."""
    if (workers := min(workers, len(cases))) > 1:
        yield from _in_processes(settings, cases, workers)
    elif cases:
        with closing(make_env(settings, cases[0][0])) as env:
            yield from (_replay_one(env, settings, case) for case in cases)


def _replay_one(env: GradedEnv, settings: Settings, case: Case) -> ReplayResult:
    job, claim = case
    lines = [{"kind": "step", "action": step.action, "user_reply": step.user_reply} for step in claim.steps]
    recording = Recording(env, job, settings, folder=None)
    hashes = []
    follower = None
    try:
        # Only hashes are kept, since the screenshots of a long episode would come to gigabytes.
        for index, observation in replay(recording, [*lines, {"kind": "end"}]):
            hashes.append(observation_hash(observation))
            if recording.is_over:
                break
            if index == 0 and (solution := env.instance.task.solution):
                follower = Player(solution)
            if follower and index < len(lines) and not _would_take(follower, observation, claim.steps[index].action):
                follower = None
    except EpisodeAborted as fault:
        return ReplayResult(recording.finish(fault))
    browser = env.browser_version
    # An episode that its actions do not end is graded as it stands, unless its agent is said to have raised.
    unfinished = EpisodeAborted("agent_error" if claim.end == "agent_error" else "out_of_budget", "")
    result = recording.finish(None if recording.is_over else unfinished)
    return ReplayResult(result, hashes, browser, follows_solution=bool(result.success and follower))


def _would_take(solution: Player, observation: Observation, action: str) -> bool:
    """Whether the solution takes this action next. It reads only observations, so it needs no browser."""
    try:
        return actions.parse(solution.act(observation)) == actions.parse(action)
    except Exception:  # It cannot read the page as these options show it.
        return False


def _in_processes(settings: Settings, cases: Sequence[Case], workers: int) -> Generator[ReplayResult, None, None]:
    with process_pool(workers, _leave_ctrl_c_to_parent) as pool:
        jobs = {pool.submit(_replay_in_worker, settings, case): case[0] for case in cases}
        for future in as_completed(jobs):
            try:
                yield future.result()
            except BrokenExecutor:
                died = "A worker process died."
                yield ReplayResult(Result.of(jobs[future], success=None, end="environment_error", steps=0, error=died))


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _replay_in_worker(settings: Settings, case: Case) -> ReplayResult:
    if not _worker_envs:
        _worker_envs.append(make_env(settings, case[0]))
    return _replay_one(_worker_envs[0], settings, case)
