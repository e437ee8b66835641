"""Two runs, paired on the episodes that both have a grade for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from webenv.errors import UsageError
from webenv.results.formatting import counted
from webenv.results.intervals import clustered, difference_interval
from webenv.results.shifts import cluster_of, summarize_shifts
from webenv.results.summary import agent_name, privileges
from webenv.run.folder import RunFolder, differences
from webenv.run.result import Result
from webenv.run.storage import FORMAT
from webenv.task import EXTERNAL

Pair = tuple[Result, Result]
LEFT_OUT = {
    "only_in_a": "only in A",
    "only_in_b": "only in B",
    "other_version": "of another version of the task",
    "error_in_a": "with an error in A",
    "error_in_b": "with an error in B",
    "error_in_both": "with an error in both",
}
_CONDITIONS = ("options", "limits", "track", "observation_version")


def compare(a: RunFolder, b: RunFolder) -> dict[str, Any]:
    """Compare two runs. `difference` is B's success rate minus A's. Raises `UsageError` if they share no instance."""
    settings = a.settings(), b.settings()
    if (seeds := [each["world_seed"] for each in settings])[0] != seeds[1]:
        raise UsageError(
            f"{a.path} has world seed {seeds[0]} and {b.path} has {seeds[1]}. A task and seed give another instance "
            "in another world, so no episodes can be paired. Run both with one --world-seed."
        )
    first, second = a.results(), b.results()
    are_ours = any(result.split != EXTERNAL for result in (*first.values(), *second.values()))
    if are_ours and (editions := _other_versions(*settings)):
        raise UsageError(
            f"{a.path} ran {editions[0]} and {b.path} ran {editions[1]}. A task and seed give another instance, "
            "graded by other rules, so no episodes can be paired. Run both with one release."
        )
    reasons = {key: _why_unpaired(first.get(key), second.get(key)) for key in sorted({*first, *second})}
    pairs = [(first[key], second[key]) for key, reason in reasons.items() if not reason]
    left_out = Counter(filter(None, reasons.values()))
    if not pairs:
        why = f" Left out: {describe_left_out(left_out)}." if left_out else ""
        raise UsageError(f"{a.path} and {b.path} have no graded episode in common.{why}")
    clusters = clustered((cluster_of(one), _gain((one, other))) for one, other in pairs)
    changed = sorted({key[0] for key, reason in reasons.items() if reason == "other_version"})
    return {
        "format": FORMAT,
        "a": _side(a, settings[0], [pair[0] for pair in pairs]),
        "b": _side(b, settings[1], [pair[1] for pair in pairs]),
        "pairs": len(pairs),
        "templates": len({one.task for one, _ in pairs}),
        "difference": sum(map(_gain, pairs)) / len(pairs),
        "interval": difference_interval(clusters),
        "gained": [_place(pair[0]) for pair in pairs if _gain(pair) > 0],
        "lost": [_place(pair[0]) for pair in pairs if _gain(pair) < 0],
        "left_out": {reason: left_out[reason] for reason in LEFT_OUT},
        "warnings": [*_warnings(*settings, changed), *_privileges("A", a), *_privileges("B", b)],
    }


def describe_left_out(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counted(counts[key], 'episode')} {why}" for key, why in LEFT_OUT.items() if counts.get(key))


def _other_versions(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    """Each run's version of the tasks in words, if they are known to differ."""
    suites = [run["suite"] for run in (a, b) if run["suite"]]
    if len(suites) == 2 and suites[0]["name"] == suites[1]["name"] and suites[0]["version"] != suites[1]["version"]:
        return ["version {version} of {name}".format_map(suite) for suite in suites]
    if ("behaviour" in a) != ("behaviour" in b):  # Only the runs of version 1 lack it.
        return ["the tasks of " + ("a later version" if "behaviour" in run else "version 1") for run in (a, b)]
    return []


def _why_unpaired(a: Result | None, b: Result | None) -> str:
    if a is None or b is None:
        return "only_in_a" if a else "only_in_b"
    if a.version != b.version:
        return "other_version"
    if a.graded:
        return "" if b.graded else "error_in_b"
    return "error_in_a" if b.graded else "error_in_both"


def _gain(pair: Pair) -> int:
    return bool(pair[1].success) - bool(pair[0].success)


def _place(result: Result) -> dict[str, Any]:
    return {"task": result.task, "seed": result.seed, "trial": result.trial}


def _side(folder: RunFolder, settings: Mapping[str, Any], paired: Sequence[Result]) -> dict[str, Any]:
    passed = sum(bool(result.success) for result in paired)
    names = {"folder": str(folder.path), "agent": agent_name(settings)}
    return {**names, "passed": passed, "success_rate": passed / len(paired), "horizon": summarize_shifts(paired)}


def _warnings(a: Mapping[str, Any], b: Mapping[str, Any], changed: Sequence[str]) -> Iterator[str]:
    if changed:
        yield f"These tasks have another version in B, and are left out: {', '.join(changed)}."
    if a["suite"] and b["suite"] and a["suite"]["hash"] != b["suite"]["hash"]:
        first, second = ("{name} (version {version}, hash {hash})".format_map(run["suite"]) for run in (a, b))
        yield f"A ran {first} and B ran {second}. The tasks, pages or checks may differ, and not only the agents."
    elif a.get("tasks") == b.get("tasks") and a.get("behaviour") != b.get("behaviour"):
        yield "The code of the tasks, their sites or the engine differs from A to B, and not only the agents."
    if found := differences(*({name: run.get(name) for name in _CONDITIONS} for run in (a, b))):
        yield f"The conditions differ from A to B: {found}."


def _privileges(name: str, run: RunFolder) -> list[str]:
    marked = any(result.learnt_from_test for result in run.results().values())
    return [f"{name}: {privilege}" for privilege in privileges(run.settings(), learnt_from_test=marked)]
