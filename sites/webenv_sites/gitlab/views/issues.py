"""A project's issues."""

from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.tickets import ISSUE, Ticket
from webenv_sites.gitlab.timelines import related_requests, timeline
from webenv_sites.gitlab.views import ticket_forms
from webenv_sites.gitlab.views.discussions import ticket_page
from webenv_sites.gitlab.views.routing import ProjectRouter, TicketRouter
from webenv_sites.gitlab.views.ticket_lists import listing
from webenv_sites.kit import Fields, Form, Visit, counted
from webenv_sites.kit.fields import Choice

router = ProjectRouter()
ticket_router = TicketRouter(ISSUE)

_NONE = 0
"""In the bulk form, the choice that clears a value."""


@router.form("/-/issues")
def issues(visit: Visit, project: Project) -> Response:
    """Posting is a bulk edit."""
    if visit.is_post:
        project.require("plan")
    bulk = visit.form(_bulk_fields(project)) if project.can("plan") else None
    if bulk and bulk.accepted:
        tickets = [Ticket(visit, project, ISSUE, number) for number in visit.posted.ids("numbers")]
        if not tickets:
            bulk.reject("new_state", "Tick at least one issue in the list.")
        elif not bulk.changes:
            bulk.reject("new_state", "Choose at least one change.")
        else:
            for ticket in tickets:
                _bulk_edit(ticket, bulk)
            return visit.redirect(visit.url, f"{counted(len(tickets), 'issue')} updated.")
    return visit.render("tickets/list.html", project=project, listing=listing(visit, ISSUE, project), bulk=bulk)


@router.form("/-/issues/new", login=True)
def new_issue(visit: Visit, project: Project) -> Response:
    planning = ticket_forms.planning_fields(project, ISSUE) if project.can("plan") else {}
    form = visit.form({**ticket_forms.WORDING, **planning})
    if form.accepted:
        return visit.redirect(Ticket.open(visit, project, ISSUE, form.values).url, "The issue was created.")
    words = {"title": "New issue", "button": "Create issue"}
    return visit.render("tickets/form.html", project=project, form=form, back=project.at("issues"), **words)


@ticket_router.form("")
def show(visit: Visit, issue: Ticket) -> Response:
    return ticket_page(visit, issue, "tickets/issue.html", timeline=timeline(issue), related=related_requests(issue))


@ticket_router.post("/close", login=True)
def close(visit: Visit, issue: Ticket) -> Response:
    issue.require_editable()
    issue.set_state("closed")
    return visit.redirect(issue.url, "The issue was closed.")


@ticket_router.post("/reopen", login=True)
def reopen(visit: Visit, issue: Ticket) -> Response:
    issue.require_editable()
    issue.set_state("opened")
    return visit.redirect(issue.url, "The issue was reopened.")


@ticket_router.post("/delete", login=True)
def delete(visit: Visit, issue: Ticket) -> Response:
    issue.project.require("own")
    visit.db.delete("issues", id=issue.id)
    return visit.redirect(issue.project.at("issues"), "The issue was deleted.")


def _bulk_fields(project: Project) -> Fields:
    labels = ticket_forms.label_options(project)
    choices: dict[str, tuple[str, Mapping[Any, str]]] = {
        "new_state": ("Set status", ISSUE.states),
        "assignee": ("Set assignee", {_NONE: "Unassigned", **ticket_forms.person_options(project.members)}),
        "milestone": ("Set milestone", {_NONE: "No milestone", **ticket_forms.milestone_options(project)}),
        "add_label": ("Add label", labels),
        "remove_label": ("Remove label", labels),
    }
    return {
        name: Choice(label, options=options, required=False, blank="No change")
        for name, (label, options) in choices.items()
    }


def _bulk_edit(issue: Ticket, form: Form) -> None:
    if form["assignee"] is not None:
        issue.change({"assignees": [form["assignee"]] if form["assignee"] != _NONE else []})
    if form["milestone"] is not None:
        issue.change({"milestone_id": form["milestone"] or None})
    issue.change({"labels": {*issue.ids("labels"), form["add_label"]} - {form["remove_label"], None}})
    if form["new_state"]:
        issue.set_state(form["new_state"])
