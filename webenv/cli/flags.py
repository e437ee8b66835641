"""Flags that several commands have."""

import math
from pathlib import Path
from typing import Annotated

from typer import Option

from webenv.errors import UsageError

DEFAULT_PORT = 8700
Port = Annotated[int, Option(min=0, max=65535, help="A port on loopback; 0 takes any free one.")]
WorldSeed = Annotated[int, Option(min=0, help="Seeds the sites' data.")]

Suite = Annotated[str | None, Option(help="A suite, such as smoke, or a suite's file.")]
Task = Annotated[list[str] | None, Option(help="A template's id, or my.py:template. Repeat it for more.")]
TasksFile = Annotated[Path | None, Option(help="A file or folder of WebArena tasks, or of its Visual or Verified.")]
Seeds = Annotated[str | None, Option(help="As 0-4 or 0,3,7-9. By default a suite's own, or 0.")]
Trials = Annotated[int, Option(min=1, help="Episodes for each task and seed.")]
MaxSteps = Annotated[int | None, Option(help="The step budget. By default each task's own.")]
Deadline = Annotated[float, Option(min=0, help="The seconds that an episode may take.")]
Prices = Annotated[Path | None, Option(help="A JSON file of dollars for a million tokens, by model.")]

Text = Annotated[str, Option(help="The page as tree, html or marks.")]
Pictures = Annotated[bool, Option("--pictures", help="Also give the agent each picture of the page.")]
Variation = Annotated[str | None, Option(help="Change the sites by seed: theme, banner, slow or outage.")]
Image = Annotated[str | None, Option(help="Also show the agent a screenshot, or one with marks.")]
ViewportOnly = Annotated[bool, Option("--viewport-only", help="Describe only what is in the viewport.")]
MaxChars = Annotated[int | None, Option(help="Cut the page's text; scrolling reaches the rest.")]
Viewport = Annotated[str, Option(help="Width and height in pixels.")]

Screenshots = Annotated[bool, Option(help="Record screenshots for the report.")]
ReferenceSteps = Annotated[bool, Option(help="Count the solution's steps for episodes that pass.")]
Junit = Annotated[Path | None, Option(help="Also write the results here, as JUnit XML.")]
MinSuccess = Annotated[float, Option(min=0, max=1, help="Exit with 1 if a smaller share of episodes passes.")]

AgentName = Annotated[str, Option(help="What the run calls the agent.")]
ModelName = Annotated[str | None, Option(help="What the run calls the agent's model.")]


def check_finite(amounts: dict[str, float | None]) -> None:
    """A range lets `nan` and `inf` through."""
    for flag, amount in amounts.items():
        if amount is not None and not math.isfinite(amount):
            raise UsageError(f"--{flag} must be a number, not {amount}.")
