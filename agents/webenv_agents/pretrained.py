"""Loads a model with transformers, once in a process. It needs the extra `vision`."""

import hashlib
import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from webenv.errors import UsageError, install_hint
from webenv_agents.sharing import once

_WEIGHTS_SAMPLED = 64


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
    return _attempt(wanted, _model, kind)  # type: ignore[no-any-return]


def load_part(wanted: Wanted, kind: str) -> Any:
    """The model's `AutoConfig` or `AutoProcessor`."""
    return _attempt(wanted, _part, kind)


def _attempt(wanted: Wanted, load: Any, kind: str) -> Any:
    try:
        import torch  # noqa: F401 (transformers would only fail later without it)
        import transformers  # noqa: F401
    except ImportError as error:
        advice = ", or ".join(filter(None, (install_hint("vision"), wanted.otherwise)))
        raise UsageError(f"A local {wanted.setting} needs {error.name}: {advice}.") from error
    try:
        return load(wanted.name, kind)
    except Exception as error:  # The kinds vary with the hub, its HTTP library and the reader of the weights.
        reason = " ".join(str(error).split())[:300]
        advice = f"Set {wanted.setting} to a model on Hugging Face, or to a folder that holds one"
        raise UsageError(f"Cannot load the {wanted.setting} {wanted.name!r}. {advice}. ({reason})") from error


@once
def _model(name: str, kind: str) -> Pretrained:
    import transformers

    transformers.logging.disable_progress_bar()
    model = getattr(transformers, kind).from_pretrained(name, use_safetensors=True, dtype="float32")
    return Pretrained(model.eval().requires_grad_(False))


def _part(name: str, kind: str) -> Any:
    import transformers

    return getattr(transformers, kind).from_pretrained(name)
