"""Registering, and a member's settings."""

from starlette.responses import Response

from webenv_sites.classifieds.catalog import REGION_OF
from webenv_sites.kit import Fields, Form, Router, Visit, add_account, change_password, login_routes
from webenv_sites.kit.fields import Choice, Email, Phone, Text

router = Router(login=True)

_USERNAME = Text(
    "Username",
    shortest=3,
    longest=40,
    pattern="[A-Za-z0-9][A-Za-z0-9._-]*",
    mismatch="Start with a letter or a digit, and use only those, dots, hyphens and underscores.",
)
_CONTACT: Fields = {
    "name": Text("Full name"),
    "email": Email("Email", hint="Shown on your listings, so that buyers can reach you."),
    "phone": Phone("Phone", required=False, hint="Optional. Also shown on your listings."),
    "city": Choice("City", options=tuple(REGION_OF)),
}
_SIGN_UP: Fields = {"username": _USERNAME, **_CONTACT}


def _reject_if_taken(visit: Visit, form: Form, name: str) -> None:
    visit.reject_if_taken(form, name, "users", f"Another account has this {name}.", own=visit.user)


def _register(visit: Visit, form: Form) -> int | None:
    _reject_if_taken(visit, form, "username")
    _reject_if_taken(visit, form, "email")
    return add_account(visit, form, _SIGN_UP)


login_router = login_routes(sign_up=_SIGN_UP, register=_register)


@router.form("/my/settings")
def contact_details(visit: Visit) -> Response:
    form = visit.form(_CONTACT, visit.me)
    _reject_if_taken(visit, form, "email")
    if not form.accepted:
        return visit.render("settings.html", title="Contact details", form=form, button="Save details")
    visit.save("users", visit.me.id, form)
    return visit.redirect(visit.path, "Your details were saved.")


@router.form("/my/password")
def password(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect(visit.path, "Your password was changed.")
    return visit.render("settings.html", title="Password", form=form, button="Change password")
