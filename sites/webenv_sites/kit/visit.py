"""One request, with everything that a view needs to answer it."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, Literal, Protocol
from urllib.parse import quote, unquote, urlsplit

from jinja2 import Environment
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from webenv.world import Database, Row, World
from webenv.world.clock import Clock, stamp
from webenv_sites.kit.bodies import Sent
from webenv_sites.kit.errors import Forbidden, NotFound, Redirect, Refusal
from webenv_sites.kit.forms import Fields, Filters, Form
from webenv_sites.kit.sessions import Logins, Session
from webenv_sites.kit.urls import address, is_local


class App(Protocol):
    """What a visit needs of the `WebApp` that it is made to."""

    store: str
    logins: Logins | None

    @property
    def templates(self) -> Environment: ...

    def has_page(self, path: str) -> bool: ...


class Visit:
    def __init__(self, app: App, request: Request, query: Sent, posted: Sent) -> None:
        self.app, self.request = app, request
        self.query, self.posted = query, posted
        self.world: World = request.scope["world"]
        self.clock: Clock = self.world.clock
        self.path: str = request.scope["path"]
        self.is_post = request.method == "POST"
        self._forms: list[Form] = []

    @cached_property
    def db(self) -> Database:
        return self.world[self.app.store]

    @property
    def now(self) -> str:
        """The world's time, as the databases store it."""
        return stamp(self.clock.now)

    @property
    def today(self) -> date:
        return self.clock.now.date()

    @property
    def url(self) -> str:
        return address(self.path, self.query.pairs)

    @property
    def is_fetch(self) -> bool:
        """Whether a script asked, and wants JSON rather than a page."""
        return self.request.headers.get("accept") == "application/json"

    @property
    def is_excerpt(self) -> bool:
        """Whether a script asked for a page in order to take a part of it. Toasts wait for a page that is shown."""
        return self.request.headers.get("x-requested-with") == "excerpt"

    @property
    def widgets(self) -> str:
        """The forms of the widgets that the variation `widgets` drew, or nothing without it."""
        return self.request.headers.get("x-widgets", "")

    @cached_property
    def session(self) -> Session:
        logins = self.app.logins
        assert logins, "Sessions, flashes and users need a WebApp with `logins`."
        return Session(logins, self.db, self.request.cookies.get(logins.cookie, ""))

    @property
    def user(self) -> Row | None:
        return self.session.user if self.app.logins else None

    @property
    def user_id(self) -> int | None:
        return self.user.id if self.user else None

    @property
    def me(self) -> Row:
        """The user, in a view that is only for those who are signed in."""
        if self.user is None:
            raise Forbidden("Sign in to see this page.")
        return self.user

    def find(self, table: str, /, **where: Any) -> Row:
        """The row with these values, or a 404 page."""
        if rows := self.db.find(table, **where):
            return rows[0]
        raise NotFound

    def form(self, fields: Fields, initial: Mapping[str, Any] | Row | None = None) -> Form:
        """The form as it was posted or, on a GET, with its initial values. A `Row` is a record to edit."""
        form = Form(fields, self.posted if self.is_post else None, initial)
        self._forms.append(form)
        return form

    def accepted_form(self, fields: Fields, initial: Mapping[str, Any] | Row | None = None) -> Form:
        """For a form that a script posts, and which so keeps its text and shows the refusal itself."""
        form = self.form(fields, initial)
        for message in form.errors.values():
            raise Refusal(message)
        return form

    def reject_if_taken(self, form: Form, name: str, table: str, message: str, *, own: Row | None = None) -> None:
        """For a field whose value no row may have in the column of that name, except the one that is edited."""
        if form.submitted and any(not own or row.id != own.id for row in self.db.find(table, **{name: form[name]})):
            form.reject(name, message)

    def filters(self, fields: Fields) -> Filters:
        """A list's state. If the address is not the one way to write that state, the browser is sent there."""
        filters = Filters(fields, self.path, self.query)
        if not (self.is_post or filters.errors) and tuple(filters.pairs()) != self.query.pairs:
            raise Redirect(address(self.path, filters.pairs()))
        return filters

    def save(self, table: str, key: int | Mapping[str, Any], form: Form) -> None:
        """Write the fields that the visitor edited to the columns of the same names."""
        if form.changes:
            self.db.update(table, key, **form.changes)

    def flash(self, message: str, kind: Literal["success", "error"] = "success") -> None:
        """Show a toast on the next page."""
        self.session.flash(kind, message)

    def render(self, template: str, /, **context: Any) -> Response:
        """A page. If a posted form has errors its status is 422, and so nothing that the view wrote is kept."""
        refused = any(form.errors for form in self._forms)
        page = self.app.templates.get_template(template).render(context, visit=self, refused=refused)
        return HTMLResponse(page, 422 if refused else 200)

    def redirect(self, location: str, message: str = "") -> Response:
        if message:
            self.flash(message)
        return RedirectResponse(location, 303)

    def back(self, fallback: str = "/", message: str = "") -> Response:
        """Return to the page that the request came from."""
        return self.redirect(self.previous or fallback, message)

    def done(self, fallback: str, message: str) -> Response:
        """Tell a script that what it posted is done or, if a plain form posted it, go `back`."""
        return JSONResponse({"message": message}) if self.is_fetch else self.back(fallback, message)

    @property
    def previous(self) -> str:
        """The page of this site that the request came from, if it can be opened again."""
        try:
            source = urlsplit(self.request.headers.get("referer", ""))
        except ValueError:
            return ""
        path = unquote(source.path)
        if source.netloc != self.request.headers.get("host") or not self.app.has_page(path):
            return ""
        target = quote(path) + (f"?{source.query}" if source.query else "")
        return target if is_local(target) else ""

    @property
    def next(self) -> str:
        """Where `?next=` asks to go afterwards, if that is on this site."""
        target = self.query.get("next")
        return target if is_local(target) else ""
