"""The tools that a model may call, by name."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping

from webenv.errors import unknown
from webenv_agents.errors import ToolError
from webenv_agents.tools.calculator import calculate
from webenv_agents.tools.chemistry import balance, molar_masses
from webenv_agents.tools.dates import calculate_date

Tool = Callable[[str], str]

TOOLS: dict[str, Tool] = {
    "Calculator": calculate,
    "Molar mass list": molar_masses,
    "Chemical reaction predictor": balance,
    "Date calculator": calculate_date,
}
DOC_SEARCH = "Doc search"
_LONGEST_INPUT = 2_000


class Toolbox:
    def __init__(self, tools: Mapping[str, Tool], without: Iterable[str] = ()) -> None:
        """Raises `UsageError` if it is to be without a tool that does not exist."""
        known = {_key(name) for name in (*tools, DOC_SEARCH)}
        off = {_key(name): name for name in without if name.strip()}
        for key in off.keys() - known:
            raise unknown("tool", off[key].strip(), {*tools, DOC_SEARCH})
        self._tools = {_key(name): (name, tool) for name, tool in tools.items() if _key(name) not in off}

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._tools

    @property
    def descriptions(self) -> dict[str, str]:
        return {name: " ".join((inspect.getdoc(tool) or "").split()) for name, tool in self._tools.values()}

    def run(self, name: str, text: str) -> str:
        """The result, or `Error:` and what to do about it."""
        if name not in self:
            names = ", ".join(self.descriptions)
            advice = f"The tools are: {names}." if names else "Work it out yourself."
            return f"Error: There is no tool {name[:40]!r}. {advice}"
        if len(text) > _LONGEST_INPUT:
            return f"Error: The input is longer than {_LONGEST_INPUT:,} characters. Do it in several parts."
        try:
            return str(self._tools[_key(name)][1](text.strip()))
        except ToolError as error:
            return f"Error: {error}"


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
