"""From a run's folder to a submission. Prompts, replies, pages and the checks' answers stay behind."""

import inspect
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from webenv._support import plugins
from webenv.errors import UsageError
from webenv.results.submission.archive import write_submission
from webenv.results.submission.contents import PageDigests, Spending, Submission, short_line
from webenv.run import Result, RunFolder, played_steps
from webenv.run.plan import describe
from webenv.run.redaction import Redactor
from webenv.site import refuse_if_real

_KEPT_OF_A_LINE = ("kind", "snapshot", "action", "user_reply", "observation_hash", "success", "end", "browser")


def pack(folder: RunFolder, out: Path, *, name: str = "", url: str = "", docs: bool = False) -> Submission:
    """Make a submission of a run. `docs` declares that the agent had manuals which the run does not know of."""
    record = folder.settings()
    results = [result for _, result in sorted(folder.results().items())]
    if folder.owns(out):
        raise UsageError(f"{out} is one of the run's own files. Choose another --out.")
    try:
        _check_complete(record, results, folder.path)
        manifest = _manifest(record, results, name, url, docs)
    except (AttributeError, KeyError, TypeError) as error:
        raise UsageError(f"{folder.path / 'run.json'} is damaged ({error!r}).") from None
    return write_submission(manifest, (_episode(folder, result) for result in results), out)


def _check_complete(record: Mapping[str, Any], results: Sequence[Result], path: Path) -> None:
    refuse_if_real(record.get("applications", ()), "a run on it cannot be submitted")
    if record["track"] == "own-browser":
        raise UsageError("An agent with its own browser leaves no actions to replay, so its run cannot be submitted.")
    if not record["suite"] or not record["suite"]["whole"]:
        raise UsageError("Only a suite's own episodes can be submitted. Run with --suite lite, and without --seeds.")
    if record["episodes"] != record["episodes_of_all_shards"]:
        raise UsageError(f"{path} is one shard of a run. Join them all with `webenv merge`, and submit that.")
    resume = f"Repeat the run's command with --out {path}"
    if faults := [describe(result.key) for result in results if not result.graded]:
        others = f" and {len(faults) - 1} more" if faults[1:] else ""
        raise UsageError(f"The run is incomplete: {faults[0]}{others} ended in a fault. {resume}")
    if len(results) != record["episodes"]:
        raise UsageError(f"The run has {len(results)} of its {record['episodes']} episodes. {resume}")


def _manifest(record: Mapping[str, Any], results: Sequence[Result], name: str, url: str, docs: bool) -> dict[str, Any]:
    redactor = Redactor(record["agent_args"])
    arguments = {key: value for key, value in redactor.arguments.items() if not key.endswith("_url")}  # Private hosts.
    agent = Path(record["agent"]).name if record["track"] == "local" else record["agent"]

    def label(value: object) -> str:
        return short_line(redactor.clean(value if isinstance(value, str) else json.dumps(value)))

    return {
        "name": label(name.strip() or " with ".join(str(part) for part in (agent, arguments.get("model")) if part)),
        "url": redactor.clean(url.strip()),
        "agent": label(agent),
        "agent_args": {label(key): label(value) for key, value in arguments.items()},
        **{key: record[key] for key in ("webenv_version", "observation_version", "world_seed", "trials")},
        "suite": {key: record["suite"][key] for key in ("name", "version", "hash")},
        "given": {
            **{key: record[key] for key in ("track", "limits", "reference", "oracle")},
            "options": record["options"] | {"headless": True},
            "docs": docs or _had_docs(record),
            "forks": record["forks"] or any(result.restores for result in results),
            # Whatever a suite's seeds, it is the test of a run that is submitted on it.
            "learnt_from_test": bool(record.get("learn")) or any(result.learnt_from_test for result in results),
        },
    }


def _had_docs(record: Mapping[str, Any]) -> bool:
    """Whether the agent had manuals, by its argument `docs` or the default of that."""
    if "docs" in record["agent_args"]:
        return bool(record["agent_args"]["docs"])
    for point in plugins.installed("agents"):
        if record["track"] == "local" and point.name == record["agent"]:
            parameter = inspect.signature(point.load()).parameters.get("docs")
            return bool(parameter and parameter.default)
    return False


def _action_and_reply(step: Mapping[str, Any]) -> dict[str, Any]:
    return {key: step[key] for key in ("action", "user_reply") if key in step}


def _episode(folder: RunFolder, result: Result) -> dict[str, Any]:
    lines = [{key: line[key] for key in _KEPT_OF_A_LINE if key in line} for line in folder.lines_of(result)]

    def digests(number: int, line: Mapping[str, Any], next_event: str) -> dict[str, str]:
        return PageDigests.of(result.key, number, line["observation_hash"], next_event).model_dump()

    try:
        start, *_, end = lines
        played = list(enumerate(played_steps(lines), 1))
        if (end["kind"], end["success"], end["end"]) != ("end", result.success, result.end):
            raise ValueError("they end differently")
        return {
            **{key: getattr(result, key) for key in ("task", "seed", "trial", "success", "end")},
            "steps": [_action_and_reply(line) | digests(number, line, line["action"]) for number, line in played],
            "last": digests(len(played) + 1, end, result.end),
            "browser": start["browser"],
            "spending": {key: getattr(result, key) for key in Spending.model_fields},
        }
    except (KeyError, TypeError, ValueError):
        advice = "Delete its line from results.jsonl, and resume the run."
        raise UsageError(
            f"The trace of {describe(result.key)} is cut short or at odds with its result. {advice}"
        ) from None
