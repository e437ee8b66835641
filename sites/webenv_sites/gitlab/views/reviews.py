"""A merge request's changes, and the threads on their lines."""

from collections import defaultdict

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.fields import COMMENT
from webenv_sites.gitlab.proposals import Proposal
from webenv_sites.gitlab.tickets import MERGE_REQUEST, Ticket
from webenv_sites.gitlab.timelines import threads
from webenv_sites.gitlab.views.discussions import ticket_page
from webenv_sites.gitlab.views.routing import TicketRouter
from webenv_sites.kit import Forbidden, Refusal, Visit

router = TicketRouter(MERGE_REQUEST)


@router.get("/diffs")
def changes(visit: Visit, request: Ticket) -> Response:
    proposal = Proposal(request)
    on_lines = defaultdict(list)
    # With the text in the key, a thread whose line has since changed shows only in the overview.
    for thread in threads(request):
        on_lines[thread.path, thread.old_line, thread.new_line, thread.line_text].append(thread)
    return ticket_page(visit, request, "tickets/changes.html", proposal=proposal, on_lines=dict(on_lines))


@router.post("/threads", login=True)
def start_thread(visit: Visit, request: Ticket) -> Response:
    body, path = visit.accepted_form({"body": COMMENT})["body"], visit.posted.get("path")
    lines = (
        line for diff in Proposal(request).diffs if diff.path == path for hunk in diff.hunks for line in hunk.lines
    )
    for line in lines:
        if f"{line.old_number or ''}:{line.new_number or ''}" == visit.posted.get("line"):
            where = {"path": path, "old_line": line.old_number, "new_line": line.new_number, "line_text": line.text}
            request.comment(body, visit.db.insert("threads", created_at=visit.now, **where, **request.key))
            return visit.done(request.url, "Your comment was added.")
    raise Refusal("This line is no longer among the changes. Reload the page.")


@router.post("/threads/{thread_id:int}/reply", login=True)
def reply(visit: Visit, request: Ticket, thread_id: int) -> Response:
    thread = visit.find("threads", id=thread_id, **request.key)
    request.comment(visit.accepted_form({"body": COMMENT})["body"], thread.id)
    return visit.done(request.url, "Your reply was added.")


@router.post("/threads/{thread_id:int}/resolve", login=True)
def resolve(visit: Visit, request: Ticket, thread_id: int) -> Response:
    thread = _resolvable(visit, request, thread_id)
    visit.db.update("threads", thread.id, resolved_by_id=thread.resolved_by_id or visit.me.id)
    return visit.done(request.url, "The thread was resolved.")


@router.post("/threads/{thread_id:int}/unresolve", login=True)
def unresolve(visit: Visit, request: Ticket, thread_id: int) -> Response:
    visit.db.update("threads", _resolvable(visit, request, thread_id).id, resolved_by_id=None)
    return visit.done(request.url, "The thread was reopened.")


def _resolvable(visit: Visit, request: Ticket, thread_id: int) -> Row:
    if not request.is_editable:
        raise Forbidden("Only developers and the merge request's author can resolve its threads.")
    return visit.find("threads", id=thread_id, **request.key)
