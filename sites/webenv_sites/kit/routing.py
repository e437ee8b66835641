"""Which view answers which request."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from starlette.convertors import Convertor
from starlette.responses import Response
from starlette.routing import compile_path

View = Callable[..., Response]
"""Takes a `Visit`, then the path's parameters by name."""

_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Route:
    methods: tuple[str, ...]
    pattern: re.Pattern[str]
    convertors: Mapping[str, Convertor[Any]]
    view: View
    login: bool

    def match(self, path: str) -> dict[str, Any] | None:
        """The path's parameters, if the route takes it. A number too large for SQLite matches nothing."""
        if not (found := self.pattern.fullmatch(path)):
            return None
        parameters = {name: self.convertors[name].convert(text) for name, text in found.groupdict().items()}
        too_large = any(isinstance(value, int) and value > _LARGEST_ID for value in parameters.values())
        return None if too_large else parameters


class Router:
    """Collects views. Paths are Starlette's: `/orders/{number:int}`, `/files/{rest:path}`.

    With `login=True`, guests are sent to sign in before any of the router's views runs.
    """

    def __init__(self, *, login: bool = False) -> None:
        self.routes: list[Route] = []
        self._login = login

    def get(self, path: str, *, login: bool = False) -> Callable[[View], View]:
        return self._route(path, ("GET",), login)

    def post(self, path: str, *, login: bool = False) -> Callable[[View], View]:
        return self._route(path, ("POST",), login)

    def form(self, path: str, *, login: bool = False) -> Callable[[View], View]:
        """A page that shows a form and takes it back."""
        return self._route(path, ("GET", "POST"), login)

    def _route(self, path: str, methods: tuple[str, ...], login: bool) -> Callable[[View], View]:
        def register(view: View) -> View:
            pattern, _, convertors = compile_path(path)
            self.routes.append(Route(methods, pattern, convertors, view, login or self._login))
            return view

        return register
