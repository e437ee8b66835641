"""Listing, making, protecting and deleting branches."""

from starlette.responses import Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.git import GitError
from webenv_sites.gitlab.views.directories import PAGE_SIZE
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import PAGE, Refusal, Visit, Where, paginate
from webenv_sites.kit.fields import Choice, Text

router = ProjectRouter()


def branch_choice(project: Project, label: str, *, default: str | None = None, required: bool = True) -> Choice:
    names = [branch.name for branch in project.repository.branches()]
    return Choice(label, options=names, default=default, required=required, blank="Select a branch")


def deletion_obstacle(project: Project, name: str, *, but_for: int | None = None) -> str:
    """Why a branch must stay, if it must. `but_for` is the id of a merge request that does not count."""
    if name == project.default_branch:
        return "The default branch cannot be deleted."
    if project.db.find("branches", project_id=project.id, name=name, protected=1):
        return "A protected branch cannot be deleted."
    sql = "SELECT number FROM merge_requests WHERE project_id = ? AND state = 'opened' AND id IS NOT ?"
    number = project.db.value(f"{sql} AND ? IN (source_branch, target_branch)", project.id, but_for, name)
    return f"The open merge request !{number} uses this branch. Merge or close it first." if number else ""


@router.get("/-/branches")
def branches(visit: Visit, project: Project) -> Response:
    filters = visit.filters({"search": Text("Filter by branch name", required=False), "page": PAGE})
    where = Where("project_id = ?", project.id)
    where.given("instr(lower(name), lower(?))", filters["search"])
    sql = f"""
        SELECT name, protected, commit_id, message, author_name, authored_at, name = ? AS is_default,
            (SELECT number FROM merge_requests WHERE project_id = branches.project_id AND source_branch = name
                AND state = 'opened') AS request
        FROM branches JOIN commits ON id = commit_id WHERE {where}"""
    order = "is_default DESC, authored_at DESC, name"
    page = paginate(visit.db, filters, sql, project.default_branch, *where.parameters, order=order, size=PAGE_SIZE)
    return visit.render("code/branches.html", project=project, page=page)


@router.form("/-/branches/new", login=True)
def new_branch(visit: Visit, project: Project) -> Response:
    project.require("push")
    origin = branch_choice(project, "Create from", default=project.default_branch)
    form = visit.form({"name": Text("Branch name", longest=255), "origin": origin})
    if form.accepted and (commit_id := project.repository.head(form["origin"])):
        try:
            project.repository.create_branch(form["name"], commit_id)
            return visit.redirect(project.at("tree", form["name"]), "The branch was created.")
        except GitError as error:
            form.reject("name", str(error))
    words = {"title": "New branch", "button": "Create branch"}
    return visit.render("form.html", project=project, form=form, back=project.at("branches"), **words)


@router.post("/-/branches/delete/{name:path}", login=True)
def delete_branch(visit: Visit, project: Project, name: str) -> Response:
    project.require("push")
    visit.find("branches", project_id=project.id, name=name)
    if obstacle := deletion_obstacle(project, name):
        raise Refusal(obstacle)
    project.repository.delete_branch(name)
    return visit.back(project.at("branches"), f"The branch {name} was deleted.")


@router.post("/-/branches/protect/{name:path}", login=True)
def protect(visit: Visit, project: Project, name: str) -> Response:
    return _set_protection(visit, project, name, protected=True)


@router.post("/-/branches/unprotect/{name:path}", login=True)
def unprotect(visit: Visit, project: Project, name: str) -> Response:
    return _set_protection(visit, project, name, protected=False)


def _set_protection(visit: Visit, project: Project, name: str, *, protected: bool) -> Response:
    project.require("manage")
    visit.find("branches", project_id=project.id, name=name)
    visit.db.update("branches", {"project_id": project.id, "name": name}, protected=protected)
    return visit.back(project.at("branches"), f"The branch {name} is {'now' if protected else 'no longer'} protected.")
