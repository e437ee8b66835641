"""Python's parser, for text that a model wrote. Nothing here runs it."""

import ast
import symtable
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()


def parse_module(source: str) -> ast.Module:
    with _alone():
        return ast.parse(source)


def parse_expression(source: str) -> ast.expr:
    with _alone():
        return ast.parse(source, mode="eval").body


def parse_symbols(source: str) -> symtable.SymbolTable:
    with _alone():
        return symtable.symtable(source, "program", "exec")


@contextmanager
def _alone() -> Iterator[None]:
    """One thread at a time: the filters of warnings are the process's, and before 3.11.8 so is the parser's depth."""
    with _lock, warnings.catch_warnings(action="ignore"):  # Such as for "\d" in a string.
        yield
