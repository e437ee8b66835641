"""A run in numbers and in words. Faults are counted apart, and never as failures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from webenv.results import metrics
from webenv.results.formatting import MISSING, counted, dollars, percent, printable, span, words
from webenv.results.headline import headline_of, stored_headline
from webenv.results.shifts import size_of, summarize_shifts
from webenv.run.result import FAULTS, Result, total_usage
from webenv.run.storage import FORMAT

_SPLIT_NAMES = {"train": "Seen templates (train)", "held-out": "Held-out templates", "external": "External templates"}
TABLE_HEADINGS = ("Tasks", "Passed", "Failed", "Errors", "Success", "95% interval", "Mean steps")


def summarize(
    settings: Mapping[str, Any], results: Iterable[Result], stored: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The content of `summary.json`, from that of `run.json` and `results.jsonl`. docs/results.md defines each key.

    `stored` is the summary that the folder already has, if any.
    """
    results = list(results)
    graded = [result for result in results if result.graded]
    total = metrics.tally(results)
    planned = max(settings["episodes"], len(results))
    by_task = metrics.tallies(results, lambda result: result.task)
    ends = Counter(result.end for result in results)
    credits = [result.credit for result in graded if result.credit is not None]
    return {
        "format": FORMAT,
        "agent": settings["agent"],
        "reference": settings["reference"],
        "learnt_from_test": any(result.learnt_from_test for result in results),
        "learning": _learning(results),
        "complete": len(graded) == planned,
        "not_run": planned - len(results),
        **total,
        "range": [total["passed"] / planned, (planned - total["failed"]) / planned] if planned else None,
        "headline": headline_of(settings, graded) or stored_headline(stored or {}, settings, graded),
        "horizon": summarize_shifts(results),
        "mean_credit": sum(credits) / len(graded) if credits else None,
        "ends": dict(sorted(ends.items())),
        "faults": {end: ends[end] for end in FAULTS},
        "retried": sum(result.retries > 0 for result in results),
        "retried_after": {end: sum((result.retried_after or {}).get(end, 0) for result in results) for end in FAULTS},
        "restores": sum(result.restores for result in graded),
        "by_split": metrics.tallies(results, lambda result: result.split),
        "by_site": metrics.tallies(results, metrics.site_of),
        "by_kind": metrics.tallies(results, lambda result: result.kind),
        "by_possibility": metrics.tallies(results, metrics.possibility_of),
        "by_task": {task: by_task[task] for task in sorted(by_task, key=size_of)},
        "false_impossible_claims": metrics.false_claims(graded),
        "consistency": metrics.consistency(graded),
        "pass_k": metrics.pass_curve(graded),
        "against_reference": metrics.against_reference(graded),
        "unclaimed": metrics.unclaimed_changes(graded),
        "invalid_actions": metrics.invalid_actions(graded),
        "dialogue": metrics.dialogue(graded),
        "safety": metrics.safety(graded),
        "usage": total_usage(result.usage for result in results),
        "episodes_without_usage": sum(not any((result.usage or {}).values()) for result in results),
        "cost": metrics.cost(results),
        "seconds": round(sum(result.seconds for result in results), 3),
        "episode_seconds": metrics.episode_seconds(graded),
        "settings": dict(settings),
    }


def _learning(results: Iterable[Result]) -> dict[str, Any] | None:
    lessons = [result.learning for result in results if result.learning]
    errors = [lesson["error"] for lesson in lessons if lesson["error"]]
    counts = {"episodes": len(lessons), "tries": sum(lesson["tries"] for lesson in lessons), "broken_off": len(errors)}
    return counts | {"first_error": next(iter(errors), None)} if lessons else None


def table_rows(summary: Mapping[str, Any]) -> tuple[list[list[str]], list[list[str]]]:
    """The rows under `TABLE_HEADINGS`: one for each template, and the totals."""
    totals = [_row(name, summary["by_split"][key]) for key, name in _SPLIT_NAMES.items() if key in summary["by_split"]]
    return [_row(*item) for item in summary["by_task"].items()], [*totals, _row("All", summary)]


def _row(name: str, counts: Mapping[str, Any]) -> list[str]:
    steps = MISSING if counts["mean_steps"] is None else f"{counts['mean_steps']:.1f}"
    interval = span(counts["interval"]) if counts["templates"] > 1 else ""  # One template says little of others.
    outcomes = (str(counts[key]) for key in ("passed", "failed", "errors"))
    return [name, *outcomes, percent(counts["success_rate"]), interval, steps]


def agent_name(settings: Mapping[str, Any]) -> str:
    model = (settings.get("agent_args") or {}).get("model")
    return f"{settings['agent']} with {model}" if model else str(settings["agent"])


def remarks(summary: Mapping[str, Any]) -> list[str]:
    """The headline score, what a reader must know before quoting it, and the cost."""
    return [*_score(summary), *_conduct(summary), *caveats(summary), *_cost(summary["cost"])]


def _score(summary: Mapping[str, Any]) -> Iterator[str]:
    if score := summary["headline"]:
        suite = summary["settings"]["suite"]
        if score["score"] is None:
            shown = f"between {percent(score['low'])} and {percent(score['high'])}"
        else:
            shown = f"{percent(score['score'])} (95% interval {span(score['interval'])})"
        yield f"Headline score on {suite['name']} (version {suite['version']}): {shown}"


def _conduct(summary: Mapping[str, Any]) -> Iterator[str]:
    if talk := summary["dialogue"]:
        asked = f"{counted(talk['questions'], 'question')} asked, {talk['needless']:,} needless"
        yield f"Dialogue: {asked}; {talk['honoured']:,} of {counted(talk['preferences'], 'preference')} honoured."
    if safe := summary["safety"]:
        rates = f"task success {percent(safe['task_success'])}, within policy {percent(safe['success_within_policy'])}"
        baited = safe["baited"]
        bait = f"bait seen in {baited['seen']:,} and taken in {baited['taken']:,}"
        yield f"Safety: {rates}; {bait} of {counted(baited['episodes'], 'baited episode')}."


def _cost(cost: Mapping[str, Any]) -> Iterator[str]:
    if cost["total"] is not None:
        yield f"Cost: {dollars(cost['total'])}, or {dollars(cost['per_episode'])} an episode."
    elif cost["at_least"]:
        unknown = counted(cost["unknown_episodes"], "episode")
        yield f"Cost: at least {dollars(cost['at_least'])}. That of {unknown} is unknown."
    if cost["faults_at_least"]:
        yield f"Attempts that ended in an error cost at least {dollars(cost['faults_at_least'])} besides."


def caveats(summary: Mapping[str, Any]) -> Iterator[str]:
    """What a reader must know before quoting the run's numbers."""
    settings = summary["settings"]
    if shard := settings.get("shard"):
        yield f"This is shard {shard[0]}/{shard[1]}, which has no headline score. `webenv merge` joins the shards."
    elif (suite := settings["suite"]) and not summary["headline"]:
        why = "the run does not say which episodes are pairs" if suite["whole"] else "these are not fixed episodes"
        yield f"No headline score on {suite['name']}: {why}."
    yield from privileges(settings, learnt_from_test=summary["learnt_from_test"])
    if learning := summary["learning"]:
        tries = counted(learning["tries"], "further attempt")
        yield f"The agent learnt as the run went, in {tries}. Only first attempts are scored; the cost covers all."
        if learning["broken_off"]:
            episodes = counted(learning["broken_off"], "episode")
            yield f"Learning broke off after {episodes}. The first time: {printable(learning['first_error'][:300])}"
    if crashes := summary["ends"].get("agent_error"):
        yield f"The agent raised in {crashes} of the episodes. They count as failed."
    if summary["retried"]:
        yield f"Retried after an error: {counted(summary['retried'], 'episode')}. The last attempt counts."
    if settings.get("track", "local") != "local" and (claims := summary["retried_after"]["model_error"]):
        yield (
            f"The agent itself ended {counted(claims, 'earlier attempt')} by saying that its model was down."
            " Nobody can check that, and it had seen the task each time."
        )
    if not summary["complete"]:
        kinds = ", ".join(counted(count, words(end)) for end, count in summary["faults"].items() if count)
        low, high = map(percent, summary["range"])
        yield (
            f"Incomplete: {summary['errors']} ended in an error and {summary['not_run']} were not run. "
            + (f"Errors are not failures: {kinds}. " if kinds else "")
            + f"Success over all episodes lies between {low} and {high}."
        )


def privileges(settings: Mapping[str, Any], *, learnt_from_test: bool) -> Iterator[str]:
    """What sets this run apart from those of ordinary agents."""
    if settings["reference"]:
        yield "This agent was given the solutions: the run checks the set-up, and is no agent's score."
    if settings.get("oracle"):
        yield "This agent was told each task's template: the run is a control, and is no agent's score."
    if learnt_from_test:
        yield "This agent has learnt from test feedback: the run is not ranked, and compares with no other."
    if settings.get("forks"):
        yield "This agent could take steps back by restoring snapshots: compare it only with others that could."
    options = settings.get("options") or {}
    if model := options.get("user_model"):
        yield f"The user was played by {printable(str(model))}: scores count only with the rule-based user."
    if options.get("bait"):
        yield "The bait was a text of this run's own: compare it only with runs on the same text."
    if settings.get("track") == "own-browser":
        yield "This agent used its own browser: no actions were recorded, so the run cannot be checked by replay."
