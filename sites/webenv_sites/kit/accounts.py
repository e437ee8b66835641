"""Signing in and out, registering, and changing a password."""

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv.world.database import quoted
from webenv_sites.kit.fields import Password, Text
from webenv_sites.kit.forms import Fields, Form
from webenv_sites.kit.passwords import check_password, hash_password
from webenv_sites.kit.routing import Router
from webenv_sites.kit.visit import Visit

_SIGN_IN = {"login": Text("Email or username", longest=254), "password": Password("Password")}
_NEW_PASSWORD = Password("Password", shortest=8, hint="At least 8 characters.")
_CHANGE_PASSWORD = {
    "current": Password("Current password"),
    "password": Password("New password", shortest=_NEW_PASSWORD.shortest, hint=_NEW_PASSWORD.hint),
    "again": Password("Confirm new password"),
}


def login_routes(
    *,
    home: str = "/",
    on_sign_in: Callable[[Visit, Row], None] | None = None,
    sign_up: Fields | None = None,
    register: Callable[[Visit, Form], int | None] | None = None,
) -> Router:
    """`/login` and `/logout`, and `/register` if a site says how.

    `on_sign_in` runs while the visitor is still a guest. `register` gets the accepted `sign_up` fields and a
    `password`; it inserts a user and returns the id, or rejects a field.
    """
    router = Router()

    def enter(visit: Visit, user: Row, message: str) -> Response:
        if on_sign_in:
            on_sign_in(visit, user)
        visit.session.start(user)
        return visit.redirect(visit.next or home, message)

    @router.form("/login")
    def sign_in(visit: Visit) -> Response:
        if visit.user:
            return visit.redirect(visit.next or home)
        form = visit.form(_SIGN_IN)
        if form.accepted:
            user = _find_user(visit, form["login"])
            if user and _knows_password(user, form["password"]):
                _record_sign_in(visit, user)
                return enter(visit, user, "You are signed in.")
            form.reject("password", "The sign-in name or the password is wrong.")
        return visit.render("kit/login.html", form=form, can_register=register is not None)

    @router.post("/logout")
    def sign_out(visit: Visit) -> Response:
        visit.session.start(None)
        return visit.redirect("/", "You are signed out.")

    if register:

        @router.form("/register")
        def create_account(visit: Visit) -> Response:
            if visit.user:
                return visit.redirect(home)
            form = visit.form({**(sign_up or {}), "password": _NEW_PASSWORD, "again": Password("Confirm password")})
            _check_repeated(form)
            if form.accepted and (user_id := register(visit, form)):
                return enter(visit, visit.find(visit.session.logins.table, id=user_id), "Your account is ready.")
            return visit.render("kit/register.html", form=form)

    return router


def add_account(visit: Visit, form: Form, fields: Fields, **columns: object) -> int | None:
    """For `register`: if the form is accepted, insert a user with the values of these fields and return the id."""
    if not form.accepted:
        return None
    values: dict[str, Any] = {name: form[name] for name in fields} | columns
    password_hash = hash_password(values["username"], form["password"])
    return visit.db.insert(visit.session.logins.table, password_hash=password_hash, created_at=visit.now, **values)


def change_password(visit: Visit) -> Form:
    """The form for it. If that is `accepted`, the new password is saved and other browsers are signed out."""
    form = visit.form(_CHANGE_PASSWORD)
    _check_repeated(form)
    check_current_password(visit, form, "current")
    if form.accepted:
        password_hash = hash_password(visit.me.username, form["password"])
        visit.db.update(visit.session.logins.table, visit.me.id, password_hash=password_hash)
        visit.session.end_others(visit.me)
    return form


def check_current_password(visit: Visit, form: Form, name: str) -> None:
    if form.submitted and not _knows_password(visit.me, form[name]):
        form.reject(name, "This is not your current password.")


def _record_sign_in(visit: Visit, user: Row) -> None:
    """For grading. An account that has had a session is the task's own, or one that the agent registered."""
    realm = visit.session.logins.realm
    if not visit.db.find("sessions", realm=realm, user_id=user.id):
        visit.world.sign_ins += ((realm, user.username),)


def _find_user(visit: Visit, login: str) -> Row | None:
    sql = f"SELECT * FROM {quoted(visit.session.logins.table)} WHERE email = ? COLLATE NOCASE"
    return visit.db.first(f"{sql} OR username = ? COLLATE NOCASE", login, login)


def _knows_password(user: Row, password: str) -> bool:
    return check_password(user.username, password, user.password_hash)


def _check_repeated(form: Form) -> None:
    if form.entered["password"] != form.entered["again"]:
        form.reject("again", "The two passwords differ.")
