"""Documentation as a tool."""

from collections.abc import Callable

from webenv_agents.errors import ToolError

_PASSAGES = 3


def doc_search(docs: str = "manuals", retriever: str = "bm25") -> Callable[[str], str]:
    def search(text: str) -> str:
        """Finds passages of the documentation. Give a few words: change the shipping address of an order"""
        from webenv_agents.retrieval import open_library

        found = open_library(docs, retriever).search(text, _PASSAGES) if text else []
        if not found:
            raise ToolError("Nothing was found. Give other words for what you want to know.")
        return "\n\n".join(f"{passage.title} ({passage.page})\n{passage.text}" for passage in found)

    return search
