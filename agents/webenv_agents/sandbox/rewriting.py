"""Rewrites the few idioms of Python that Monty refuses or gets wrong."""

import ast
import builtins
import copy
from dataclasses import dataclass

from webenv_agents.errors import ProgramError
from webenv_agents.parsing import parse_expression, parse_module

PRELUDE = """
_iterator = iter

def _until(items, values_of, caller):
    for item in items:
        for value in values_of(item):
            if caller == "next" or (caller == "any" if value else caller == "all"):
                return _iterator([value])
    return _iterator([])

def _exported(value, type=type, list=list):
    kind = type(value).__name__
    if kind.endswith("iterator") or kind in ("dict_keys", "dict_values", "dict_items", "range", "map", "filter", "zip"):
        return list(value)
    if kind == "function":
        raise TypeError("The program returned a function. It must return the answer.")
    return value
"""
"""What rewritten programs call, under names that they will not shadow. Monty would export a `range` as its `repr`."""
_STOP_EARLY = ("next", "any", "all")
_TYPES = ("str", "list", "dict", "set", "int", "float")


@dataclass(frozen=True)
class Rewritten:
    code: str
    origins: dict[int, int]
    """For each line of the code that starts a statement, the line on which the model wrote it."""


def rewrite(tree: ast.Module) -> Rewritten:
    try:
        mended = _Mender(_bound_names(tree)).visit(copy.deepcopy(tree))
        mended.body[:0] = _rebound_builtins(mended)
        code = ast.unparse(ast.fix_missing_locations(mended))
        pairs = zip(_statements(parse_module(code)), _statements(mended), strict=True)
    except (RecursionError, SyntaxError, ValueError):
        raise ProgramError("An expression is too long or too deeply nested. Split it into several lines.") from None
    return Rewritten(code, {written.lineno: original.lineno for written, original in pairs})


class _Mender(ast.NodeTransformer):
    def __init__(self, shadowed: set[str]) -> None:
        self._stop_early = set(_STOP_EARLY) - shadowed

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        """Monty makes a list of it, which `next` refuses."""
        self.generic_visit(node)
        return ast.Call(ast.Name("_iterator"), [node], [])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """In Monty a method can only be called, so `key=totals.get` and `map(str.strip, ...)` need a lambda."""
        match node:
            case ast.Call(ast.Name(caller), [ast.GeneratorExp() as values, *_]) if caller in self._stop_early:
                node.args[0] = _stopping_early(values, caller)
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


def _stopping_early(values: ast.GeneratorExp, caller: str) -> ast.expr:
    """Monty runs a generator to its end, which `next(n for n in count() if ...)` never has.

    This takes its first loop an item at a time, and gives the one value that decides.
    """
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(values)):  # It would bind its name in the lambda.
        return values
    first, *others = values.generators
    one_item = ast.comprehension(first.target, parse_expression("[_item]"), first.ifs, 0)
    parameters = ast.arguments([], [ast.arg("_item")], None, [], [], None, [])
    values_of = ast.Lambda(parameters, ast.ListComp(values.elt, [one_item, *others]))
    return ast.Call(ast.Name("_until"), [first.iter, values_of, ast.Constant(caller)], [])


def _bound_names(tree: ast.Module) -> set[str]:
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    return names | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def _callable(node: ast.expr) -> ast.expr:
    if not isinstance(node, ast.Attribute):
        return node
    owner = ast.unparse(node.value)
    call = f"_first.{node.attr}(*_rest)" if owner in _TYPES else f"({owner}).{node.attr}(_first, *_rest)"
    return parse_expression(f"lambda _first, *_rest: {call}")


def _rebound_builtins(tree: ast.Module) -> list[ast.stmt]:
    """Outside a function, `[id for id in ids]` yields the builtin unless `id` is a global already."""
    outside = [node for top in tree.body if not isinstance(top, ast.FunctionDef) for node in ast.walk(top)]
    targets = [each for node in outside if isinstance(node, ast.comprehension) for each in ast.walk(node.target)]
    names = sorted({each.id for each in targets if isinstance(each, ast.Name) and hasattr(builtins, each.id)})
    return parse_module("".join(f"try: {name} = {name}\nexcept NameError: pass\n" for name in names)).body


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
