"""The dense retriever: texts score by the cosine between their vector and the query's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from webenv import UsageError
from webenv_agents.retrieval.encoder import ENCODER, load_encoder, unit
from webenv_agents.retrieval.ranking import Floats


@dataclass(frozen=True)
class Head:
    """What training learns: two square matrices that follow a frozen encoder, one for each side."""

    encoder: str
    requests: Floats
    passages: Floats

    def save(self, path: Path) -> None:
        try:
            with path.open("wb") as file:
                np.savez(file, encoder=self.encoder, requests=self.requests, passages=self.passages)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}.") from error

    @classmethod
    def load(cls, path: Path) -> "Head":
        try:
            with path.open("rb") as file:
                saved = np.load(file)
                return cls(str(saved["encoder"]), saved["requests"], saved["passages"])
        except (OSError, ValueError, LookupError, EOFError, BadZipFile) as error:
            raise UsageError(f"{path} is not a retriever that `webenv train-retriever` wrote.") from error


class Dense:
    def __init__(self, texts: Sequence[str], encoder: str = ENCODER, head: Head | None = None) -> None:
        self._encoder, self._head = load_encoder(encoder), head
        vectors = self._encoder.encode(texts)
        self._vectors = unit(vectors @ head.passages) if head else vectors

    def scores(self, query: str) -> Floats:
        vector = self._encoder.encode([query])
        if self._head:
            vector = unit(vector @ self._head.requests)
        return np.asarray(self._vectors @ vector[0], np.float32)
