"""Staff accounts: their roles, and one's own password."""

from starlette.responses import Response

from webenv_sites.admin.roles import RIGHTS, ROLES, require, role_has
from webenv_sites.kit import Router, Visit, change_password
from webenv_sites.kit.fields import Choice

router = Router(login=True)

_ROLE = {"role": Choice("Role", options=ROLES, default="support")}


@router.get("/staff")
def staff_list(visit: Visit) -> Response:
    require(visit, "staff")
    rights = {words: [role_has(role, right) for role in ROLES] for right, (words, _) in RIGHTS.items()}
    return visit.render("staff.html", staff=visit.db.all("SELECT * FROM staff ORDER BY name"), rights=rights)


@router.form("/staff/{staff_id:int}")
def edit_role(visit: Visit, staff_id: int) -> Response:
    require(visit, "staff")
    member = visit.find("staff", id=staff_id)
    form = visit.form(_ROLE, member)
    if form.changes and member.id == visit.me.id:
        form.reject("role", "Another manager has to change your own role.")
    if form.accepted:
        visit.save("staff", member.id, form)
        return visit.redirect("/staff", f"The role of {member.name} has been saved.")
    trail = [("Staff", "/staff")]
    return visit.render("form.html", form=form, title=member.name, button="Save role", note=member.email, trail=trail)


@router.form("/password")
def password(visit: Visit) -> Response:
    form = change_password(visit)
    if form.accepted:
        return visit.redirect("/", "Your password has been changed.")
    trail = [("Dashboard", "/")]
    return visit.render("form.html", form=form, title="Change password", button="Save password", note="", trail=trail)
