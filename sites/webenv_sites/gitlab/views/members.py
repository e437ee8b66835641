"""The members of a project or a group."""

from dataclasses import dataclass
from datetime import date

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.gitlab.access import LEVELS, Ability, Group, Project, Space
from webenv_sites.gitlab.activity import record
from webenv_sites.gitlab.fields import People
from webenv_sites.gitlab.notifications import notify
from webenv_sites.gitlab.views.groups import find_group
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import Fields, Forbidden, Form, NotFound, Refusal, Router, Visit, counted, day
from webenv_sites.kit.fields import Choice, Date, Invalid, Text

router = Router()
project_router = ProjectRouter()

_FILTERS = {
    "search": Text("Filter members", required=False),
    "with_role": Choice("With role", options={role: role.capitalize() for role in LEVELS}, required=False, blank="Any"),
}


@dataclass(frozen=True, kw_only=True)
class _Expiry(Date):
    today: date
    required: bool = False

    def parse(self, entered: str) -> str:
        if (last_day := super().parse(entered)) <= str(self.today):
            raise Invalid("Choose a date after today.")
        return last_day


_NEEDS_AN_OWNER = "A group needs an owner. Make someone else an owner first."


@project_router.form("/-/project_members")
def project_members(visit: Visit, project: Project) -> Response:
    return _members(visit, project)


@project_router.post("/-/project_members/{username}/{change}", login=True)
def change_project_member(visit: Visit, project: Project, username: str, change: str) -> Response:
    return _change(visit, project, username, change)


@router.form("/groups/{path}/-/group_members")
def group_members(visit: Visit, path: str) -> Response:
    return _members(visit, find_group(visit, path))


@router.post("/groups/{path}/-/group_members/{username}/{change}", login=True)
def change_group_member(visit: Visit, path: str, username: str, change: str) -> Response:
    return _change(visit, find_group(visit, path), username, change)


def _needed(space: Space) -> Ability:
    return "own" if isinstance(space, Group) else "manage"


def _role_field(space: Space) -> Choice:
    """Nobody hands out a role above their own."""
    roles = {role: role.capitalize() for role, level in LEVELS.items() if level <= space.level}
    return Choice("Role", options=roles, default="guest")


def _expiry_field(visit: Visit) -> Fields:
    return {"expires_on": _Expiry("Access expiration date", today=visit.today)}


def _members(visit: Visit, space: Space) -> Response:
    """Posting invites people or, from a member's own row, changes their role."""
    if visit.is_post:
        space.require(_needed(space))
    filters = visit.filters(_FILTERS)
    invitation = {"people": People("People", db=visit.db), "role": _role_field(space), **_expiry_field(visit)}
    if username := visit.posted.get("member"):
        person, form = visit.find("users", username=username), Form(invitation)
        new_role = _change_role(visit, space, person)
        if new_role.accepted:
            return visit.redirect(visit.url, f"{person.name} is now {new_role['role'].capitalize()}.")
        refused_roles = {person.id: new_role}
    else:
        form, refused_roles = visit.form(invitation), {}
    if form.accepted:
        _invite(visit, space, form)
    if form.accepted:
        return visit.redirect(visit.path, f"{counted(len(form['people']), 'member')} added.")
    members = [
        member
        for member in space.members
        if filters["search"].casefold() in f"{member.name} @{member.username}".casefold()
        and filters["with_role"] in (None, member.role)
    ]
    direct = {row.user_id: LEVELS[row.role] for row in visit.db.find(space.members_table, **space.key)}
    context = {"space": space, space.noun: space, "can_invite": space.can(_needed(space))}
    forms = {"form": form, "filters": filters, "refused_roles": refused_roles}
    return visit.render("members.html", members=members, direct=direct, **forms, **context)


def _invite(visit: Visit, space: Space, form: Form) -> None:
    present = {member.username: member for member in space.members}
    for username in form["people"]:
        member = present.get(username)
        if member and (member.source != "group" or member.level >= LEVELS[form["role"]]):
            form.reject("people", f"{member.name} is already a member, as {member.role.capitalize()}.")
            return
    for username in form["people"]:
        key = {**space.key, "user_id": visit.find("users", username=username).id}
        # A membership that has expired, or that the group's outranks, is replaced.
        visit.db.delete(space.members_table, **key)
        visit.db.insert(
            space.members_table, **key, role=form["role"], expires_on=form["expires_on"], created_at=visit.now
        )
        if isinstance(space, Project):
            record(visit, space.id, "joined", user_id=key["user_id"])
        until = f", until {day(form['expires_on'])}" if form["expires_on"] else ""
        news = f"added you to the {space.noun} {space.path} as {form['role'].capitalize()}{until}"
        notify(visit, space, [key["user_id"]], f"Access to {space.name} was granted", news, space.url)


def _change_role(visit: Visit, space: Space, person: Row) -> Form:
    """The form for it. If that is `accepted`, the role has been saved."""
    key, form = _membership_key(visit, space, person), visit.form({"role": _role_field(space)})
    if form.accepted and form["role"] != "owner" and _is_last_owner(space, person):
        form.reject("role", _NEEDS_AN_OWNER)
    if form.accepted:
        visit.db.update(space.members_table, key, role=form["role"])
    return form


def _change(visit: Visit, space: Space, username: str, change: str) -> Response:
    person = visit.find("users", username=username)
    is_leaving = change == "remove" and person.id == visit.me.id
    if not is_leaving:
        space.require(_needed(space))
    key = _membership_key(visit, space, person)
    if _is_last_owner(space, person):
        raise Refusal(_NEEDS_AN_OWNER)
    if change == "remove":
        visit.db.delete(space.members_table, **key)
        if is_leaving:
            return visit.redirect(f"/dashboard/{space.noun}s", f"You left {space.name}.")
        return visit.back(space.url, f"{person.name} was removed.")
    if change == "expiry":
        if person.id == visit.me.id:
            raise Forbidden("You cannot change the expiration date of your own access.")
        last_day = visit.accepted_form(_expiry_field(visit))["expires_on"]
        visit.db.update(space.members_table, key, expires_on=last_day)
        return JSONResponse({"value": last_day or "", "message": "The expiration date was saved."})
    raise NotFound


def _membership_key(visit: Visit, space: Space, person: Row) -> dict[str, int]:
    """That of a direct member whom the visitor does not rank below."""
    key = {**space.key, "user_id": person.id}
    if LEVELS[visit.find(space.members_table, **key).role] > space.level:
        raise Forbidden("You cannot change a member whose role is above your own.")
    return key


def _is_last_owner(space: Space, person: Row) -> bool:
    owners = [member.id for member in space.members if member.role == "owner"]
    return isinstance(space, Group) and owners == [person.id]
