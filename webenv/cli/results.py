"""The commands that read finished runs: `webenv report`, `merge`, `compare`, `export` and `regrade`."""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from webenv.cli import flags
from webenv.errors import UsageError
from webenv.results.formatting import counted, percent, printable

if TYPE_CHECKING:
    from webenv.run import Result, RunFolder

_MOST_EPISODES_NAMED = 5


def report(
    folder: Annotated[Path, Argument(help="A run folder.")],
    screenshots: Annotated[bool, Option("--screenshots", help="Make missing screenshots by replay.")] = False,
    task: Annotated[list[str] | None, Option(help="Make screenshots only for this id or FILE.py:NAME.")] = None,
    seeds: Annotated[str | None, Option(help="Make screenshots only for these seeds, such as 0,3.")] = None,
    steps: Annotated[str | None, Option(help="Make screenshots of these steps, such as 900-950, or all.")] = None,
) -> None:
    """Write a run's summary and report again."""
    from webenv.cli.terminal import show_report
    from webenv.run import RunFolder

    choices = {"--task": task, "--seeds": seeds, "--steps": steps}
    if not screenshots and (given := [flag for flag, value in choices.items() if value]):
        raise UsageError(f"{given[0]} chooses the screenshots to make. Add --screenshots.")
    run = RunFolder(folder)
    problems = _make_screenshots(run, task or (), seeds, steps) if screenshots else 0
    show_report(run)
    if problems:
        print(f"Screenshots are still missing in {problems} of the episodes. No grade has changed.", file=sys.stderr)
        raise typer.Exit(1)


def _make_screenshots(folder: "RunFolder", tasks: Sequence[str], seeds: str | None, steps: str | None) -> int:
    """Make the missing screenshots, and return the number of episodes that could not be replayed to the end."""
    from webenv.results.report.screenshots import MOST_OF_A_SHIFT, make_screenshots
    from webenv.run.plan import describe, parse_seeds

    def show_progress(result: "Result", step: int, last: int) -> None:
        print(printable(f"{describe(result.key)}: replayed {step:,} of {last:,} steps."), flush=True)

    chosen = () if seeds is None else parse_seeds(seeds)
    replayed = problems = left_out = 0
    for replay in make_screenshots(
        folder, tasks, chosen, None if steps is None else _parse_steps(steps), show_progress
    ):
        replayed += 1
        left_out += replay.left_out
        problems += bool(replay.problem)
        line = f"{describe(replay.result.key)}: made {counted(replay.made, 'screenshot')}. {replay.problem}"
        print(printable(line).rstrip(), flush=True)
    if not replayed:
        print("No screenshot is missing." if steps is None else "No screenshot of these steps is missing.")
    if left_out:
        print(
            f"Left out: {counted(left_out, 'screenshot')}. A shift of over {MOST_OF_A_SHIFT} steps gets that many at"
            " most, of its failed errands. For others, add --steps 900-950 or --steps all."
        )
    return problems


def _parse_steps(text: str) -> range:
    if text == "all":
        return range(1, sys.maxsize)
    found = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([0-9]{1,9}))?", text)
    if not found or not (steps := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise UsageError(f"Cannot read the steps {text!r}. Write them as 900-950, 12 or all. The first step is 1.")
    return steps


def merge(
    shards: Annotated[list[Path], Argument(help="The folders of runs that were made with --shard.")],
    out: Annotated[Path, Option(help="The folder for the whole run.")],
    junit: flags.Junit = None,
    min_success: flags.MinSuccess = 0,
) -> None:
    """Join the shards of a run."""
    from webenv.cli.terminal import print_summary
    from webenv.run import RunFolder
    from webenv.run.folder import merge_shards

    merge_shards([RunFolder(shard) for shard in shards], RunFolder(out))
    raise typer.Exit(print_summary(RunFolder(out), junit, min_success))


def compare(
    a: Annotated[Path, Argument(help="The folder of the baseline run.")],
    b: Annotated[Path, Argument(help="The folder of the run to compare with the baseline.")],
    as_json: Annotated[bool, Option("--json", help="Print the comparison as JSON.")] = False,
) -> None:
    """Give the paired difference between two runs, and the tasks that flipped."""
    from webenv.results import comparison
    from webenv.run import RunFolder

    found = comparison.compare(RunFolder(a), RunFolder(b))
    if as_json:
        print(json.dumps(found, indent=2))
        return
    lines = [*_horizons(found), *_difference(found)]
    lines += [*_flips("Only B passed", found["gained"]), *_flips("Only A passed", found["lost"])]
    if left_out := comparison.describe_left_out(found["left_out"]):
        lines += ["", f"Left out: {left_out}."]
    lines += [f"Warning: {warning}" for warning in found["warnings"]]
    print(*map(printable, lines), sep="\n")


def _horizons(found: Mapping[str, Any]) -> Iterator[str]:
    from webenv.results.shift_wording import horizon_phrase

    if found["a"]["horizon"]:
        for name in ("a", "b"):
            shifts = found[name]["horizon"]
            right = percent(shifts["errand_rate"])
            yield f"Horizon of {name.upper()}: {horizon_phrase(shifts)}, with {right} of errands right."
        yield ""


def _difference(found: Mapping[str, Any]) -> Iterator[str]:
    yield f"Paired on {counted(found['pairs'], 'episode')} of {counted(found['templates'], 'template')}."
    for name in ("a", "b"):
        side = found[name]
        yield f"{name.upper()}: {percent(side['success_rate']):>6}  {side['agent']}, in {side['folder']}"
    low, high = found["interval"]
    yield f"B - A: {100 * found['difference']:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f})."
    if low <= 0 <= high:
        yield "The interval includes 0: these episodes do not show which is better."
    else:
        yield f"The interval excludes 0: {'B' if low > 0 else 'A'} is better on templates like these."


def _flips(heading: str, episodes: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """A line for each template, those with the most flips first."""
    tasks = defaultdict(list)
    for episode in episodes:
        trial = f" trial {episode['trial']}" if episode["trial"] else ""
        tasks[episode["task"]].append(f"seed {episode['seed']}{trial}")
    yield from ("", f"{heading}: {counted(len(episodes), 'episode')}")
    width = max(map(len, tasks), default=0)
    for task, places in sorted(tasks.items(), key=lambda item: -len(item[1])):
        more = f" and {len(places) - _MOST_EPISODES_NAMED} more" if places[_MOST_EPISODES_NAMED:] else ""
        yield f"  {task:{width}}  {', '.join(places[:_MOST_EPISODES_NAMED])}{more}"


def export(
    runs: Annotated[list[Path], Argument(help="Run folders. For the solutions, run the agent `reference` first.")],
    out: Annotated[Path, Option(help="The JSON Lines file to write.")],
    per_step: Annotated[bool, Option("--per-step", help="Write a conversation for each step.")] = False,
    force: Annotated[bool, Option("--force", help="Also take held-out templates and the test's seeds.")] = False,
) -> None:
    """Write the episodes that passed as conversations, for fine-tuning."""
    from webenv.results.export import NOT_TRAIN, conversations
    from webenv.run import RunFolder
    from webenv.run.storage import replacing

    folders = [RunFolder(path) for path in runs]
    for folder in folders:
        folder.settings()
        if folder.owns(out):
            raise UsageError(f"{out} is one of the run's own files. Choose another --out.")
    left_out = Counter[str]()
    count = 0
    with replacing(out) as file:
        for folder in folders:
            for conversation in conversations(folder, left_out, per_step=per_step, force=force):
                file.write(json.dumps(conversation) + "\n")
                count += 1
        remarks = "".join(f" Left out: {number} that {reason}." for reason, number in left_out.items())
        if left_out[NOT_TRAIN]:
            remarks += " --force takes those too, after which scores on the suites mean nothing."
        if not count:
            raise UsageError(f"There is no episode to export.{remarks}")
    print(f"Wrote {count} conversations to {out}.{remarks}")


def regrade(
    run: Annotated[Path, Argument(help="The folder of a run of a --tasks-file.")],
    out: Annotated[Path, Option(help="A new folder for the run with its new grades.")],
    judge: Annotated[str, Option(help="The judge's model. By default WEBENV_JUDGE_MODEL, or a built-in one.")] = "",
    tasks_file: Annotated[Path | None, Option(help="The file that was run. Only runs of 0.1.0 need it.")] = None,
) -> None:
    """Grade a run of a task file with another judge, without playing it again."""
    from webenv.cli.terminal import print_summary
    from webenv.compat.running import regrading
    from webenv.compat.scoring.judge import Judge
    from webenv.run import RunFolder

    new_judge = Judge(judge)
    asked = regrading.regrade(RunFolder(run), RunFolder(out), new_judge, tasks_file)
    print(f"The judge {new_judge.model} was asked about {counted(asked, 'episode')}.")
    raise typer.Exit(print_summary(RunFolder(out), None, 0))
