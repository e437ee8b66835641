"""What the pages of issues and of merge requests share: the discussion, the sidebar and editing."""

from typing import Any

from starlette.responses import Response

from webenv_sites.gitlab.fields import COMMENT
from webenv_sites.gitlab.tickets import Ticket
from webenv_sites.gitlab.views.routing import TicketRouter
from webenv_sites.gitlab.views.ticket_forms import WORDING, current_values, planning_fields
from webenv_sites.kit import Forbidden, Form, NotFound, Visit
from webenv_sites.kit.fields import LongText

router = TicketRouter()


def ticket_page(visit: Visit, ticket: Ticket, template: str, **context: Any) -> Response:
    """The page, or the answer to its comment form."""
    if visit.is_post and not visit.user:
        raise Forbidden("Sign in to comment.")
    form = visit.form({"body": COMMENT})
    if form.accepted:
        ticket.comment(form["body"])
        return visit.redirect(ticket.url, "Your comment was added.")
    fields = planning_fields(ticket.project, ticket.kind, ticket) if ticket.can_plan else {}
    return visit.render(
        template,
        project=ticket.project,
        ticket=ticket,
        author=visit.find("users", id=ticket.author_id),
        milestone=visit.db.first("SELECT * FROM milestones WHERE id = ?", ticket.milestone_id),
        planning=Form(fields, None, current_values(ticket)),
        form=form,
        **context,
    )


@router.form("/edit", login=True)
def edit(visit: Visit, ticket: Ticket) -> Response:
    ticket.require_editable()
    planning = planning_fields(ticket.project, ticket.kind, ticket) if ticket.can_plan else {}
    form = visit.form({**WORDING, **planning}, current_values(ticket))
    if form.accepted:
        ticket.change(form.changes)
        return visit.redirect(ticket.url, f"The {ticket.kind.noun} was updated.")
    words = {"title": f"Edit {ticket.kind.noun} {ticket.reference}", "button": "Save changes"}
    return visit.render("tickets/form.html", project=ticket.project, form=form, back=ticket.url, **words)


@router.post("/set/{name}", login=True)
def set_fact(visit: Visit, ticket: Ticket, name: str) -> Response:
    ticket.project.require(ticket.kind.planner)
    fields = planning_fields(ticket.project, ticket.kind, ticket)
    if name not in fields:
        raise NotFound
    ticket.change(visit.accepted_form({name: fields[name]}, current_values(ticket)).changes)
    return visit.done(ticket.url, f"{fields[name].label} saved.")


@router.post("/join/{part}", login=True)
def assign_myself(visit: Visit, ticket: Ticket, part: str) -> Response:
    ticket.project.require(ticket.kind.planner)
    if part not in ticket.kind.parts:
        raise NotFound
    ticket.change({part: [*ticket.ids(part), visit.me.id]})
    return visit.done(ticket.url, f"You are among the {part}.")


@router.form("/comments/{comment_id:int}/edit", login=True)
def edit_comment(visit: Visit, ticket: Ticket, comment_id: int) -> Response:
    comment = visit.find("comments", id=comment_id, **ticket.key)
    if comment.author_id != visit.me.id:
        raise Forbidden("Only its author can edit a comment.")
    form = visit.form({"body": LongText("Comment", longest=COMMENT.longest)}, comment)
    if not form.accepted:
        return visit.render("tickets/comment_form.html", project=ticket.project, form=form, back=ticket.url)
    if form.changes:
        written_at = comment.edited_at or comment.created_at
        visit.db.insert("comment_versions", comment_id=comment.id, body=comment.body, written_at=written_at)
        visit.db.update("comments", comment.id, body=form["body"], edited_at=visit.now)
        ticket.follow_mentions(form["body"], before=comment.body)
    return visit.redirect(ticket.url, "The comment was updated.")


@router.post("/comments/{comment_id:int}/delete", login=True)
def delete_comment(visit: Visit, ticket: Ticket, comment_id: int) -> Response:
    comment = visit.find("comments", id=comment_id, **ticket.key)
    if comment.author_id != visit.me.id:
        ticket.project.require("manage")
    visit.db.delete("comments", id=comment.id)
    if comment.thread_id and not visit.db.find("comments", thread_id=comment.thread_id):
        visit.db.delete("threads", id=comment.thread_id)
    return visit.back(ticket.url, "The comment was deleted.")
