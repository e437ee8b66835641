"""Runs Python that a model wrote, in pydantic-monty: another process, with no files, network or environment."""

from typing import Any

from webenv_agents.sandbox.interpreter import Call, Interpreter
from webenv_agents.sandbox.program import Program, program_in

__all__ = ["Call", "Interpreter", "Program", "program_in", "run_program"]


def run_program(source: str) -> Any:
    """The value of the program's `solution()`. Raises `ProgramError`."""
    program, interpreter = Program(source), Interpreter()
    program.function("solution")
    interpreter.check(program)
    return interpreter.compute(program, "_exported(solution())")
