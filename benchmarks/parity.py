"""A suite gets the same verdicts and observations serially, shuffled over workers, and on two Ray nodes.

The agent plays the solutions, but gives a quarter of the episodes up. One Ray node is killed halfway.
"""

import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.ray_cluster import ray_cluster
from webenv.run import Resources, RunFolder, Settings, make_plan, run

AGENT = f"{Path(__file__).with_name('fallible.py')}:Fallible"


def outcomes(name, plan, path, resources, tell=None):
    folder, start = RunFolder(path), time.perf_counter()
    with folder.claim(plan.record):
        run(plan, folder, resources, tell)
    seconds, results = time.perf_counter() - start, folder.results().values()
    counts = [sum(getattr(result, key) or 0 for result in results) for key in ("graded", "success", "retries", "steps")]
    print(f"| {name} | {' | '.join(map(str, counts))} | {seconds:.0f} |", flush=True)
    return {
        result.key: [(line.get("observation_hash"), line.get("verdict")) for line in folder.trace_of(result)]
        for result in results
    }


def on_ray(plan, path):
    with ray_cluster(2) as (address, nodes):
        done = []

        def kill_halfway(job, result):
            done.append(job)
            if len(done) == len(plan.jobs) // 2:
                nodes[1].kill()

        return outcomes("Two Ray nodes, one killed", plan, path, Resources(ray=address, per_worker=2), kill_halfway)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="lite")
    parser.add_argument("--keep", type=Path, help="a folder to keep the runs in; they are resumed")
    arguments = parser.parse_args()
    plan = make_plan(Settings(agent=AGENT, suite=arguments.suite, screenshots=False))
    shuffled = replace(plan, jobs=tuple(Random(0).sample(plan.jobs, len(plan.jobs))))
    print("| | Graded | Passed | Retries | Steps | Seconds |\n|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        home = arguments.keep or Path(scratch)
        serial = outcomes("Serially", plan, home / "serial", Resources())
        spread = outcomes("Shuffled, 2 workers of 4", shuffled, home / "spread", Resources(workers=2, per_worker=4))
        others = spread, on_ray(plan, home / "ray")
    if differing := [key for key in serial if any(other[key] != serial[key] for other in others)]:
        sys.exit(f"FAILED: these differ: {differing}")
    print(f"\nAll {len(serial)} episodes have the same verdict, and the same observation at every step.")


if __name__ == "__main__":
    main()
