"""The tools of `multitool`. A tool is a function from text to text, whose docstring tells the model how to use it."""

from webenv_agents.tools.search import doc_search
from webenv_agents.tools.toolbox import DOC_SEARCH, TOOLS, Tool, Toolbox

__all__ = ["DOC_SEARCH", "TOOLS", "Tool", "Toolbox", "doc_search"]
