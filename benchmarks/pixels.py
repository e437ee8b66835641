"""Plays a suite's solutions with the pointer and the keys alone, and sets their steps beside the budgets.

python benchmarks/pixels.py [--suite lite] [--task ID]
"""

import argparse
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from webenv.env.gym_envs import TaskEnv
from webenv.run import Settings, make_plan
from webenv.solution import SolutionError

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.pixel_player import OPTIONS, PixelPlayer


@cache
def env() -> TaskEnv:
    return TaskEnv(**OPTIONS)


def play(task: str, seed: int) -> tuple[bool, int, int]:
    player = PixelPlayer(env(), seed, task)
    try:
        problem = "" if player.play()["success"] else f"failed ({player.info['end']})"
    except SolutionError as error:
        problem = str(error)
    if problem:
        print(f"{task} seed {seed}: {problem[:300]}", flush=True)
    return not problem, len(player.taken), player.budget


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", default="lite")
    parser.add_argument("--task", action="append", help="Play only this template's episodes.")
    args = parser.parse_args()
    jobs = make_plan(Settings(agent="reference", suite=args.suite)).jobs
    jobs = [job for job in jobs if not args.task or job.task in args.task]
    with ProcessPoolExecutor(2) as pool:
        results = list(pool.map(play, [job.task for job in jobs], [job.seed for job in jobs]))
    shares = [steps / budget for _, steps, budget in results]
    print(f"{sum(passed for passed, _, _ in results)} of {len(results)} pass in pixels only.")
    print(f"Mean steps: {statistics.mean(steps for _, steps, _ in results):.1f}.", end=" ")
    print(f"Share of the budget: median {statistics.median(shares):.0%}, most {max(shares):.0%}.")


if __name__ == "__main__":
    main()
