"""Routes within a project, and answers that serve both forms and scripts."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.tickets import KINDS, Kind, Ticket
from webenv_sites.kit import Redirect, Router, Visit
from webenv_sites.kit.routing import View
from webenv_sites.kit.urls import address


class ProjectRouter(Router):
    """Paths follow the project's own, and views take the `Project` after the visit. So none can forget who may look."""

    def _route(self, path: str, methods: tuple[str, ...], login: bool) -> Callable[[View], View]:
        register = super()._route("/{namespace}/{slug}" + path, methods, login)

        def in_project(view: View) -> View:
            def find_project(visit: Visit, namespace: str, slug: str, **parameters: Any) -> Response:
                project = Project(visit, f"{namespace}/{slug}")
                insist_on_spelling(visit, f"/{namespace}/{slug}", project.url)
                return view(visit, project, **parameters)

            register(find_project)
            return view

        return in_project


class TicketRouter(Router):
    """Paths follow an issue's or a merge request's own, and views take the `Ticket` after the visit."""

    def __init__(self, *kinds: Kind) -> None:
        super().__init__()
        self._kinds = kinds or KINDS
        self._projects = ProjectRouter()
        self.routes = self._projects.routes

    def _route(self, path: str, methods: tuple[str, ...], login: bool) -> Callable[[View], View]:
        def for_kind(kind: Kind, view: View) -> None:
            @self._projects._route(f"/-/{kind.table}/{{number:int}}{path}", methods, login)
            def find_ticket(visit: Visit, project: Project, number: int, **parameters: Any) -> Response:
                return view(visit, Ticket(visit, project, kind, number), **parameters)

        def in_ticket(view: View) -> View:
            for kind in self._kinds:
                for_kind(kind, view)
            return view

        return in_ticket


def insist_on_spelling(visit: Visit, typed: str, right: str) -> None:
    """Names ignore letter case, but each page has one address."""
    if typed != right and not visit.is_post:
        raise Redirect(address(visit.path.replace(typed, right, 1), visit.query.pairs))
