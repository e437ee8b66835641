"""DocPrompting on the web: retrieve passages for the goal and the current page, then act as `react` does."""

from typing import Literal, Unpack

from webenv import UsageError
from webenv.observation import Observation
from webenv_agents.react import ReactAgent, ReactOptions
from webenv_agents.retrieval import MANUALS, Passage, as_notes, cited, open_library
from webenv_agents.retrieval.controls import check_count, nearest_examples, oracle_pages, solved_episodes


class DocsAgent(ReactAgent):
    def __init__(
        self,
        *,
        docs: str = MANUALS,
        retriever: str = "bm25",
        count: int = 5,
        show: Literal["docs", "examples", "nothing"] = "docs",
        **options: Unpack[ReactOptions],
    ) -> None:
        super().__init__(**options)
        check_count(count)
        if show == "examples" and docs == MANUALS:
            raise UsageError("With show=examples, give --docs the folder of an earlier run to take them from.")
        self._count, self._are_examples = count, show == "examples"
        opener = solved_episodes if self._are_examples else open_library
        self._library = None if show == "nothing" else opener(docs, retriever)
        self._notes([])  # A broken prompt file halts the run here.

    def act(self, observation: Observation) -> str:
        found = self.retrieve(observation)
        return self.next_action(observation, self._notes(found), retrieved=cited(found))

    def retrieve(self, observation: Observation) -> list[Passage]:
        if self._library is None:
            return []
        if self._are_examples:
            return nearest_examples(self._library, observation["goal"], self._count)
        return self._library.search_at(observation, self._count)

    def _notes(self, found: list[Passage]) -> str:
        return as_notes(found, self.dialogue.folder, are_examples=self._are_examples)


class OracleDocsAgent(DocsAgent):
    """The control with a perfect retriever. No observation says which page is right, so the runner must tell it."""

    needs_template = True

    def __init__(self, template: str, *, labels: str, docs: str = MANUALS, **options: Unpack[ReactOptions]) -> None:
        super().__init__(show="nothing", **options)
        pages = oracle_pages(labels, docs, "template")
        if template not in pages:
            raise UsageError(f"{labels} names no pages for {template}. Add a line for it.")
        self._pages = pages[template]

    def retrieve(self, observation: Observation) -> list[Passage]:
        return self._pages
