"""What the tools' models have in common. Their weights never change, so what they make of a picture is remembered."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, TypeVar, cast

import numpy as np
from PIL import Image

from webenv.errors import UsageError
from webenv_agents.clova.vision.pools import Floats, Weights
from webenv_agents.pretrained import Wanted, load_model, load_part

T = TypeVar("T")


class Frozen:
    setting: ClassVar[str]
    """The field of `Models` that names it."""
    kind: ClassVar[str]
    """Its class in transformers."""
    types: ClassVar[tuple[str, ...]]
    """The values of `model_type` that this class can load."""
    memory: ClassVar[int]
    """How many results are remembered."""

    def __init__(self, name: str) -> None:
        self.wanted = Wanted(name, self.setting)
        if (found := load_part(self.wanted, "AutoConfig").model_type) not in self.types:
            raise UsageError(f"The {self.setting} must be a model of the type {self.types[0]}, but {name} is {found}.")
        loaded = load_model(self.wanted, self.kind)
        self.model, self.lock, self.weights = loaded.model, loaded.lock, Weights(name, loaded.digest)
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self.lock:
            if key not in self._results:
                self._results[key] = compute()
            self._results.move_to_end(key)
            if len(self._results) > self.memory:
                self._results.popitem(last=False)
            return cast(T, self._results[key])


def digest_of(picture: Image.Image, *more: object) -> str:
    return hashlib.sha256(ascii((picture.size, more)).encode() + picture.tobytes()).hexdigest()[:24]


def unit(vectors: Any) -> Floats:
    """An array or tensor, scaled to length 1 along its last axis."""
    numbers = np.asarray(vectors, np.float32)
    return np.asarray(numbers / (np.linalg.norm(numbers, axis=-1, keepdims=True) + 1e-9), np.float32)
