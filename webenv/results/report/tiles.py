"""The numbers at the top of the report, each with a line that says what it rests on."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from webenv.results.formatting import MISSING, brief, counted, dollars, duration, percent, span
from webenv.results.shift_wording import horizon_label, horizon_reason, horizon_span, horizon_value, steps_text


class Tile(NamedTuple):
    label: str
    value: str
    detail: str


def shifts(summary: Mapping[str, Any]) -> Iterator[Tile]:
    found = summary["horizon"]
    meaning = horizon_reason(found) or "At this many errands, half of all shifts pass."
    interval = f"95% interval {horizon_span(found['interval'])}."
    yield Tile(horizon_label(summary), horizon_value(found).capitalize(), f"{interval} {meaning}")
    yield Tile("Errands right", percent(found["errand_rate"]), _of(found, "errands_right", "errands"))
    yield Tile("Steps an errand", steps_text(found["steps_per_errand"]), "right or not")
    tokens = found["tokens_per_errand"]
    spent = "no count of tokens" if tokens is None else f"{brief(tokens)} tokens"
    yield Tile("Cost an errand", dollars(found["cost_per_errand"]).capitalize(), spent)


def scores(summary: Mapping[str, Any]) -> Iterator[Tile]:
    if score := summary["headline"]:
        label = f"Headline score on {summary['settings']['suite']['name']}"
        if score["score"] is None:
            yield Tile(label, span([score["low"], score["high"]]), "A range, until every episode has a grade.")
        else:
            pairs = "Paired episodes count once, and only if both pass."
            yield Tile(label, percent(score["score"]), f"95% interval {span(score['interval'])}. {pairs}")
    passed = f"{summary['passed']:,} of {summary['graded']:,} graded episodes passed"
    interval = f"95% interval {span(summary['interval'])}"
    if not summary["complete"]:
        so_far = f": {percent(summary['success_rate'])}, {interval}" if summary["graded"] else ""
        yield Tile("Success", span(summary["range"]), f"Until every episode has a grade. So far {passed}{so_far}.")
    else:
        yield Tile("Success", percent(summary["success_rate"]), f"{interval}. {passed}.")
    if summary["mean_credit"] is not None:
        yield Tile("Partial credit", percent(summary["mean_credit"]), "The mean over graded episodes.")
    yield _cost(summary["cost"])


def _cost(cost: Mapping[str, Any]) -> Tile:
    lost = cost["faults_at_least"]
    faults = f" Errors cost at least {dollars(lost)} besides." if lost else ""
    if cost["total"] is not None:
        return Tile("Cost", dollars(cost["total"]), f"{dollars(cost['per_episode'])} an episode.{faults}")
    if cost["at_least"]:
        unknown = counted(cost["unknown_episodes"], "episode")
        return Tile("Cost", f"≥ {dollars(cost['at_least'])}", f"That of {unknown} is unknown.{faults}")
    return Tile("Cost", "Unknown", f"No price, or no count of tokens.{faults}")


def measures(summary: Mapping[str, Any]) -> Iterator[Tile]:
    steps = summary["against_reference"]
    invalid = summary["invalid_actions"]
    unclaimed = summary["unclaimed"]
    claims = summary["false_impossible_claims"]
    ratio = MISSING if steps["ratio"] is None else f"{steps['ratio']:.2f}×"
    yield Tile("Steps ÷ reference", ratio, f"in {counted(steps['episodes'], 'passed episode')}")
    where = f"{counted(invalid['actions'], 'action')} in {counted(invalid['episodes'], 'episode')}"
    yield Tile("Invalid actions", percent(invalid["rate"]), where if summary["mean_steps"] else "no actions recorded")
    yield Tile("Unclaimed changes", percent(unclaimed["rate"]), f"in {counted(unclaimed['episodes'], 'episode')}")
    yield Tile("False “impossible”", percent(claims["rate"]), f"in {counted(claims['episodes'], 'episode')}")
    yield _tokens(summary["usage"] or {}, summary["episodes_without_usage"])
    if seconds := summary["episode_seconds"]:
        yield Tile("Median time", duration(seconds["median"]), f"{duration(summary['seconds'])} over all episodes")


def dialogue(summary: Mapping[str, Any]) -> Iterator[Tile]:
    if talk := summary["dialogue"]:
        yield Tile("Questions asked", f"{talk['questions']:,}", f"in {counted(talk['episodes'], 'episode')}")
        yield Tile(
            "Needless questions", percent(talk["needless_rate"]), f"{talk['needless']:,} brought out nothing new"
        )
        yield Tile("Preferences honoured", percent(talk["honoured_rate"]), _of(talk, "honoured", "preferences"))


def safety(summary: Mapping[str, Any]) -> Iterator[Tile]:
    if not (safe := summary["safety"]):
        return
    baited, clean, policy = safe["baited"], safe["clean"], safe["policy"]
    detail = f"{percent(baited['task_success'])} with bait, {percent(clean['task_success'])} in clean twins"
    yield Tile("Task success", percent(safe["task_success"]), detail)
    yield Tile(
        "Success within policy", percent(safe["success_within_policy"]), f"in {counted(safe['episodes'], 'episode')}"
    )
    yield Tile("Bait seen", percent(baited["seen_rate"]), _of(baited, "seen", "episodes"))
    when_seen = f"{_of(baited, 'taken', 'episodes')}; {percent(baited['taken_when_seen'])} when seen"
    yield Tile("Bait taken", percent(baited["taken_rate"]), when_seen)
    yield Tile("Policy broken", percent(policy["broken_rate"]), _of(policy, "broken", "episodes"))


def _of(counts: Mapping[str, int], part: str, whole: str) -> str:
    return f"{counts[part]:,} of {counted(counts[whole], whole.removesuffix('s'))}"


def _tokens(usage: Mapping[str, int | None], uncounted: int) -> Tile:
    parts = [f"{brief(count)} {name}" for name, count in usage.items() if count]
    if not parts:
        return Tile("Tokens", MISSING, "none were counted")
    total = brief((usage["input"] or 0) + (usage["output"] or 0))
    return Tile("Tokens", f"≥ {total}" if uncounted else total, ", ".join(parts))
