"""The envs' spaces. Gymnasium's `Text` has a fixed alphabet and garbles the rest, so strings have one of ours."""

import multiprocessing
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from webenv.errors import EnvError
from webenv.observation import TEXTS, Observation
from webenv.options import Options

_HARMLESS_ACTIONS = ("scroll [down]", "scroll [up]", "tab_focus [0]", "press [Escape]")
_PAGE_BYTES = 8 * 2**20
_LINE_BYTES = 2**20
_LENGTH_BYTES = 4


class AnyText(Space[str]):
    """Holds every string, and samples from a few examples."""

    def __init__(self, examples: Sequence[str] = ("",), shared_bytes: int = _LINE_BYTES) -> None:
        super().__init__()
        self.examples = tuple(examples)
        self.shared_bytes = shared_bytes
        """The room that one string gets in the shared memory of Gymnasium's `AsyncVectorEnv`."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.examples[self.np_random.integers(len(self.examples))]

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


def action_space() -> AnyText:
    return AnyText(_HARMLESS_ACTIONS)


def observation_space(options: Options) -> Space[Observation]:
    parts: dict[str, Space[Any]] = {key: AnyText() for key in TEXTS}
    parts["text"] = AnyText(shared_bytes=_PAGE_BYTES)
    if options.image:
        parts["image"] = spaces.Box(0, 255, _image_shape(options), np.uint8)
    return spaces.Dict(parts)


def blank_observation(options: Options) -> Observation:
    image = {"image": np.zeros(_image_shape(options), np.uint8)} if options.image else {}
    return {**dict.fromkeys(TEXTS, ""), **image}


def _image_shape(options: Options) -> tuple[int, int, int]:
    return options.viewport[1], options.viewport[0], 3


class _SharedTexts(Sequence[str]):
    """`AsyncVectorEnv` reads its shared memory once, and then hands out deep copies of what it got."""

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        content = memoryview(self._buffers[index]).cast("B")
        return str(content[_LENGTH_BYTES:][: int.from_bytes(content[:_LENGTH_BYTES])], "utf-8", "surrogatepass")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(AnyText)
def _create_shared(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return tuple(ctx.RawArray("B", _LENGTH_BYTES + space.shared_bytes) for _ in range(n))


@read_from_shared_memory.register(AnyText)
def _read_shared(space: AnyText, shared_memory: Any, n: int = 1) -> Any:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(AnyText)
def _write_shared(space: AnyText, index: int, value: str, shared_memory: Any) -> None:
    content = value.encode("utf-8", "surrogatepass")
    if len(content) > space.shared_bytes:
        raise EnvError(f"A text of {len(content):,} bytes is too long to share. Pass shared_memory=False or max_chars.")
    content = len(content).to_bytes(_LENGTH_BYTES) + content
    memoryview(shared_memory[index]).cast("B")[: len(content)] = content
