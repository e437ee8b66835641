"""Loads a model with transformers, once in a process. It needs the extra `vision`."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from webenv.errors import UsageError, install_hint

_WEIGHTS_SAMPLED = 64
_one_at_a_time = threading.RLock()
"""transformers imports its parts on demand, and changes torch's defaults while it loads."""


@dataclass(frozen=True)
class Wanted:
    """A model, and how to speak of it if it cannot be had."""

    name: str
    """On Hugging Face, or a folder."""
    setting: str
    """What the user sets to choose another, such as `captioner`."""
    otherwise: str = ""
    """What can be done without the extra."""


@dataclass(frozen=True)
class Pretrained:
    model: Any
    lock: threading.RLock = field(default_factory=threading.RLock)
    """Neither a model nor its tokenizer is safe on two threads."""

    @cached_property
    def digest(self) -> str:
        """Tells these weights from others, under whatever name they were loaded."""
        starts = (weights.flatten()[:_WEIGHTS_SAMPLED].numpy().tobytes() for weights in self.model.parameters())
        return hashlib.sha256(b"".join(sorted(starts))).hexdigest()[:12]


def load_model(wanted: Wanted, kind: str) -> Pretrained:
    """`kind` names a class of transformers. The model is frozen, and is never read from a pickle."""
    with _loading(wanted):
        return _model(wanted.name, kind)


def load_part(wanted: Wanted, kind: str) -> Any:
    """The model's `AutoConfig` or `AutoProcessor`."""
    with _loading(wanted) as transformers:
        return getattr(transformers, kind).from_pretrained(wanted.name)


@contextmanager
def _loading(wanted: Wanted) -> Iterator[Any]:
    with _one_at_a_time:
        try:
            import torch  # noqa: F401 (transformers would only fail later without it)
            import transformers
        except ImportError as error:
            advice = ", or ".join(filter(None, (install_hint("vision"), wanted.otherwise)))
            raise UsageError(f"A local {wanted.setting} needs {error.name}: {advice}.") from error
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # It warns of harmless fields in the default models' settings.
        try:
            yield transformers
        except Exception as error:  # The kinds vary with the hub, its HTTP library and the reader of the weights.
            reason = " ".join(str(error).split())[:300]
            advice = f"Set {wanted.setting} to a model on Hugging Face, or to a folder that holds one"
            raise UsageError(f"Cannot load the {wanted.setting} {wanted.name!r}. {advice}. ({reason})") from error
        finally:
            transformers.logging.set_verbosity(verbosity)


@cache
def _model(name: str, kind: str) -> Pretrained:
    import transformers

    options = {"use_safetensors": True, "dtype": "float32", "output_loading_info": True}
    model, report = getattr(transformers, kind).from_pretrained(name, **options)
    if report["missing_keys"]:  # They would be random.
        raise ValueError(f"It lacks weights that a {kind} needs, such as {min(report['missing_keys'])}.")
    return Pretrained(model.eval().requires_grad_(False))
