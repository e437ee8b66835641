"""What a run or a server needs of an env."""

from collections.abc import Collection
from typing import Any, Protocol

from webenv.agent import Usage
from webenv.browser.rendering import Box
from webenv.env.batch import Actions
from webenv.env.host import Info, Transition
from webenv.env.options import Options
from webenv.observation import Observation
from webenv.task.instance import Instance
from webenv.world import Change


class GradedEnv(Protocol):
    """An env whose episodes end with a verdict: `TaskEnv`, `OwnBrowserEnv` or `DeploymentEnv`.

    The members are as `TaskEnv` describes them. Only `TaskEnv` has snapshots.
    """

    options: Options

    @property
    def instance(self) -> Instance: ...

    @property
    def browser_version(self) -> str: ...

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]: ...

    def step(self, action: Actions) -> Transition: ...

    def screenshot(self) -> bytes: ...

    def box_of(self, id: int) -> Box | None: ...

    def identify(self, ids: Collection[int]) -> dict[int, object]: ...

    def changes(self) -> tuple[Change, ...]: ...

    def evaluate(self) -> dict[str, Any]: ...

    def take_usages(self) -> list[Usage]: ...

    def take_notes(self) -> dict[str, Any]: ...

    def close(self) -> None: ...
