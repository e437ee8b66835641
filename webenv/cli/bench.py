"""`webenv bench`"""

from typing import Annotated

import typer


def bench(
    suite: Annotated[str, typer.Option(help="The suite whose reference solutions are timed.")] = "smoke",
    rounds: Annotated[int, typer.Option(min=1, help="How often it is played, after once to warm up.")] = 3,
) -> None:
    """Measure making a world, serving pages, reset, step and memory on this machine."""
    from webenv import bench as measure
    from webenv import loop, registry
    from webenv.cli.terminal import print_table
    from webenv.envs import TaskEnv
    from webenv.errors import UsageError
    from webenv.instance import instantiate
    from webenv.suites import load_suite

    episodes = [(registry.template(entry.task), entry.seed) for entry in load_suite(suite).episodes]
    if not episodes:
        raise UsageError(f"The suite {suite} is endless. Choose one with a list of episodes.")
    by_site = {template.sites[0]: (template, seed) for template, seed in episodes}
    samples = {"make a world": measure.world_times([registry.site(name) for name in sorted(by_site, reverse=True)])}
    with TaskEnv(suite=suite) as env:
        measure.episode_times(env, episodes)
        samples["reset"], samples["step"] = measure.episode_times(env, episodes * rounds)
        own, browser = measure.memory_in_megabytes()
    for name, (template, seed) in sorted(by_site.items()):
        for _ in ("warming up", "measured"):
            instance = instantiate(template, seed)
            with instance.world:
                samples[f"serve a page: {name}"] = list(loop.run(measure.page_times(instance)).values())
    rows = [
        (what, *(f"{figure:.1f}" for figure in measure.median_and_p95(times)), str(len(times)))
        for what, times in samples.items()
    ]
    print_table(("Milliseconds to", "Median", "p95", "Samples"), rows)
    print(f"Memory: {own:.0f} MB in this process, and {browser:.0f} MB in Chromium and its driver.")
