"""Rewrites the few idioms of Python that Monty refuses or gets wrong."""

import ast
import builtins
import copy
import warnings
from dataclasses import dataclass

from webenv_agents.errors import ProgramError

PRELUDE = "_iterator = iter"
"""What rewritten programs call, under a name that they will not shadow."""
_TYPES = ("str", "list", "dict", "set", "int", "float")


@dataclass(frozen=True)
class Rewritten:
    code: str
    origins: dict[int, int]
    """For each line of the code that starts a statement, the line on which the model wrote it."""


def rewrite(tree: ast.Module) -> Rewritten:
    try:
        mended = _Mender().visit(copy.deepcopy(tree))
        mended.body[:0] = _rebound_builtins(mended)
        code = ast.unparse(ast.fix_missing_locations(mended))
        with warnings.catch_warnings(action="ignore"):
            pairs = zip(_statements(ast.parse(code)), _statements(mended), strict=True)
    except (RecursionError, SyntaxError, ValueError):
        raise ProgramError("An expression is too long or too deeply nested. Split it into several lines.") from None
    return Rewritten(code, {written.lineno: original.lineno for written, original in pairs})


class _Mender(ast.NodeTransformer):
    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        """Monty makes a list of it, which `next` refuses."""
        self.generic_visit(node)
        return ast.Call(ast.Name("_iterator"), [node], [])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """In Monty a method can only be called, so `key=totals.get` and `map(str.strip, ...)` need a lambda."""
        self.generic_visit(node)
        for keyword in node.keywords:
            if keyword.arg == "key":
                keyword.value = _callable(keyword.value)
        if isinstance(node.func, ast.Name) and node.func.id in ("map", "filter") and node.args:
            node.args[0] = _callable(node.args[0])
        return node

    def visit_Delete(self, node: ast.Delete) -> ast.AST | list[ast.stmt]:
        """Monty has no `del`, but `del table[key]` is a `pop`."""
        self.generic_visit(node)
        items = [item for item in node.targets if isinstance(item, ast.Subscript)]
        if len(items) < len(node.targets) or any(isinstance(item.slice, ast.Slice) for item in items):
            return node
        pops = (ast.Call(ast.Attribute(item.value, "pop"), [item.slice], []) for item in items)
        return [ast.copy_location(ast.Expr(pop), node) for pop in pops]


def _callable(node: ast.expr) -> ast.expr:
    if not isinstance(node, ast.Attribute):
        return node
    owner = ast.unparse(node.value)
    call = f"_first.{node.attr}(*_rest)" if owner in _TYPES else f"({owner}).{node.attr}(_first, *_rest)"
    return ast.parse(f"lambda _first, *_rest: {call}", mode="eval").body


def _rebound_builtins(tree: ast.Module) -> list[ast.stmt]:
    """Outside a function, `[id for id in ids]` yields the builtin unless `id` is a global already."""
    outside = [node for top in tree.body if not isinstance(top, ast.FunctionDef) for node in ast.walk(top)]
    targets = [each for node in outside if isinstance(node, ast.comprehension) for each in ast.walk(node.target)]
    names = sorted({each.id for each in targets if isinstance(each, ast.Name) and hasattr(builtins, each.id)})
    return ast.parse("".join(f"try: {name} = {name}\nexcept NameError: pass\n" for name in names)).body


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
