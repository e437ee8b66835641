"""Finds the passages of some documentation that bear on a request. docs/retrieval.md is the manual."""

from webenv_agents.retrieval.bm25 import BM25
from webenv_agents.retrieval.library import MANUALS, Library, open_library
from webenv_agents.retrieval.notes import as_notes, cited
from webenv_agents.retrieval.passages import Passage
from webenv_agents.retrieval.ranking import Retriever, best

__all__ = ["BM25", "MANUALS", "Library", "Passage", "Retriever", "as_notes", "best", "cited", "open_library"]
