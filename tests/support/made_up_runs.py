"""Run folders that no agent made, for tests of what reads them."""

import json
from dataclasses import asdict

from webenv.run import Job, Result

SETTINGS = {"agent": "made-up", "reference": False, "suite": None, "trials": 1, "world_seed": 0, "track": "local"}


def result(task="shop.a", seed=0, trial=0, success=True, **values):
    """With `success=None`, a fault."""
    usual = {"end": "model_error" if success is None else "stopped", "steps": 2, "split": "train", "kind": "answer"}
    trace = Job(task, task, seed, trial).trace
    return Result(task=task, seed=seed, trial=trial, success=success, **({**usual, "trace": trace} | values))


def from_marks(**templates):
    """`a="PF-"` gives shop.a a pass on seed 0, a failure on seed 1 and a fault on seed 2. A space is a seed not run."""
    return [
        result(f"shop.{name}", seed, success={"P": True, "F": False, "-": None}[mark])
        for name, marks in templates.items()
        for seed, mark in enumerate(marks)
        if mark != " "
    ]


def shift(size, seed=0, trial=0, wrong=(), kinds=("routine.stock", "admin.cancel_order"), **values):
    """A shift in which the errands with the numbers `wrong` failed."""
    errands = [{"id": f"{n:03}-{kinds[n % len(kinds)]}", "success": n not in wrong} for n in range(1, size + 1)]
    return result(
        f"shift.{size}", seed, trial, **({"success": not wrong, "errands": errands, "steps": 10 * size} | values)
    )


def shifts_passing(*passes, seeds=5, **values):
    """Shifts of 5, 10, 20 and more errands, of which so many passed. The others failed their first errand."""
    return [
        shift(5 * 2**doublings, seed, wrong=() if seed < count else (1,), **values)
        for doublings, count in enumerate(passes)
        for seed in range(seeds)
    ]


def settings_of(results, **settings):
    return {**SETTINGS, "episodes": len(results), **settings}


def write_run(path, results, **settings):
    path.mkdir(parents=True, exist_ok=True)
    (path / "run.json").write_text(json.dumps(settings_of(results, **settings)))
    write_lines(path / "results.jsonl", map(asdict, results))
    return path


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
