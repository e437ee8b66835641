"""A project's milestones."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.fields import DESCRIPTION
from webenv_sites.gitlab.tickets import KINDS
from webenv_sites.gitlab.views.labels import check_name
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.gitlab.views.ticket_lists import described
from webenv_sites.kit import Fields, Form, NotFound, Visit
from webenv_sites.kit.fields import Choice, Date, Text

router = ProjectRouter()

_FIELDS: Fields = {
    "title": Text("Title", longest=255),
    "start_date": Date("Start date", required=False),
    "due_date": Date("Due date", required=False),
    "description": DESCRIPTION,
}
_STATES = {"active": "Open", "closed": "Closed", "all": "All"}
_WITH_PROGRESS = """
SELECT *, (SELECT count(*) FROM issues WHERE milestone_id = milestones.id) AS issues,
    (SELECT count(*) FROM issues WHERE milestone_id = milestones.id AND state = 'closed') AS closed
FROM milestones WHERE project_id = ?
"""
_MOST_LISTED = 30


@router.get("/-/milestones")
def milestones(visit: Visit, project: Project) -> Response:
    filters = visit.filters({"state": Choice("State", options=_STATES, required=False, default="active")})
    rows = visit.db.all(f"{_WITH_PROGRESS} ORDER BY due_date NULLS LAST, number", project.id)
    by_state = {state: [row for row in rows if state in (row.state, "all")] for state in _STATES}
    return visit.render("planning/milestones.html", project=project, filters=filters, by_state=by_state)


@router.form("/-/milestones/new", login=True)
def new_milestone(visit: Visit, project: Project) -> Response:
    form = _form(visit, project, None)
    if form.accepted:
        number = project.last_milestone_number + 1
        visit.db.insert("milestones", project_id=project.id, number=number, created_at=visit.now, **form.values)
        return visit.redirect(project.at("milestones", number), "The milestone was created.")
    words = {"title": "New milestone", "button": "Create milestone"}
    return visit.render("planning/milestone_form.html", project=project, form=form, **words)


@router.get("/-/milestones/{number:int}")
def show_milestone(visit: Visit, project: Project, number: int) -> Response:
    if not (milestone := visit.db.first(f"{_WITH_PROGRESS} AND number = ?", project.id, number)):
        raise NotFound
    order = "tickets.state DESC, tickets.number DESC"
    sections = []
    for kind in KINDS:
        sql = f"SELECT id FROM {kind.table} AS tickets WHERE milestone_id = ? ORDER BY {order}"
        ids = visit.db.all(sql, milestone.id)
        sections.append((kind, len(ids), described(visit.db, kind, ids[:_MOST_LISTED])))
    return visit.render("planning/milestone.html", project=project, milestone=milestone, sections=sections)


@router.form("/-/milestones/{number:int}/edit", login=True)
def edit_milestone(visit: Visit, project: Project, number: int) -> Response:
    milestone = visit.find("milestones", project_id=project.id, number=number)
    form = _form(visit, project, milestone)
    if form.accepted:
        visit.save("milestones", milestone.id, form)
        return visit.redirect(project.at("milestones", number), "The milestone was updated.")
    words = {"title": "Edit milestone", "button": "Save changes"}
    return visit.render("planning/milestone_form.html", project=project, form=form, **words)


@router.post("/-/milestones/{number:int}/close", login=True)
def close_milestone(visit: Visit, project: Project, number: int) -> Response:
    visit.db.update("milestones", _changeable(visit, project, number), state="closed")
    return visit.back(project.at("milestones"), "The milestone was closed.")


@router.post("/-/milestones/{number:int}/reopen", login=True)
def reopen_milestone(visit: Visit, project: Project, number: int) -> Response:
    visit.db.update("milestones", _changeable(visit, project, number), state="active")
    return visit.back(project.at("milestones"), "The milestone was reopened.")


@router.post("/-/milestones/{number:int}/delete", login=True)
def delete_milestone(visit: Visit, project: Project, number: int) -> Response:
    visit.db.delete("milestones", id=_changeable(visit, project, number))
    return visit.redirect(project.at("milestones"), "The milestone was deleted.")


def _changeable(visit: Visit, project: Project, number: int) -> int:
    project.require("plan")
    return int(visit.find("milestones", project_id=project.id, number=number).id)


def _form(visit: Visit, project: Project, milestone: Row | None) -> Form:
    project.require("plan")
    form = visit.form(_FIELDS, milestone)
    check_name(project, form, "milestones", "title", milestone)
    if form.submitted and form["start_date"] and form["due_date"] and form["due_date"] < form["start_date"]:
        form.reject("due_date", "The due date cannot be before the start date.")
    return form
