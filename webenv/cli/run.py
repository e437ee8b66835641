"""`webenv run`"""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from webenv.cli.serve import WorldSeed
from webenv.options import Options


def run(
    agent: Annotated[str, Option(help="reference, react, docs, or your own as my.py:Agent.")],
    suite: Annotated[str | None, Option(help="A suite, such as smoke, or a suite's file.")] = None,
    task: Annotated[list[str] | None, Option(help="A template's id, or my.py:template. Repeat it for more.")] = None,
    seeds: Annotated[str | None, Option(help="As 0-4 or 0,3,7-9. By default a suite's own, or 0.")] = None,
    trials: Annotated[int, Option(min=1, help="Episodes for each task and seed.")] = 1,
    workers: Annotated[int, Option(min=1, help="Processes, each with its own browser.")] = 1,
    out: Annotated[Path | None, Option(help="The run folder; resumed if it exists. By default new, in runs/.")] = None,
    model: Annotated[str | None, Option(help="The model's name at the endpoint.")] = None,
    base_url: Annotated[str | None, Option(help="An OpenAI-compatible endpoint. Or set OPENAI_BASE_URL.")] = None,
    temperature: Annotated[float | None, Option(min=0, help="By default the endpoint's own.")] = None,
    max_tokens: Annotated[int | None, Option(min=1, help="The most tokens in one reply.")] = None,
    docs: Annotated[str | None, Option(help="A folder of Markdown, HTML and text, or `manuals`: the sites'.")] = None,
    agent_arg: Annotated[list[str] | None, Option(help="name=value for the agent's class. Repeatable.")] = None,
    world_seed: WorldSeed = 0,
    max_steps: Annotated[int | None, Option(help="The step budget. By default each task's own.")] = None,
    text: Annotated[str, Option(help="The page as tree, html or marks.")] = "tree",
    image: Annotated[str | None, Option(help="Also show the agent a screenshot, or one with marks.")] = None,
    viewport_only: Annotated[bool, Option("--viewport-only", help="Describe only what is in the viewport.")] = False,
    max_chars: Annotated[int | None, Option(help="Cut the page's text; scrolling reaches the rest.")] = None,
    viewport: Annotated[str, Option(help="Width and height in pixels.")] = "1280x720",
    headless: Annotated[bool, Option("--headless/--headed", help="Hide or show the browser.")] = True,
    screenshots: Annotated[bool, Option(help="Record screenshots for the report.")] = True,
    min_success: Annotated[float, Option(min=0, max=1, help="Exit with 1 if a smaller share of episodes passes.")] = 0,
) -> None:
    """Run an agent on tasks and grade it, or resume such a run."""
    from webenv.cli.running import carry_out
    from webenv.run import Settings, make_plan, parse_seeds
    from webenv.run.agents import read_arguments

    model_flags = {"model": model, "base_url": base_url, "temperature": temperature, "max_tokens": max_tokens}
    seeing = {"text": text, "image": image, "viewport_only": viewport_only, "max_chars": max_chars}
    settings = Settings(
        agent=agent,
        agent_args=read_arguments(agent, agent_arg or (), model_flags | {"docs": docs}),
        suite=suite,
        tasks=tuple(task or ()),
        seeds=None if seeds is None else parse_seeds(seeds),
        trials=trials,
        world_seed=world_seed,
        options=Options.read(seeing | {"max_steps": max_steps, "viewport": viewport, "headless": headless}),
        screenshots=screenshots,
    )
    name = re.split(r"\W", agent)[-1].lower()
    folder = out or Path(f"runs/{name}-{datetime.now():%Y%m%d-%H%M%S}")
    raise typer.Exit(carry_out(make_plan(settings), folder, workers, min_success))
