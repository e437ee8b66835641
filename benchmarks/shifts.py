"""A long shift: the time to draw it, a step's cost at its start and at its end, and the memory that it adds.

The same probe steps are taken at the start of the shift, and again where the reference solution is about to stop.
Memory is counted from an open browser that has shown each site, and before the shift is drawn.
"""

import argparse
import statistics
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from webenv import actions, registry
from webenv.env.gym_envs import TaskEnv
from webenv.observation import Observation
from webenv.run.bench import memory_in_megabytes
from webenv.site import find_site
from webenv.solution import Player
from webenv.task import Template
from webenv.task.instance import instantiate

DRAWS = 3
STEPS_PER_SAMPLE = 10
LAST_SAMPLES = 10


def cpu_seconds() -> float:
    """The processor time of this process and the browser's, with those of their children that have ended."""
    own = psutil.Process()
    total = 0.0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def draw_seconds(template: Template, seed: int) -> float:
    began = time.perf_counter()
    instantiate(template, seed).world.close()
    return time.perf_counter() - began


def probe(env: TaskEnv, probes: Sequence[str], rounds: int) -> tuple[float, float]:
    """The milliseconds of a step in the median round: the processor time over all processes, and the wall time."""
    cpu = []
    wall = []
    for _ in range(rounds):
        cpu_before = cpu_seconds()
        began = time.perf_counter()
        for action in probes:
            observation, *_ = env.step(action)
            assert not observation["error"], observation["error"]
        wall.append(time.perf_counter() - began)
        cpu.append(cpu_seconds() - cpu_before)
    return 1000 * statistics.median(cpu) / len(probes), 1000 * statistics.median(wall) / len(probes)


def play_until_stop(env: TaskEnv, observation: Observation) -> tuple[int, list[tuple[float, float]]]:
    """Return the solution's steps, and samples of the memory along them."""
    assert env.instance.task.solution
    player = Player(env.instance.task.solution)
    samples = []
    while not isinstance(actions.parse(action := player.act(observation)), actions.Stop):
        observation, *_ = env.step(action)
        if len(player.actions) % STEPS_PER_SAMPLE == 0:
            samples.append(memory_in_megabytes())
    return len(player.actions), samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="shift.80")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=9, help="how often the probe steps are taken")
    arguments = parser.parse_args()
    template = registry.template(arguments.task)
    homes = [find_site(site).url for site in template.sites]
    probes = [step for url in homes for step in (f"goto [{url}]", "reload", "scroll [down]")]
    with TaskEnv("shift.1", max_steps=10**6) as env:
        env.reset(seed=0)
        probe(env, probes, 2)
        before = memory_in_megabytes()
        draws = [draw_seconds(template, arguments.seed + number) for number in range(DRAWS)]
        # In an episode of their own, since so many idle steps bring on mail that the solution does not yet expect.
        env.reset(seed=arguments.seed, options={"task": template})
        first = probe(env, probes, arguments.rounds)
        steps, samples = play_until_stop(env, env.reset(seed=arguments.seed, options={"task": template})[0])
        last = probe(env, probes, arguments.rounds)
        verdict = env.step("stop []")[-1]["verdict"]
    print(f"Drawing {template.id}: {', '.join(f'{seconds:.2f}' for seconds in draws)} s on {DRAWS} seeds.")
    print(f"The reference took {steps:,} steps, and {'passed' if verdict['success'] else 'FAILED'}.\n")
    print("| A probe step, ms | At the start | At the end | Ratio |\n|---|--:|--:|--:|")
    for name, start, end in zip(("CPU", "Wall"), first, last, strict=True):
        print(f"| {name} | {start:.1f} | {end:.1f} | {end / start:.2f} |")
    print("\n| Memory added, MB | Python | Chromium and its driver | Total |\n|---|--:|--:|--:|")
    # Garbage collection makes a saw of the curve, so a figure is the mean of several.
    half = len(samples) // 2
    rows = {
        "In the first steps": samples[:LAST_SAMPLES],
        "Halfway": samples[half : half + LAST_SAMPLES],
        "At the end": samples[-LAST_SAMPLES:],
        "At the peak": [max(samples, key=sum)],
    }
    for name, chosen in rows.items():
        own, browser = (statistics.mean(each[part] for each in chosen) - before[part] for part in (0, 1))
        print(f"| {name} | {own:.0f} | {browser:.0f} | {own + browser:.0f} |")


if __name__ == "__main__":
    main()
