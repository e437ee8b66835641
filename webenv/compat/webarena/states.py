"""What a trajectory is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from webenv.compat.webarena.actions import Action


@dataclass
class DetachedPage:
    url: str
    content: str


class ObservationMetadata(TypedDict):
    obs_nodes_info: dict[str, Any]


class StateInfo(TypedDict):
    observation: dict[str, Any]
    info: dict[str, Any]


Trajectory = list[StateInfo | Action]
"""States and actions in turn. A whole one ends with a stop action."""


def with_header(text: str, titles: Sequence[str], current: int) -> str:
    tabs = (f"Tab {index}{' (current)' * (index == current)}: {title}" for index, title in enumerate(titles))
    return f"{' | '.join(tabs)}\n\n{text}"


def info_of(page: DetachedPage, error: str, nodes: Mapping[str, Any], marks: Mapping[str, Any]) -> dict[str, Any]:
    metadata = {"text": {"obs_nodes_info": dict(nodes)}, "image": {"obs_nodes_info": dict(marks)}}
    return {"page": page, "fail_error": error, "observation_metadata": metadata}
