"""`webenv solve`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from webenv.errors import UsageError


def solve(
    method: Annotated[str, Option(help="cot, pal, auto, multitool, docs, or your own as my.py:Method.")],
    question: Annotated[str | None, Argument(help="One question, in quotes.", metavar="[QUESTION]")] = None,
    data: Annotated[Path | None, Option(help="A file of questions and their targets, as JSON Lines or JSON.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Take only the file's first questions.")] = None,
    out: Annotated[Path | None, Option(help="A new file for answers, prompts and replies, as JSON Lines.")] = None,
    model: Annotated[str | None, Option(help="The model's name at the endpoint.")] = None,
    base_url: Annotated[str | None, Option(help="An OpenAI-compatible endpoint. Or set OPENAI_BASE_URL.")] = None,
    temperature: Annotated[float | None, Option(min=0, help="By default the endpoint's own.")] = None,
    max_tokens: Annotated[int | None, Option(min=1, help="The most tokens in one reply.")] = None,
    docs: Annotated[str | None, Option(help="A folder of Markdown, HTML and text to retrieve from.")] = None,
    method_arg: Annotated[list[str] | None, Option(help="name=value for the method's class. Repeatable.")] = None,
) -> None:
    """Answer a question, or score a file of them, with a reasoning method and no browser."""
    from webenv.cli.solving import Solver
    from webenv.run.agents import method_class, read_arguments
    from webenv.solve.problems import read_problems

    if (question is None) == (data is None):
        raise UsageError("Give either one question, in quotes, or a file of them with --data.")
    if question is not None and not question.strip():
        raise UsageError("The question is empty.")
    problems = read_problems(data)[:limit] if data else []
    flags = {"model": model, "base_url": base_url, "temperature": temperature, "max_tokens": max_tokens, "docs": docs}
    arguments = read_arguments(method, method_arg or (), flags, "method")
    solver = Solver(method_class(method)(**arguments), arguments, out)
    raise typer.Exit(solver.answer(question) if question else solver.score(problems))
