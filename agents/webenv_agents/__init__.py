"""Agents and reasoning methods, and the parts that they share. Importing this package loads none of them."""

from typing import Any

from webenv_agents.errors import ProgramError

__all__ = ["ProgramError", "run_program", "run_tool"]


def run_program(source: str) -> Any:
    """The value of the program's `solution()`, computed in the sandbox. Raises `ProgramError`."""
    from webenv_agents import sandbox

    return sandbox.run_program(source)


def run_tool(name: str, text: str) -> str:
    """What a tool of `multitool` makes of the text: its result, or `Error:` and what to write instead."""
    from webenv_agents.tools import DOC_SEARCH, TOOLS, Toolbox, doc_search

    return Toolbox({**TOOLS, DOC_SEARCH: doc_search()}).run(name, text)
