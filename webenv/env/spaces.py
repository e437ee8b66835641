"""The envs' spaces. Gymnasium's `Text` has a fixed alphabet and garbles the rest, and its `Sequence` cannot be
shared between processes, so strings and pictures have spaces of ours.
"""

import multiprocessing
import pickle
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from webenv.env.options import Options
from webenv.errors import EnvError
from webenv.observation import TEXTS, Observation

_HARMLESS_ACTIONS = ("scroll [down]", "scroll [up]", "tab_focus [0]", "press [Escape]")
_PAGE_BYTES = 8 * 2**20
_LINE_BYTES = 2**20
_PICTURES_BYTES = 24 * 2**20

Value = TypeVar("Value")


class _Unbounded(Space[Value]):
    """A space whose values have no fixed size. It samples from a few examples."""

    def __init__(self, examples: Sequence[Value], shared_bytes: int) -> None:
        super().__init__()
        self.examples = tuple(examples)
        self.shared_bytes = shared_bytes
        """The room that one value gets in the shared memory of Gymnasium's `AsyncVectorEnv`."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Value:
        return self.examples[self.np_random.integers(len(self.examples))]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class AnyText(_Unbounded[str]):
    """The space of all strings."""

    def __init__(self, examples: Sequence[str] = ("",), shared_bytes: int = _LINE_BYTES) -> None:
        super().__init__(examples, shared_bytes)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class AnyPictures(_Unbounded[tuple[Any, ...]]):
    """The space of tuples of RGB arrays of any size, or of pairs of an id and such an array."""

    def __init__(self) -> None:
        super().__init__([()], _PICTURES_BYTES)

    def contains(self, x: Any) -> bool:
        return isinstance(x, tuple) and all(_is_picture(each[-1] if isinstance(each, tuple) else each) for each in x)


def _is_picture(pixels: object) -> bool:
    return isinstance(pixels, np.ndarray) and pixels.dtype == np.uint8 and pixels.shape[2:] == (3,)


def action_space() -> AnyText:
    return AnyText(_HARMLESS_ACTIONS)


def observation_space(options: Options) -> Space[Observation]:
    parts: dict[str, Space[Any]] = {key: AnyText() for key in TEXTS}
    parts["text"] = AnyText(shared_bytes=_PAGE_BYTES)
    if options.image:
        parts["image"] = spaces.Box(0, 255, _image_shape(options), np.uint8)
    return spaces.Dict(parts | {key: AnyPictures() for key in _picture_keys(options)})


def blank_observation(options: Options) -> Observation:
    image = {"image": np.zeros(_image_shape(options), np.uint8)} if options.image else {}
    return {**dict.fromkeys(TEXTS, ""), **image, **dict.fromkeys(_picture_keys(options), ())}


def _picture_keys(options: Options) -> list[str]:
    return [key for key, wanted in (("goal_images", options.has_images), ("pictures", options.pictures)) if wanted]


def _image_shape(options: Options) -> tuple[int, int, int]:
    width, height = options.image_size
    return height, width, 3


class _SharedValues(Sequence[Any]):
    """A live view of shared memory. `AsyncVectorEnv` asks for it once, and then hands out deep copies."""

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        # As in Gymnasium's own pipes, these bytes never leave the env's processes.
        return pickle.loads(self._buffers[index])

    def __deepcopy__(self, memo: object) -> tuple[Any, ...]:
        return tuple(self)


@create_shared_memory.register(_Unbounded)
def _create_shared(space: _Unbounded[Any], n: int = 1, ctx: Any = multiprocessing) -> Any:
    buffers = tuple(ctx.RawArray("B", space.shared_bytes) for _ in range(n))
    for index in range(n):
        _write_shared(space, index, space.examples[0], buffers)
    return buffers


@read_from_shared_memory.register(_Unbounded)
def _read_shared(space: _Unbounded[Any], shared_memory: Any, n: int = 1) -> Any:
    return _SharedValues(shared_memory)


@write_to_shared_memory.register(_Unbounded)
def _write_shared(space: _Unbounded[Any], index: int, value: Any, shared_memory: Any) -> None:
    content = pickle.dumps(value)
    if len(content) > space.shared_bytes:
        raise EnvError(f"{len(content):,} bytes are too many to share. Pass shared_memory=False or max_chars.")
    memoryview(shared_memory[index]).cast("B")[: len(content)] = content
