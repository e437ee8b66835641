"""Faults in what a model wrote. Their messages are for that model."""


class ProgramError(Exception):
    """A program was refused, raised an exception, or went over a limit."""


class ToolError(Exception):
    """A tool cannot use its input. The message says what to write instead."""
