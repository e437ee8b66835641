"""Registering, and a user's own settings."""

from starlette.responses import Response

from webenv_sites.gitlab.fields import Slug, is_path_taken
from webenv_sites.gitlab.identities import accounts_of, other_emails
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
_MOST_EMAILS = 10


def _check_email(visit: Visit, form: Form) -> None:
    email = form["email"].lower()
    if form.submitted and (owner := accounts_of(visit.db, [email]).get(email)):
        whose = "Your account already has" if owner.id == visit.user_id else "Another account uses"
        form.reject("email", f"{whose} this email address.")


def _register(visit: Visit, form: Form) -> int | None:
    if is_path_taken(visit.db, form["username"]):
        form.reject("username", "This username is taken.")
    _check_email(visit, form)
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


@router.form("/-/profile/emails")
def emails(visit: Visit) -> Response:
    """Posting adds an address."""
    form = visit.form({"email": Email("Email address")})
    listed = other_emails(visit.db, visit.me)
    _check_email(visit, form)
    if form.submitted and len(listed) >= _MOST_EMAILS:
        form.reject("email", f"An account can have at most {_MOST_EMAILS} other addresses. Remove one first.")
    if form.accepted:
        visit.db.insert("user_emails", email=form["email"].lower(), user_id=visit.me.id, created_at=visit.now)
        return visit.redirect(visit.path, "The address was added. Commits that carry it now lead to your profile.")
    return visit.render("account/emails.html", form=form, emails=listed)


@router.post("/-/profile/emails/remove")
def remove_email(visit: Visit) -> Response:
    address = visit.find("user_emails", email=visit.posted.get("address"), user_id=visit.me.id).email
    visit.db.delete("user_emails", email=address)
    return visit.redirect("/-/profile/emails", f"{address} was removed.")


@router.get("/-/profile/personal_access_tokens")
def tokens(visit: Visit) -> Response:
    return visit.render("account/tokens.html")


@router.post("/-/profile/reset_feed_token")
def reset_feed_token(visit: Visit) -> Response:
    visit.db.update("users", visit.me.id, feed_token=token("feed", visit.me.feed_token, visit.me.password_hash))
    return visit.redirect("/-/profile/personal_access_tokens", "Your feed token was reset.")
