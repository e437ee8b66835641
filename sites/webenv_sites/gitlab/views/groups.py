"""Groups: their pages, and making, changing and deleting them."""

from starlette.responses import Response

from webenv_sites.gitlab.access import Group, is_wider
from webenv_sites.gitlab.fields import VISIBILITY, Slug, chosen_slug, is_path_taken
from webenv_sites.gitlab.tickets import ISSUE, MERGE_REQUEST
from webenv_sites.gitlab.views.directories import project_page
from webenv_sites.gitlab.views.routing import insist_on_spelling
from webenv_sites.gitlab.views.ticket_lists import listing
from webenv_sites.kit import Fields, Router, Visit
from webenv_sites.kit.fields import LongText, Text

router = Router()

_NEW: Fields = {
    "name": Text("Group name"),
    "slug": Slug("Group URL", required=False, hint="The end of its address. Leave it empty to make one from the name."),
    "description": LongText("Description", required=False, longest=500),
    "visibility": VISIBILITY,
}
_SETTINGS = {name: field for name, field in _NEW.items() if name != "slug"}


def find_group(visit: Visit, path: str) -> Group:
    group = Group(visit, path)
    insist_on_spelling(visit, f"/groups/{path}/", f"/groups/{group.path}/")
    return group


def group_home(visit: Visit, path: str) -> Response:
    group = Group(visit, path)
    insist_on_spelling(visit, f"/{path}", group.url)
    return visit.render("groups/home.html", group=group, page=project_page(visit, f"group_id = {group.id}"))


@router.form("/groups/new", login=True)
def new_group(visit: Visit) -> Response:
    form = visit.form(_NEW)
    path = chosen_slug(form) if form.submitted else ""
    if path and is_path_taken(visit.db, path):
        form.reject("slug", f"The address “{path}” is taken.")
    if not form.accepted:
        return visit.render("form.html", form=form, title="New group", button="Create group", back="/dashboard/groups")
    group_id = visit.db.insert("groups", path=path, created_at=visit.now, **{name: form[name] for name in _SETTINGS})
    visit.db.insert("group_members", group_id=group_id, user_id=visit.me.id, role="owner", created_at=visit.now)
    return visit.redirect(f"/{path}", f"The group {form['name']} was created.")


@router.get("/groups/{path}/-/issues")
def group_issues(visit: Visit, path: str) -> Response:
    group = find_group(visit, path)
    return visit.render("tickets/list.html", group=group, listing=listing(visit, ISSUE, group_id=group.id))


@router.get("/groups/{path}/-/merge_requests")
def group_merge_requests(visit: Visit, path: str) -> Response:
    group = find_group(visit, path)
    return visit.render("tickets/list.html", group=group, listing=listing(visit, MERGE_REQUEST, group_id=group.id))


@router.form("/groups/{path}/-/edit", login=True)
def edit_group(visit: Visit, path: str) -> Response:
    group = find_group(visit, path)
    group.require("own")
    form = visit.form(_SETTINGS, group)
    if "visibility" in form.changes:
        projects = visit.db.find("projects", group_id=group.id)
        if wider := [project for project in projects if is_wider(project.visibility, form["visibility"])]:
            form.reject("visibility", f"The project {wider[0].name} is {wider[0].visibility}. Narrow it first.")
    if form.accepted:
        visit.save("groups", group.id, form)
        return visit.redirect(visit.path, "The group was updated.")
    return visit.render("settings.html", group=group, space=group, form=form)


@router.post("/groups/{path}/-/destroy", login=True)
def delete_group(visit: Visit, path: str) -> Response:
    group = find_group(visit, path)
    group.require("own")
    visit.db.delete("groups", id=group.id)
    return visit.redirect("/dashboard/groups", f"The group {group.name} was deleted.")
