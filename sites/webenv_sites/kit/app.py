"""A site's ASGI app. Views are plain functions that run on the event loop, each in one transaction."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import Any

from jinja2 import Environment
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from webenv_sites.kit.assets import Assets
from webenv_sites.kit.bodies import Sent, read_body, read_query
from webenv_sites.kit.errors import Forbidden, HttpError, NotFound, Redirect, Refusal
from webenv_sites.kit.routing import Route, Router
from webenv_sites.kit.sessions import Logins
from webenv_sites.kit.templating import environment
from webenv_sites.kit.urls import address, is_local, url
from webenv_sites.kit.visit import Visit

_LONGEST_PATH = 2000
_ERROR_TITLES = {403: "Access denied", 404: "Page not found", 413: "Too much to send", 414: "Address too long"}


class _Refused(Exception):
    """Carries an error response out of the transaction, which rolls back."""

    def __init__(self, response: Response) -> None:
        self.response = response


class WebApp:
    """`folder` holds `templates/`, with a `layout.html`, and `static/`.

    `widgets` names the parts of the kit's `static/` that the site uses, and `helpers` become template globals.
    Without `logins` there are no sessions, and so no CSRF check.
    """

    def __init__(
        self,
        folder: Path,
        store: str,
        routers: Iterable[Router],
        *,
        logins: Logins | None = None,
        widgets: Iterable[str] = (),
        helpers: Mapping[str, Any] | None = None,
    ) -> None:
        self.store, self.logins = store, logins
        self._folder, self._helpers = folder, helpers or {}
        self._routes = [route for router in routers for route in router.routes]
        self._assets = Assets(folder / "static", tuple(widgets))

    @cached_property
    def templates(self) -> Environment:
        return environment(self._folder / "templates", {"assets": self._assets, **self._helpers})

    def has_page(self, path: str) -> bool:
        return len(path) <= _LONGEST_PATH and any("GET" in route.methods for route, _ in self._matches(path))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope, receive)
        try:
            response = self._assets.response(scope["path"]) or await self._respond(request)
        except ClientDisconnect:
            return
        if request.method == "HEAD":
            response.body = b""
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        try:
            query = read_query(request.scope["query_string"])
            posted = await read_body(request) if request.method == "POST" else Sent()
        except HttpError as error:
            return self._error_page(Visit(self, request, Sent(), Sent()), error)

        # A rollback also undoes a session that the view began, so what follows one starts from a new visit.
        def visit() -> Visit:
            return Visit(self, request, query, posted)

        try:
            return self._run(visit())
        except _Refused as refused:
            return refused.response
        except Redirect as redirect:
            return visit().redirect(redirect.location)
        except Refusal as refusal:
            return self._turn_back(visit(), str(refusal))
        except HttpError as error:
            return self._error_page(visit(), error)

    def _run(self, visit: Visit) -> Response:
        route, parameters = self._route(visit)
        if route.login and not visit.user:
            if visit.is_fetch:
                raise Forbidden("Sign in to do this.")
            raise Redirect(url("/login", next=visit.previous if visit.is_post else visit.url))
        with visit.db.transaction():
            if visit.is_post and self.logins and visit.posted.get("csrf") != visit.session.csrf:
                raise Forbidden("This form has expired. Go back, reload the page and try again.")
            response = route.view(visit, **parameters)
            if visit.is_post and response.status_code >= 400:
                raise _Refused(response)
        return _with_cookie(visit, response)

    def _matches(self, path: str) -> Iterable[tuple[Route, dict[str, Any]]]:
        return ((route, found) for route in self._routes if (found := route.match(path)) is not None)

    def _route(self, visit: Visit) -> tuple[Route, dict[str, Any]]:
        if len(visit.path) > _LONGEST_PATH:
            raise HttpError(414, f"An address can have at most {_LONGEST_PATH:,} characters.")
        method = "GET" if visit.request.method == "HEAD" else visit.request.method
        plain = visit.path.rstrip("/")
        if method == "GET" and plain != visit.path and is_local(plain) and self.has_page(plain):
            raise Redirect(address(plain, visit.query.pairs))
        for route, parameters in self._matches(visit.path):
            if method in route.methods:
                return route, parameters
        if any(self._matches(visit.path)):
            raise HttpError(405, "This address cannot be used that way. Use the site's own links and buttons.")
        raise NotFound

    def _turn_back(self, visit: Visit, message: str) -> Response:
        if visit.is_fetch or not self.logins:
            return self._error_page(visit, HttpError(422, message))
        visit.flash(message, "error")
        return _with_cookie(visit, visit.back())

    def _error_page(self, visit: Visit, error: HttpError) -> Response:
        if visit.is_fetch:
            return JSONResponse({"error": error.message}, error.status)
        title = _ERROR_TITLES.get(error.status) or HTTPStatus(error.status).phrase.capitalize()
        response = visit.render("kit/error.html", title=title, error=error)
        response.status_code = error.status
        if error.status == 405:
            methods = {method for route, _ in self._matches(visit.path) for method in route.methods}
            response.headers["Allow"] = ", ".join(sorted(methods))
        return _with_cookie(visit, response)


def _with_cookie(visit: Visit, response: Response) -> Response:
    # Asking for the session would look it up, which a picture has no need of.
    if "session" in vars(visit) and visit.session.new_token:
        response.set_cookie(visit.session.logins.cookie, visit.session.new_token, httponly=True)
    return response


def with_subdomains(main: WebApp, **subdomains: WebApp) -> ASGIApp:
    """One app for a site with several hosts: `with_subdomains(shop, pay=payments)`."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        host = dict(scope.get("headers", ())).get(b"host", b"").decode("latin-1")
        await subdomains.get(host.partition(".")[0].lower(), main)(scope, receive, send)

    return app
