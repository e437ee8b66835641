"""Registering, and a member's settings."""

from starlette.responses import Response

from webenv_sites.forum.views.naming import Name
from webenv_sites.kit import (
    Fields,
    Form,
    Router,
    Visit,
    add_account,
    change_password,
    check_current_password,
    login_routes,
)
from webenv_sites.kit.fields import Email, LongText, Password
from webenv_sites.kit.passwords import hash_password

router = Router(login=True)

_IDENTITY: Fields = {
    "username": Name(
        "Username",
        shortest=3,
        pattern="[A-Za-z0-9][A-Za-z0-9._-]*",
        mismatch="Start with a letter or a digit, and use only those, dots, hyphens and underscores.",
    ),
    "email": Email("Email"),
}
_BIO = LongText("Biography", required=False, longest=1000, hint="Shown on your profile. Markdown works here.")


def _check_identity(visit: Visit, form: Form) -> None:
    visit.reject_if_taken(form, "username", "users", "Another member has this username.", own=visit.user)
    visit.reject_if_taken(form, "email", "users", "Another account uses this email address.", own=visit.user)


def _register(visit: Visit, form: Form) -> int | None:
    _check_identity(visit, form)
    return add_account(visit, form, _IDENTITY)


login_router = login_routes(sign_up=_IDENTITY, register=_register)


@router.form("/settings")
def profile(visit: Visit) -> Response:
    form = visit.form({"bio": _BIO}, visit.me)
    if not form.accepted:
        return visit.render("settings.html", title="Profile", form=form, button="Save profile")
    visit.save("users", visit.me.id, form)
    return visit.redirect(f"/user/{visit.me.username}", "Your profile was saved.")


@router.form("/settings/account")
def identity(visit: Visit) -> Response:
    me = visit.me
    form = visit.form({**_IDENTITY, "password": Password("Current password", hint="To show that it is you.")}, me)
    _check_identity(visit, form)
    check_current_password(visit, form, "password")
    if not form.accepted:
        return visit.render("settings.html", title="Username and email", form=form, button="Save account")
    # The username is the hash's salt, so a new name needs a new hash.
    password_hash = hash_password(form["username"], form["password"])
    visit.db.update("users", me.id, password_hash=password_hash, **{name: form[name] for name in _IDENTITY})
    return visit.redirect(visit.path, "Your account was saved.")


@router.form("/settings/password")
def password(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect(visit.path, "Your password was changed.")
    return visit.render("settings.html", title="Password", form=form, button="Change password")


@router.get("/settings/blocked")
def blocked(visit: Visit) -> Response:
    sql = "SELECT username FROM blocks JOIN users ON id = blocked_id WHERE user_id = ? ORDER BY username"
    return visit.render("settings.html", title="Blocked members", form=None, names=visit.db.column(sql, visit.me.id))
