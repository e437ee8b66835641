"""Registering, and a user's own settings."""

from starlette.responses import Response

from webenv_sites.gitlab.fields import Slug, is_path_taken
from webenv_sites.kit import Fields, Form, Router, Visit, add_account, change_password, login_routes, token
from webenv_sites.kit.fields import Checkbox, Email, LongText, Text

router = Router(login=True)

_SIGN_UP: Fields = {"name": Text("Full name"), "username": Slug("Username", longest=40), "email": Email("Email")}
_STATUS: Fields = {"status": Text("Status message", required=False), "busy": Checkbox("Show me as busy")}
_PROFILE: Fields = {
    **_STATUS,
    "name": _SIGN_UP["name"],
    "website": Text(
        "Website URL",
        required=False,
        longest=200,
        pattern=r"(?i:https?://)?[\w-]+(\.[\w-]+)+(:[0-9]{1,5})?([/?#]\S*)?",
        mismatch="Enter a web address, such as https://me.example.",
    ),
    "location": Text("Location", required=False),
    "job_title": Text("Job title", required=False),
    "organization": Text("Organization", required=False),
    "bio": LongText("Bio", required=False, longest=500),
}


def _register(visit: Visit, form: Form) -> int | None:
    if is_path_taken(visit.db, form["username"]):
        form.reject("username", "This username is taken.")
    visit.reject_if_taken(form, "email", "users", "Another account uses this email address.")
    return add_account(visit, form, _SIGN_UP, feed_token=token("feed", form["username"], form["password"]))


logins = login_routes(home="/dashboard/projects", sign_up=_SIGN_UP, register=_register)


@router.form("/-/profile")
def edit_profile(visit: Visit) -> Response:
    form = visit.form(_PROFILE, visit.me)
    if form.accepted:
        visit.save("users", visit.me.id, form)
        return visit.redirect(visit.path, "Your profile was updated.")
    return visit.render("account/profile.html", form=form)


@router.form("/-/profile/status")
def edit_status(visit: Visit) -> Response:
    form = visit.form(_STATUS, visit.me)
    if form.accepted:
        visit.save("users", visit.me.id, form)
        return visit.redirect(f"/{visit.me.username}", "Your status was updated.")
    return visit.render("form.html", form=form, title="Set status", button="Set status", back=f"/{visit.me.username}")


@router.form("/-/profile/password")
def edit_password(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect("/-/profile", "Your password was changed.")
    return visit.render("form.html", form=form, title="Password", button="Change password", back="/-/profile")


@router.get("/-/profile/personal_access_tokens")
def tokens(visit: Visit) -> Response:
    return visit.render("account/tokens.html")


@router.post("/-/profile/reset_feed_token")
def reset_feed_token(visit: Visit) -> Response:
    visit.db.update("users", visit.me.id, feed_token=token("feed", visit.me.feed_token, visit.me.password_hash))
    return visit.redirect("/-/profile/personal_access_tokens", "Your feed token was reset.")
