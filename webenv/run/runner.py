"""Runs what a folder still lacks."""

import signal
from collections.abc import Callable, Sequence
from contextlib import closing

from webenv.errors import EnvError
from webenv.run.folder import RunFolder
from webenv.run.plan import Job, Plan
from webenv.run.result import Result
from webenv.run.signals import handling, terminate


def pending(plan: Plan, folder: RunFolder) -> Sequence[Job]:
    """The episodes that were never run, or ended in a fault."""
    graded = {key for key, result in folder.results().items() if result.graded}
    return [job for job in plan.jobs if job.key not in graded]


def run(plan: Plan, folder: RunFolder, workers: int = 1, tell: Callable[[Job, Result], None] | None = None) -> None:
    """Run the pending episodes in a folder that the caller has claimed. `tell` hears of each once it is stored.

    One worker is this process, so that a debugger works in the agent. Raises `EnvError` if the run halts.
    """
    from webenv.run.workers import in_this_process, in_workers  # Reading a run needs no browser.

    results, jobs = folder.results(), pending(plan, folder)
    place = (plan.settings, folder.path, jobs)
    episodes = in_workers(*place, workers) if workers > 1 else in_this_process(*place)
    with handling(signal.SIGTERM, terminate), closing(episodes):
        for finished in episodes:
            result = finished.result
            retried = result.key in results
            results[result.key] = result
            if retried:
                folder.rewrite(results.values())
            else:
                folder.append(result)
            if finished.halts:
                raise EnvError(result.error)
            if tell:
                tell(finished.job, result)
    folder.rewrite(results[job.key] for job in plan.jobs)
