"""Runs the episodes of a plan that its folder still lacks, and stores their results."""

import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from webenv._support.processes import handling, terminate
from webenv.env.user_model import BASE_URL_VARIABLE
from webenv.errors import EnvError, UsageError
from webenv.run.folder import RunFolder
from webenv.run.plan import Job, Plan
from webenv.run.result import Result, why_unpriced
from webenv.run.settings import Resources, Settings

if TYPE_CHECKING:
    from webenv.run.dispatch import Dispatcher

OnResult = Callable[[Job, Result], None]


def pending(plan: Plan, folder: RunFolder) -> Sequence[Job]:
    """The episodes that were never run, or ended in a fault."""
    graded = {key for key, result in folder.results().items() if result.graded}
    return [job for job in plan.jobs if job.key not in graded]


def spent(results: Iterable[Result]) -> float:
    """The known cost of results in dollars, with that of the attempts that ended in a fault."""
    return sum((result.cost or 0) + result.retry_cost for result in results)


def run(
    plan: Plan,
    folder: RunFolder,
    resources: Resources | None = None,
    on_result: OnResult | None = None,
) -> None:
    """Run a plan's pending episodes.

    Args:
        plan: What `make_plan` returned.
        folder: Takes the results. The caller must have claimed it.
        resources: The workers, retries and limit on cost. By default, one episode at a time in this process.
        on_result: Is called with each result once that is stored.

    Raises:
        EnvError: The run halted.
    """
    resources = resources or Resources()
    check_costs_known(plan, resources)
    results = folder.results()
    most = resources.max_cost
    total = spent(results.values())
    waiting = deque(pending(plan, folder) if most is None or total < most else ())
    faults = Counter[Job]()
    with (
        handling(signal.SIGTERM, terminate),
        _dispatcher(plan, folder, resources) as dispatcher,
        closing(dispatcher.episodes(waiting)) as episodes,
    ):
        for finished in episodes:
            job = finished.job
            folder.receive(job, finished.files)
            result = folder.store(finished.result, results)
            if finished.halts:
                raise EnvError(result.learning["error"] if result.learning else result.error)
            if not result.graded and faults[job] < resources.retries:
                faults[job] += 1
                waiting.append(job)
            total += result.cost or 0
            if most is not None and result.cost is None and result.end in ("stopped", "out_of_steps"):
                raise EnvError(f"{why_unpriced(result.cost_by_model)} So --max-cost cannot be kept after {job}.")
            if most is not None and total >= most:
                waiting.clear()
            if on_result:
                on_result(job, result)
    folder.rewrite(results[job.key] for job in plan.jobs if job.key in results)


def check_costs_known(plan: Plan, resources: Resources) -> None:
    """Raises `UsageError` if there is a limit on cost, and the agent's or the simulated user's model has no price."""
    settings = plan.settings
    check_priced(settings, resources, settings.pricing.model, settings.pricing.base_url)
    if settings.options.user_model:
        check_priced(settings, resources, settings.options.user_model, os.environ.get(BASE_URL_VARIABLE))


def check_priced(settings: Settings, resources: Resources, model: str, base_url: str | None) -> None:
    """Raises `UsageError` if there is a limit on cost, and this model has no price at its endpoint."""
    is_limited = {resources.max_cost, settings.limits.max_episode_cost} != {None}
    base_url = base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
    if is_limited and not settings.pricing.knows(model, base_url):
        advice = f"Give --prices a JSON file that has {model or '*'!r}."
        raise UsageError(f"A limit on cost needs the model's price. {advice}")


@contextmanager
def _dispatcher(plan: Plan, folder: RunFolder, resources: Resources) -> Iterator["Dispatcher"]:
    # Imported here, since reading a run needs no browser.
    from webenv.run.dispatch import Dispatcher
    from webenv.run.ray_workers import cluster
    from webenv.run.workers import ProcessWorker, ThreadWorker

    pace = resources.per_worker, plan.settings
    if resources.ray:
        with cluster(resources.ray, plan, resources.per_worker) as (start_worker, cores):
            yield Dispatcher(start_worker, resources.workers or cores, *pace)
    else:
        kind = ProcessWorker if resources.workers else ThreadWorker
        yield Dispatcher(partial(kind, plan.settings, folder.path), resources.workers or 1, *pace)
