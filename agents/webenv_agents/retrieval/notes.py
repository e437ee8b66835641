"""How what was retrieved is shown to a model, and in a trace."""

from collections.abc import Sequence
from pathlib import Path

from webenv_agents.prompting import render
from webenv_agents.retrieval.passages import Passage


def as_notes(passages: Sequence[Passage], folder: Path | None = None, *, are_examples: bool = False) -> str:
    """For a prompt. `folder` is the user's folder of prompts."""
    notes = render("docs_examples.md" if are_examples else "docs_passages.md", folder, passages=passages)
    return notes if passages else ""


def cited(passages: Sequence[Passage]) -> list[str]:
    return [f"{passage.page}: {passage.title}" for passage in passages]
