"""A run that is killed with SIGKILL at random moments, and resumed each time, loses and repeats nothing."""

import argparse
import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from webenv.run import RunFolder

MARK = "WEBENV_KILLS"
PATIENCE_SECONDS = 30


def marked(mark):
    """Every process that a run has started, whoever its parent is by now."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(MARK) == mark and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def survivors(mark, known):
    """Chromium overwrites its environment, so its processes must be `known` from before."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (alive := [*marked(mark), *filter(is_alive, known)]) and time.monotonic() < deadline:
        psutil.wait_procs(alive, timeout=0.1)
    return alive


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--episodes", type=int, default=120)
    arguments = parser.parse_args()
    rng, mark = Random(0), uuid.uuid4().hex
    with TemporaryDirectory() as scratch:
        folder, finished = RunFolder(Path(scratch)), {}
        options = ["--task", "shop.open_latest_order", "--seeds", f"1-{arguments.episodes}", "--out", scratch]
        command = [sys.executable, "-m", "webenv", "run", "--agent", "reference", *options]
        for kill in range(arguments.kills):
            workers = rng.choice([[], ["--workers", "2", "--per-worker", "2"]])
            with subprocess.Popen(command + workers, env=os.environ | {MARK: mark}, stdout=subprocess.PIPE) as run:
                if rng.random() < 0.75:  # The others die as they start: claiming the folder, or launching Chromium.
                    next(line for line in run.stdout if line.startswith(b"["))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(rng.uniform(0, 2))
                    sys.exit("The run ended before it was killed. Give it more --episodes.")
                known = psutil.Process(run.pid).children(recursive=True)
                run.kill()
            results = folder.results()
            assert finished.items() <= results.items(), "A finished episode was lost or run again."
            assert not (left := survivors(mark, known)), left
            finished = {key: result for key, result in results.items() if result.graded}
            print(f"Kill {kill + 1}: {len(known)} processes ended with it, and {len(finished)} episodes are done.")
        subprocess.run(command, env=os.environ | {MARK: mark}, stdout=subprocess.DEVNULL, check=True)
        lines = [json.loads(line) for line in (folder.path / "results.jsonl").read_text().splitlines()]
        assert [line["seed"] for line in lines] == list(range(1, arguments.episodes + 1))
        assert finished.items() <= folder.results().items() and not survivors(mark, [])
        for result in folder.results().values():
            kinds = [line["kind"] for line in folder.trace_of(result)]
            assert result.success and kinds == ["start", *["step"] * result.steps, "end"], result
    print(f"Each of the {len(lines)} episodes is there once, with a whole trace, and no process is left.")


if __name__ == "__main__":
    main()
