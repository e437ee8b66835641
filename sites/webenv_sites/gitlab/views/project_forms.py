"""Making, forking, changing and deleting projects."""

from collections.abc import Mapping

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.access import Project, is_wider, unexpired
from webenv_sites.gitlab.activity import record
from webenv_sites.gitlab.fields import VISIBILITY, Slug, chosen_slug
from webenv_sites.gitlab.git import STARTERS
from webenv_sites.gitlab.pushes import commit_files
from webenv_sites.gitlab.views.branches import branch_choice
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import Fields, Form, Router, Visit
from webenv_sites.kit.fields import Choice, Field, LongText, Radios, Text

router = Router(login=True)
project_router = ProjectRouter(login=True)

_NAME = Text("Project name")
_DESCRIPTION = LongText("Project description", required=False, longest=2000)
_START = Radios(
    "Start from",
    options={
        "blank": "Blank project",
        "readme": "Blank project with a README",
        **{key: starter.name for key, starter in STARTERS.items()},
    },
    default="blank",
)
_APPROVALS = Choice(
    "Approvals required",
    options=range(4),
    required=False,
    default=0,
    hint="A merge request needs this many approvals of its latest commit before it can be merged.",
)


class _Topics(Text):
    def parse(self, entered: str) -> str:
        topics = (topic.strip() for topic in super().parse(entered).split(","))
        return ", ".join(dict.fromkeys(topic for topic in topics if topic))


@router.form("/projects/new")
def new_project(visit: Visit) -> Response:
    namespaces = _namespaces(visit)
    wanted = visit.query.get("namespace")
    initial = {"namespace": wanted} if wanted in namespaces else {}
    form = visit.form({**_fields(visit, namespaces), "start": _START}, initial)
    if not (project := _create(visit, form, namespaces)):
        return visit.render("projects/new.html", form=form, starters=STARTERS)
    if starter := STARTERS.get(form["start"]):
        commit_files(visit, project, project.default_branch, starter.files(project.name), starter.message)
    elif form["start"] == "readme":
        readme = f"# {project.name}\n\n{project.description}".strip() + "\n"
        commit_files(visit, project, project.default_branch, {"README.md": readme}, "Initial commit")
    return visit.redirect(project.url, f"The project {project.name} was created.")


@project_router.form("/-/forks/new")
def fork(visit: Visit, project: Project) -> Response:
    namespaces = _namespaces(visit)
    initial = {name: project[name] for name in ("name", "description", "visibility")}
    form = visit.form(_fields(visit, namespaces), initial | {"slug": project.path.partition("/")[2]})
    _check_origin(form, project.visibility)
    inherited = {"forked_from_id": project.id, "topics": project.topics, "default_branch": project.default_branch}
    if not (copy := _create(visit, form, namespaces, **inherited)):
        words = {"title": "Fork project", "button": "Fork project"}
        return visit.render("form.html", project=project, form=form, back=project.url, **words)
    project.repository.fork(copy.id)
    return visit.redirect(copy.url, "The project was forked.")


@project_router.form("/edit")
def settings(visit: Visit, project: Project) -> Response:
    project.require("manage")
    topics = _Topics("Topics", required=False, longest=300, hint="Separate them with commas.")
    fields: dict[str, Field] = {"name": _NAME, "description": _DESCRIPTION, "topics": topics}
    if project.repository.branches():
        fields["default_branch"] = branch_choice(project, "Default branch", default=project.default_branch)
    fields["approvals_required"] = _APPROVALS
    if project.can("own"):
        fields["visibility"] = VISIBILITY
    form = visit.form(fields, project)
    if "visibility" in form.changes:
        _check_visibility(form, project.group_visibility)
        if is_wider(form["visibility"], project.visibility):
            _check_origin(form, visit.db.value("SELECT visibility FROM projects WHERE id = ?", project.forked_from_id))
    if form.accepted:
        visit.save("projects", project.id, form)
        return visit.redirect(visit.path, "The project was updated.")
    return visit.render("settings.html", project=project, space=project, form=form)


@project_router.post("/-/destroy")
def delete_project(visit: Visit, project: Project) -> Response:
    project.require("own")
    visit.db.delete("projects", id=project.id)
    return visit.redirect("/dashboard/projects", f"The project {project.name} was deleted.")


def _namespaces(visit: Visit) -> dict[str, Row | None]:
    """Where the visitor may make a project: under their own name, or in a group that they maintain."""
    groups = visit.db.all(
        "SELECT groups.* FROM groups JOIN group_members ON group_id = id"
        f" WHERE user_id = ? AND role IN ('maintainer', 'owner') AND {unexpired(visit.today)} ORDER BY path",
        visit.me.id,
    )
    return {visit.me.username: None, **{group.path: group for group in groups}}


def _fields(visit: Visit, namespaces: Mapping[str, Row | None]) -> Fields:
    return {
        "name": _NAME,
        "namespace": Choice("Namespace", options=list(namespaces), default=visit.me.username),
        "slug": Slug("Project slug", required=False, hint="Leave it empty to make one from the name."),
        "description": _DESCRIPTION,
        "visibility": VISIBILITY,
    }


def _check_visibility(form: Form, of_group: str | None) -> None:
    if of_group and is_wider(form["visibility"], of_group):
        form.reject("visibility", f"The group is {of_group}, and its projects cannot be more visible than that.")


def _check_origin(form: Form, of_origin: str | None) -> None:
    if of_origin and is_wider(form["visibility"], of_origin):
        form.reject("visibility", f"The original is {of_origin}, and a fork cannot be more visible than that.")


def _create(visit: Visit, form: Form, namespaces: Mapping[str, Row | None], **more: object) -> Project | None:
    if not form.submitted:
        return None
    group, path = namespaces[form["namespace"]], f"{form['namespace']}/{chosen_slug(form)}"
    _check_visibility(form, group.visibility if group else None)
    if visit.db.find("projects", path=path):
        form.reject("slug", f"There is already a project at {path}.")
    if not form.accepted:
        return None
    more |= {"group_id": group.id} if group else {"owner_id": visit.me.id}
    more |= {name: form[name] for name in ("name", "description", "visibility")}
    record(visit, visit.db.insert("projects", path=path, created_at=visit.now, updated_at=visit.now, **more), "created")
    return Project(visit, path)
