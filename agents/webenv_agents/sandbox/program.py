"""A program's text, and what can be known of it without running it."""

import ast
import importlib
import re
import symtable
import textwrap
from collections.abc import Iterator

from webenv_agents.errors import ProgramError
from webenv_agents.parsing import parse_module, parse_symbols

MODULES = ("math", "datetime", "re", "json", "collections", "itertools", "dateutil.relativedelta")
_OURS = ("_exported", "_getters", "_host", "_iterator", "_kept", "_results", "_until")
"""Names that the code around a program uses."""
_LONGEST = 100_000
_LONGEST_QUOTE = 200
_FENCED = re.compile(r"^[ \t]*```[\w ]*\n(.*?)(?:```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_CODE_START = re.compile(r"^(?:def \w+\(|import \w|from [\w.]+ import |PLAN\b)", re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*(?:def \w+\(|PLAN\b)", re.MULTILINE)


def program_in(reply: str, *, cut_off: bool = False) -> str:
    """The last fenced block that defines something, else the first block, else unfenced code. It may be empty.

    Raises `ProgramError` if the reply was cut off within its code, since half a program may run as a whole one.
    """
    if cut_off and (reply.count("```") % 2 or "```" not in reply):
        raise ProgramError("Your reply was cut off. Write a shorter program.")
    reply = reply.replace("\r\n", "\n")
    if blocks := _FENCED.findall(reply):
        return textwrap.dedent(next(filter(_DEFINITION.search, reversed(blocks)), blocks[0])).strip()
    start = _CODE_START.search(reply)
    return reply[start.start() :].strip() if start else ""


class Program:
    def __init__(self, source: str) -> None:
        """Raises `ProgramError` if it is not Python, or imports what it may not."""
        if len(source) > _LONGEST:
            raise ProgramError(f"The program has {len(source):,} characters; the limit is {_LONGEST:,}.")
        self.source = textwrap.dedent(re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")))
        try:
            self.tree, self._symbols = parse_module(self.source), parse_symbols(self.source)
        except SyntaxError as error:
            raise self.fault(error.lineno or 1, f"SyntaxError: {error.msg}") from None
        except (ValueError, RecursionError, MemoryError):
            raise ProgramError("SyntaxError: the program is nested too deeply, or is not text.") from None
        for line, module in self._imports():
            if module not in (*MODULES, "dateutil"):
                raise self.fault(line, f"ImportError: {module} is not available. There are only {', '.join(MODULES)}.")

    @property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}

    def function(self, name: str) -> ast.FunctionDef:
        if name not in self.functions:
            raise ProgramError(f"The program must define a function {name}().")
        return self.functions[name]

    def variables_of(self, function: str) -> list[str]:
        scope = [each for each in self._symbols.get_children() if each.get_name() == function][-1]
        return [symbol.get_name() for symbol in scope.get_symbols() if symbol.is_local()]

    def free_names(self) -> dict[str, int]:
        """The names that it uses and does not define, each with the first line that has it."""
        used, defined = set[str](), set(self._star_imports())
        for scope in _scopes(self._symbols):
            for symbol in scope.get_symbols():
                if scope is self._symbols or symbol.is_global():
                    is_bound = symbol.is_assigned() or symbol.is_imported()
                    (defined if is_bound else used).add(symbol.get_name())
        hints = {node for hint in self._annotations() for node in ast.walk(hint)}  # They are never evaluated.
        names = [node for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node not in hints]
        if private := next((node for node in names if node.id in _OURS), None):
            raise self.fault(private.lineno, f"The name {private.id} is reserved. Choose another.")
        last_first = sorted(names, key=lambda node: -node.lineno)
        return {node.id: node.lineno for node in last_first if node.id in used and node.id not in defined}

    def quote(self, line: int) -> str:
        text = "".join(self.source.split("\n")[line - 1 : line])
        return f"Line {line}: {text.strip()[:_LONGEST_QUOTE]}"

    def fault(self, line: int, message: str) -> ProgramError:
        return ProgramError(f"{self.quote(line)}\n{message}")

    def _imports(self) -> Iterator[tuple[int, str]]:
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Import):
                yield from ((node.lineno, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module == "dateutil":
                yield from ((node.lineno, f"dateutil.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.lineno, "." * node.level + (node.module or "")

    def _star_imports(self) -> Iterator[str]:
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" and node.module in MODULES:
                ours = "webenv_agents.sandbox.relativedelta" if node.module.startswith("dateutil") else node.module
                yield from dir(importlib.import_module(ours))

    def _annotations(self) -> Iterator[ast.AST]:
        hints = (getattr(node, field, None) for node in ast.walk(self.tree) for field in ("annotation", "returns"))
        return filter(None, hints)


def _scopes(scope: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield scope
    for child in scope.get_children():
        yield from _scopes(child)
