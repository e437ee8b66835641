"""Gets a program ready: which of its functions run, in what order, and with what variables."""

import ast
import graphlib
from collections.abc import Collection, Mapping, Sequence

from webenv_agents.errors import ProgramError
from webenv_agents.parsing import parse_module
from webenv_agents.sandbox import Program

LAST = "solve"
Graph = Mapping[str, Sequence[str]]
"""For each subgoal, those whose results it takes. A plain program is the one subgoal `solve`."""
PLAIN: Graph = {LAST: ()}
_FORM = 'Start with the graph: PLAN = {"subgoal": [], "solve": ["subgoal"]}, in which solve comes last.'


def read_graph(program: Program) -> Graph | None:
    """The program's `PLAN`, in an order in which it can run. It is read, not executed."""
    for statement in program.tree.body:
        match statement:
            case ast.Assign([ast.Name("PLAN")], value) | ast.AnnAssign(ast.Name("PLAN"), _, value):
                if not isinstance(value, ast.Dict):
                    raise ProgramError(_FORM)
                return _ordered(
                    {_name(key): _names(needs) for key, needs in zip(value.keys, value.values, strict=True)}
                )
    return None


def require(graph: Graph | None) -> Graph:
    if graph is None:
        raise ProgramError(_FORM)
    return graph


def check_subgoal(program: Program, name: str, needs: Sequence[str]) -> None:
    function = program.function(name)
    parameters = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
    takes_them = len(parameters) - len(function.args.defaults) <= len(needs) <= len(parameters)
    if not takes_them:
        raise program.fault(function.lineno, f"It must be {name}({', '.join(needs)}).")


def refuse_eager_actions(program: Program, acting: Collection[str]) -> None:
    """Monty runs a generator expression to its end at once, so `any(click(x) for ...)` would click everything."""
    acting = set(acting)
    functions = [node for node in ast.walk(program.tree) if isinstance(node, ast.FunctionDef)]
    while callers := {each.name for each in functions if each.name not in acting and _calls(each) & acting}:
        acting |= callers
    for node in ast.walk(program.tree):
        if isinstance(node, ast.GeneratorExp) and _calls(node) & acting:
            raise program.fault(node.lineno, "A generator expression may not act in the browser. Use a for loop.")


def drop_own_start(program: Program, subgoals: Collection[str]) -> None:
    """Models like to end with `print(solve())`, which would do everything twice."""
    body = program.tree.body
    starts = [n for n, top in enumerate(body) if not _is_definition(top) and _calls(top) & set(subgoals)]
    if starts:
        body[starts[0] :] = filter(_is_definition, body[starts[0] :])


def keep_variables(program: Program, name: str, kept: Collection[str]) -> None:
    """Have a function start with the variables in `_kept`, and leave in `_getters` a way to read its own.

    A `finally` that saved them would be simpler, but in Monty it would lose the traceback.
    """
    function = program.function(name)
    declared = {each for node in ast.walk(function) if isinstance(node, ast.Global) for each in node.names}
    restored = sorted(set(kept) - declared - {each.arg for each in function.args.args})
    lines = [f"if {each!r} in _kept: {each} = _kept[{each!r}]" for each in restored]
    lines += [f"_getters[{each!r}] = lambda: {each}" for each in program.variables_of(name)]
    opening = parse_module("\n".join(lines))
    for node in ast.walk(opening):
        ast.copy_location(node, function)
    function.body[:0] = opening.body


def _ordered(graph: Graph) -> Graph:
    if LAST not in graph:
        raise ProgramError(_FORM)
    if unknown := sorted({need for needs in graph.values() for need in needs} - graph.keys()):
        raise ProgramError(f"PLAN has no subgoal {', '.join(unknown)}, though another needs it.")
    try:
        graphlib.TopologicalSorter({**graph, LAST: graph.keys() - {LAST} | set(graph[LAST])}).prepare()
    except graphlib.CycleError as error:
        raise ProgramError(f"The subgoals of PLAN need each other: {' -> '.join(error.args[1])}.") from None
    order: list[str] = []
    waiting = sorted(graph, key=lambda name: name == LAST)
    while waiting:  # As near to the written order as the needs allow, since the browser has a state.
        order.append(next(name for name in waiting if set(graph[name]) <= set(order)))
        waiting.remove(order[-1])
    return {name: graph[name] for name in order}


def _name(node: ast.expr | None) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.isidentifier():
        return node.value
    raise ProgramError(_FORM)


def _names(node: ast.expr) -> list[str]:
    if isinstance(node, ast.List | ast.Tuple):
        return [_name(each) for each in node.elts]
    raise ProgramError(_FORM)


def _calls(tree: ast.AST) -> set[str]:
    return {node.func.id for node in ast.walk(tree) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}


def _is_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
