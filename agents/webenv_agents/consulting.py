"""`--docs` for the agents and methods that also work without."""

from pathlib import Path
from typing import Any

from webenv.observation import Observation

_PASSAGES = 5


class Consultant:
    def __init__(self, docs: str | None, retriever: str, folder: Path | None) -> None:
        self._folder, self._library = folder, None
        if docs is not None:
            from webenv_agents.retrieval import open_library  # Slow to import, so only on demand.

            self._library = open_library(docs, retriever)

    def notes_on(self, subject: str | Observation) -> tuple[str, dict[str, Any]]:
        """Text for the prompt, and details for the trace. Without docs, both are empty."""
        if self._library is None:
            return "", {}
        from webenv_agents.retrieval import as_notes, cited

        if isinstance(subject, str):
            found = self._library.search(subject, _PASSAGES)
        else:
            found = self._library.search_at(subject, _PASSAGES)
        return as_notes(found, self._folder), {"retrieved": cited(found)}
