"""Steps a second on the whole machine, with many episodes open at once, beside BrowserGym in 1 to 12 processes.

Every episode pages forth and back through the shop's catalogue. Ours are slots of `gym.make_vec`, each served from its
own world. BrowserGym gets the same pages ready-made from a server.
"""

import argparse
import multiprocessing
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import gymnasium
import psutil
from remote import Remote
from shop_server import shop_server
from speed import CATALOGUE

from webenv.task import Task, template

LINKS = ("Next", "Previous")


@template(family="shop-browse", kind="navigate")
def leaf_through(world, rng):
    return Task(goal="Look round.", checks=[], start=[f"http://shop.test{CATALOGUE}"], max_steps=10**6)


def step_slots(slots, seconds, barrier, rates):
    with closing(gymnasium.make_vec("webenv/Task-v0", slots, task=leaf_through)) as envs:
        obs, _ = envs.reset(seed=0)

        def turn_pages():
            nonlocal obs
            for link in LINKS:
                ids = [re.search(rf"\[(\d+)\] link '{link}'", text)[1] for text in obs["text"]]
                obs, _, _, truncated, _ = envs.step([f"click [{id}]" for id in ids])
                assert not truncated.any() and not any(obs["error"]), obs["error"]
            return len(LINKS) * slots

        turn_pages()
        barrier.wait()
        rates.put(rate_of(turn_pages, seconds))
        barrier.wait()


def rate_of(work, seconds):
    start, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += work()
    return steps / elapsed


def ours(episodes, processes, seconds):
    context = multiprocessing.get_context("spawn")
    barrier, rates = context.Barrier(processes + 1, timeout=600), context.Queue()
    arguments = (episodes // processes, seconds, barrier, rates)
    workers = [context.Process(target=step_slots, args=arguments) for _ in range(processes)]
    for worker in workers:
        worker.start()
    barrier.wait()
    rate = sum(rates.get(timeout=600) for _ in workers)
    memory = megabytes([worker.pid for worker in workers])
    barrier.wait()
    for worker in workers:
        worker.join()
    return rate, memory


def browsergym(processes, seconds, url):
    with ExitStack() as stack, ThreadPoolExecutor(processes) as threads:
        remotes = [stack.enter_context(closing(Remote("BrowserGym"))) for _ in range(processes)]
        list(threads.map(lambda remote: remote("open", url), remotes))

        def rate(remote):
            """Of the time within `step` alone, which leaves out flattening the tree to find the link."""
            times, end = [], time.perf_counter() + seconds
            while time.perf_counter() < end:
                times += [remote("click", link).milliseconds for link in LINKS]
            return 1000 * len(times) / sum(times)

        return sum(threads.map(rate, remotes)), megabytes([remote.process.pid for remote in remotes])


def megabytes(pids):
    """The proportional set size of the processes and their descendants: what they share counts once."""
    total = 0
    for root in map(psutil.Process, pids):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 2**20


def main():
    cores = os.cpu_count()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--episodes", type=int, nargs="*", default=[1, 8, 32])
    parser.add_argument("--peers", type=int, nargs="*", default=[cores * n for n in (1, 2, 3, 4)], help="processes")
    arguments = parser.parse_args()
    print("| | Episodes at once | Processes | Steps a second | Memory, MB |\n|---|--:|--:|--:|--:|")

    def row(name, episodes, processes, figures):
        print(f"| {name} | {episodes} | {processes} | {figures[0]:.1f} | {figures[1]:,.0f} |", flush=True)
        return figures

    shapes = [(episodes, n) for episodes in arguments.episodes for n in sorted({1, cores}) if episodes % n == 0]
    found = {shape: row("webenv", *shape, ours(*shape, arguments.seconds)) for shape in shapes}
    with shop_server() as address:
        peer = [row("BrowserGym", n, n, browsergym(n, arguments.seconds, address + CATALOGUE)) for n in arguments.peers]
    best = max(rate for rate, _ in found.values())
    print(f"\nAt best {best / cores:.1f} steps a second for each of {cores} cores.")
    if peer:
        print(f"That is {best / max(rate for rate, _ in peer):.1f} times BrowserGym's best.")
    if (few := min(arguments.episodes)) < (many := max(arguments.episodes)):
        print(f"Each further episode takes {(found[many, 1][1] - found[few, 1][1]) / (many - few):.0f} MB.")


if __name__ == "__main__":
    main()
