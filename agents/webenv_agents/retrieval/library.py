"""Documentation that can be searched."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from webenv import registry
from webenv_agents.retrieval.bm25 import BM25
from webenv_agents.retrieval.passages import Passage, read_folder
from webenv_agents.retrieval.ranking import best

MANUALS = "manuals"
"""Stands for the manuals of all installed sites, where a folder could be named."""


class Library:
    def __init__(self, passages: Sequence[Passage], retriever: str = "bm25") -> None:
        self.passages = passages
        self._retriever = BM25([str(passage) for passage in passages])

    def search(self, request: str, count: int = 5) -> list[Passage]:
        return [self.passages[place] for place in best(self._retriever.scores(request), count)]


@cache
def open_library(docs: str = MANUALS, retriever: str = "bm25") -> Library:
    """Indexed once in each process. Raises `UsageError`."""
    return Library(read_docs(docs), retriever)


def read_docs(docs: str) -> list[Passage]:
    if docs != MANUALS:
        return read_folder(Path(docs).expanduser())
    sites = map(registry.site, registry.site_names())
    return [passage for site in sites if site.manual for passage in read_folder(site.manual, f"{site.name}/")]
