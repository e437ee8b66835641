"""The sparse retriever: texts score by the rare words that they share with the query."""

from collections.abc import Sequence

import bm25s
import numpy as np
import Stemmer

from webenv_agents.retrieval.ranking import Floats


class BM25:
    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._index = bm25s.BM25()
        words = _stems(texts)
        self._is_empty = not any(words)
        if not self._is_empty:
            self._index.index(words, show_progress=False)

    def scores(self, query: str) -> Floats:
        [words] = _stems([query])
        if self._is_empty or not words:  # The library raises for either.
            return np.zeros(self._size, np.float32)
        return np.asarray(self._index.get_scores(words), np.float32)


def _stems(texts: Sequence[str]) -> list[list[str]]:
    stemmer = Stemmer.Stemmer("english")
    return list(bm25s.tokenize(list(texts), stopwords="en", stemmer=stemmer, return_ids=False, show_progress=False))
