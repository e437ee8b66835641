"""A project's front page, stars, forks and activity."""

from starlette.responses import Response

from webenv_sites.gitlab.access import Project, visible_projects
from webenv_sites.gitlab.activity import feed_page
from webenv_sites.gitlab.git import as_text, licence_of
from webenv_sites.gitlab.views.directories import project_page, user_page
from webenv_sites.gitlab.views.files import folder_view, locate
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import Visit

router = ProjectRouter()

_LICENCE_FILES = ("LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE", "COPYING")


@router.get("")
def overview(visit: Visit, project: Project) -> Response:
    db, visible = visit.db, visible_projects(visit.user, visit.today)
    context = {
        "is_starred": visit.user and db.find("stars", project_id=project.id, user_id=visit.user.id),
        # Not `fork_count`, which would give private forks away.
        "forks": db.value(f"SELECT count(*) FROM projects WHERE forked_from_id = ? AND {visible}", project.id),
        "origin": db.value(f"SELECT path FROM projects WHERE id = ? AND {visible}", project.forked_from_id),
        "host": visit.request.url.hostname,
    }
    if not (head := project.repository.head(project.default_branch)):
        return visit.render("projects/home.html", project=project, folder=None, **context)
    folder = folder_view(locate(project, project.default_branch))
    return visit.render(
        "projects/home.html", project=project, folder=folder, licence=_licence(project, head), **context
    )


@router.post("/-/star", login=True)
def star(visit: Visit, project: Project) -> Response:
    visit.db.run("INSERT OR IGNORE INTO stars VALUES (?, ?, ?)", project.id, visit.me.id, visit.now)
    return visit.back(project.url, f"You starred {project.name}.")


@router.post("/-/unstar", login=True)
def unstar(visit: Visit, project: Project) -> Response:
    visit.db.delete("stars", project_id=project.id, user_id=visit.me.id)
    return visit.back(project.url, f"You took your star from {project.name}.")


@router.get("/-/starrers")
def starrers(visit: Visit, project: Project) -> Response:
    page = user_page(visit, f"id IN (SELECT user_id FROM stars WHERE project_id = {project.id})")
    return visit.render("people.html", project=project, title="Starred by", page=page)


@router.get("/-/forks")
def forks(visit: Visit, project: Project) -> Response:
    page = project_page(visit, f"forked_from_id = {project.id}")
    return visit.render("projects/forks.html", project=project, page=page)


@router.get("/activity")
def activity(visit: Visit, project: Project) -> Response:
    return visit.render("activity.html", project=project, page=feed_page(visit, f"project_id = {project.id}"))


def _licence(project: Project, commit_id: str) -> tuple[str, str] | None:
    """Its name and its file."""
    for path in _LICENCE_FILES:
        if (content := project.repository.read(commit_id, path)) is not None:
            known = licence_of(as_text(content) or "")
            return known.name if known else "Other license", path
    return None
