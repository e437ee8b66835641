"""The dense retriever. A text is a vector for each token, and each token of a request looks for its nearest there.

This is ColBERT's late interaction (Khattab and Zaharia, 2020). One vector for a passage would blur its lines together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from webenv import UsageError
from webenv_agents.retrieval.encoder import ENCODER, Tokens, load_encoder, unit
from webenv_agents.retrieval.ranking import Floats

FORMAT = 2
SHORTLIST = 100
"""How many texts are compared token by token: those with the line whose mean is nearest to the request's, untrained."""


@dataclass(frozen=True)
class Head:
    """What training learns: a square matrix that follows a frozen encoder, for requests and passages alike."""

    encoder: str
    matrix: Floats

    def save(self, path: Path) -> None:
        try:
            with path.open("wb") as file:
                np.savez(file, format=FORMAT, encoder=self.encoder, matrix=self.matrix)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}.") from error

    @classmethod
    def load(cls, path: Path) -> "Head":
        try:
            with path.open("rb") as file:
                saved = np.load(file)
                encoder, found = str(saved["encoder"]), int(saved["format"]) if "format" in saved else 1
                if found == FORMAT:
                    return cls(encoder, saved["matrix"].astype(np.float32))
        except (OSError, ValueError, TypeError, LookupError, EOFError, BadZipFile) as error:
            raise UsageError(f"{path} is not a retriever that `webenv train-retriever` wrote.") from error
        raise UsageError(f"{path} has format {found}, and this webenv reads {FORMAT}. Train it again.")


class Dense:
    def __init__(self, texts: Sequence[str], encoder: str = ENCODER, head: Head | None = None) -> None:
        self._encoder, self._head = load_encoder(encoder), head
        self._tokens: list[Tokens] = []
        means = []
        for lines in self._encoder.encode_lines(texts):
            if head and head.matrix.shape != (lines[0].shape[1],) * 2:
                raise UsageError(
                    f"The retriever was trained for another encoder than {encoder} is now. Train it again."
                )
            self._tokens.append(self._directions(np.concatenate(lines)).astype(np.float16))
            means.append(np.stack([line.mean(axis=0, dtype=np.float32) for line in lines]))
        self._lines = unit(np.concatenate(means))
        self._first_lines = np.cumsum([0, *map(len, means)])[:-1]

    def scores(self, query: str) -> Floats:
        """Zero for all that are not on the shortlist."""
        [tokens] = self._encoder.run([query])
        best_lines = np.maximum.reduceat(self._lines @ tokens.mean(axis=0, dtype=np.float32), self._first_lines)
        asked, weights = self._directions(tokens).T, token_weights(tokens)
        scores = np.zeros(len(self._tokens), np.float32)
        for place in np.argsort(-best_lines, kind="stable")[:SHORTLIST]:
            scores[place] = (self._tokens[place].astype(np.float32) @ asked).max(axis=0) @ weights
        return scores

    def _directions(self, tokens: Tokens) -> Floats:
        vectors = tokens.astype(np.float32)
        return unit(vectors @ self._head.matrix if self._head else vectors)


def token_weights(request: Tokens) -> Floats:
    """They add up to 1. An encoder that was trained through a mean gives the words that matter longer vectors."""
    squares = np.square(request, dtype=np.float32).sum(axis=1)
    return np.asarray(squares / squares.sum(), np.float32)
