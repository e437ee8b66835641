"""The prompts that the tools have learnt: a folder for each tool, and in it a JSON file for each concept and model."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from webenv.errors import UsageError
from webenv.run.storage import replacing, writing
from webenv_agents.clova.vision.examples import concept_key

FORMAT = 1
MOST_PROMPTS = 32
"""Of one concept. The oldest make way."""
_LARGEST_FILE = 64_000_000

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    """The model that a prompt was trained on. It means nothing to another."""

    name: str
    digest: str
    """Of the weights, so that it holds wherever they are kept."""


@dataclass(frozen=True, eq=False)
class Prompt:
    vector: Floats
    feature: Floats
    """Of the example's picture, with length 1."""
    source: str
    """A digest of the example. Learning from it again replaces this prompt."""
    question: str = ""


@dataclass(frozen=True)
class Learnt:
    """What one tool knows of one concept."""

    tool: str
    concept: str
    model: str
    prompts: tuple[Prompt, ...]

    def __str__(self) -> str:
        return f"{self.tool.upper()} {self.concept!r}: {len(self.prompts)} for {self.model}"


class PromptPools:
    """Readers need no lock, since a file is replaced whole. The folder is made when the first prompt is kept."""

    def __init__(self, folder: Path | str, frozen: bool = False) -> None:
        self.folder, self.frozen = Path(folder), frozen

    def listing(self) -> list[Learnt]:
        return [_read(path) for path in sorted(self.folder.glob("*/[!.]*.json"))]

    def has_any(self, tool: str) -> bool:
        return any((self.folder / tool).glob("[!.]*.json"))

    def concepts(self, tool: str, weights: Weights) -> list[Learnt]:
        return [_read(path) for path in sorted((self.folder / tool).glob(f"[!.]*-{weights.digest}.json"))]

    def find(self, tool: str, weights: Weights, name: str) -> Learnt | None:
        """What was learnt under this name, which may be a plural."""
        key = concept_key(name)
        paths = (self._path(tool, weights, each) for each in (key, key.removesuffix("s"), key.removesuffix("es")))
        return next((_read(path) for path in paths if path.exists()), None)

    def add(self, tool: str, weights: Weights, concept: str, prompts: Iterable[Prompt]) -> None:
        self.check_writable()
        path = self._path(tool, weights, concept)
        with writing(path), FileLock(self.folder / ".lock"):
            earlier = _read(path).prompts if path.exists() else ()
            merged = {prompt.source: prompt for prompt in (*earlier, *prompts)}
            head = {"format": FORMAT, "tool": tool, "concept": concept_key(concept), "model": weights.name}
            with replacing(path) as file:
                json.dump(head | {"prompts": list(map(_stored, merged.values()))[-MOST_PROMPTS:]}, file, indent=1)

    def check_writable(self) -> None:
        if self.frozen:
            raise UsageError(f"The prompts in {self.folder} are frozen, so no tool can learn.")

    def _path(self, tool: str, weights: Weights, concept: str) -> Path:
        key = concept_key(concept)
        readable = re.sub("[^a-z0-9]+", "_", key)[:40]
        return self.folder / tool / f"{readable}-{hashlib.sha256(key.encode()).hexdigest()[:12]}-{weights.digest}.json"


def blend(prompts: Sequence[Prompt], feature: Floats, sharpness: float = 1) -> Floats:
    """The mean of the vectors, each weighted by the cosine of its picture's feature and this one, to a power."""
    if prompts[0].feature.shape != feature.shape:
        raise UsageError("A stored prompt does not fit its model. Restore the prompts' folder, or delete it.")
    cosines = np.array([prompt.feature @ feature for prompt in prompts]).clip(1e-6)
    weights = (cosines / cosines.max()) ** sharpness
    return np.asarray(np.average([prompt.vector for prompt in prompts], axis=0, weights=weights), np.float32)


def _stored(prompt: Prompt) -> dict[str, str]:
    def packed(numbers: Floats) -> str:
        return base64.b64encode(numbers.astype("<f4").tobytes()).decode()

    numbers = {"vector": packed(prompt.vector), "feature": packed(prompt.feature)}
    return {"source": prompt.source, "question": prompt.question} | numbers


def _read(path: Path) -> Learnt:
    try:
        status = path.stat()
        if status.st_size > _LARGEST_FILE:
            raise ValueError("it is too large")
        return _parsed(path, (status.st_ino, status.st_mtime_ns, status.st_size))
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise UsageError(f"Cannot use the prompts in {path} ({error}). Restore the file, or delete it.") from None


@lru_cache(maxsize=256)
def _parsed(path: Path, version: tuple[int, ...]) -> Learnt:
    stored = json.loads(path.read_bytes())
    if stored["format"] != FORMAT:
        raise ValueError(f"its format is {stored['format']!r}, and this version of webenv reads {FORMAT}")
    prompts = tuple(
        Prompt(_unpacked(one["vector"]), _unpacked(one["feature"]), str(one["source"]), str(one["question"]))
        for one in stored["prompts"]
    )
    if len({(prompt.vector.shape, prompt.feature.shape) for prompt in prompts}) != 1:
        raise ValueError("it has no vectors, or they differ in length")
    return Learnt(str(stored["tool"]), str(stored["concept"]), str(stored["model"]), prompts)


def _unpacked(text: str) -> Floats:
    numbers = np.frombuffer(base64.b64decode(text, validate=True), "<f4").astype(np.float32)
    if not (numbers.size and np.isfinite(numbers).all()):
        raise ValueError("a vector is damaged")
    return numbers
