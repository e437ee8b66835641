"""Proposing, approving, merging and closing merge requests."""

from starlette.responses import Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.git import GitError
from webenv_sites.gitlab.identities import with_accounts
from webenv_sites.gitlab.proposals import DRAFT, Proposal
from webenv_sites.gitlab.pushes import merge_proposal
from webenv_sites.gitlab.tickets import MERGE_REQUEST, Ticket
from webenv_sites.gitlab.timelines import timeline
from webenv_sites.gitlab.views.branches import branch_choice, deletion_obstacle
from webenv_sites.gitlab.views.discussions import ticket_page
from webenv_sites.gitlab.views.routing import ProjectRouter, TicketRouter
from webenv_sites.gitlab.views.ticket_forms import WORDING, planning_fields
from webenv_sites.gitlab.views.ticket_lists import listing
from webenv_sites.kit import Forbidden, Refusal, Visit

router = ProjectRouter()
ticket_router = TicketRouter(MERGE_REQUEST)


@router.get("/-/merge_requests")
def merge_requests(visit: Visit, project: Project) -> Response:
    return visit.render("tickets/list.html", project=project, listing=listing(visit, MERGE_REQUEST, project))


@router.form("/-/merge_requests/new", login=True)
def new_merge_request(visit: Visit, project: Project) -> Response:
    """First the branches, which go into the address, and then the rest."""
    project.require("push")
    branches = visit.filters(
        {
            "source_branch": branch_choice(project, "Source branch", required=False),
            "target_branch": branch_choice(project, "Target branch", required=False, default=project.default_branch),
        }
    )
    source, target = branches["source_branch"], branches["target_branch"]
    source_id, target_id = project.repository.head(source or ""), project.repository.head(target)
    if source and (obstacle := _opening_obstacle(project, source, target)):
        branches.reject("source_branch", obstacle)
    fields = {**WORDING, **planning_fields(project, MERGE_REQUEST)}
    words = {"title": "New merge request", "button": "Create merge request", "back": project.at("merge_requests")}
    if branches.errors or branches.dropped or not (source_id and target_id):
        if not visit.is_post:
            return visit.render("tickets/branches.html", project=project, form=branches)
        # The branches changed while the form was open. It is shown again, so that its text is not lost.
        form = visit.form(fields)
        obstacle = "" if branches.dropped else branches.errors.get("source_branch", "")
        form.reject("branches", obstacle or "One of the two branches does not exist.")
        return visit.render("tickets/form.html", project=project, form=form, **words)

    commits = project.repository.compare(target_id, source_id).commits
    title = commits[0].title if len(commits) == 1 else source.rpartition("/")[2].replace("-", " ").capitalize()
    form = visit.form(fields, {"title": title})
    if form.accepted:
        request = Ticket.open(visit, project, MERGE_REQUEST, form.values, **branches.values)
        return visit.redirect(request.url, "The merge request was created.")
    return visit.render("tickets/form.html", project=project, form=form, branches=branches, commits=commits, **words)


@ticket_router.form("")
def show(visit: Visit, request: Ticket) -> Response:
    return ticket_page(
        visit,
        request,
        "tickets/merge_request.html",
        proposal=Proposal(request),
        timeline=timeline(request),
        merger=visit.db.first("SELECT name, username FROM users WHERE id = ?", request.merged_by_id),
        source_may_go=not deletion_obstacle(request.project, request.source_branch, but_for=request.id),
    )


@ticket_router.get("/commits")
def commits(visit: Visit, request: Ticket) -> Response:
    proposal = Proposal(request)
    entries = with_accounts(visit.db, proposal.comparison.commits)
    return ticket_page(visit, request, "tickets/commits.html", proposal=proposal, commits=entries)


@ticket_router.post("/merge", login=True)
def merge(visit: Visit, request: Ticket) -> Response:
    project, proposal = request.project, Proposal(request)
    project.require("push")
    if not project.can_push_to(request.target_branch):
        raise Forbidden(f"Only maintainers can merge into {request.target_branch}.")
    if proposal.obstacle or not proposal.source_id:
        raise Refusal(proposal.obstacle)
    _require_seen(visit, proposal, "merged")
    try:
        merge_proposal(visit, proposal, proposal.source_id)
    except GitError as error:
        raise Refusal(str(error)) from error
    if visit.posted.get("delete_source"):
        if obstacle := deletion_obstacle(project, request.source_branch):
            raise Refusal(obstacle)
        project.repository.delete_branch(request.source_branch)
    return visit.redirect(request.url, "The merge request was merged.")


@ticket_router.post("/close", login=True)
def close(visit: Visit, request: Ticket) -> Response:
    request.require_editable()
    if request.state != "opened":
        raise Refusal(f"This merge request is already {request.state}.")
    request.set_state("closed", **Proposal(request).heads)
    return visit.redirect(request.url, "The merge request was closed.")


@ticket_router.post("/reopen", login=True)
def reopen(visit: Visit, request: Ticket) -> Response:
    request.require_editable()
    if request.state != "closed":
        raise Refusal("Only a closed merge request can be reopened.")
    if obstacle := _opening_obstacle(request.project, request.source_branch, request.target_branch):
        raise Refusal(obstacle)
    request.set_state("opened", source_commit_id=None, target_commit_id=None)
    return visit.redirect(request.url, "The merge request was reopened.")


@ticket_router.post("/ready", login=True)
def mark_ready(visit: Visit, request: Ticket) -> Response:
    request.require_editable()
    if marker := DRAFT.match(request.title):
        request.change({"title": request.title[marker.end() :] or request.source_branch})
    return visit.redirect(request.url, "The merge request is marked as ready.")


@ticket_router.post("/approve", login=True)
def approve(visit: Visit, request: Ticket) -> Response:
    _require_approver(request)
    proposal = Proposal(request)
    _require_seen(visit, proposal, "approved")
    approval = {"user_id": visit.me.id, "commit_id": proposal.source_id, **request.key}
    if not visit.db.find("approvals", **approval):
        visit.db.delete("approvals", user_id=visit.me.id, **request.key)
        visit.db.insert("approvals", created_at=visit.now, **approval)
        request.record("approved")
    return visit.redirect(request.url, "You approved this merge request.")


@ticket_router.post("/unapprove", login=True)
def revoke_approval(visit: Visit, request: Ticket) -> Response:
    _require_approver(request)
    if visit.db.delete("approvals", user_id=visit.me.id, **request.key):
        request.record("noted", "revoked their approval")
    return visit.redirect(request.url, "Your approval was revoked.")


def _require_seen(visit: Visit, proposal: Proposal, outcome: str) -> None:
    """The form says which commit its page showed."""
    if visit.posted.get("sha") != proposal.source_id:
        advice = "Review the new commits on the reloaded page, and try again."
        raise Refusal(f"Nothing was {outcome}: the source branch has changed since you opened the page. {advice}")


def _require_approver(request: Ticket) -> None:
    if not Proposal(request).can_approve:
        raise Forbidden("An open merge request can be approved by developers and its reviewers, but not by its author.")


def _opening_obstacle(project: Project, source: str, target: str) -> str:
    if source == target:
        return "The source and the target must be different branches."
    if missing := [branch for branch in (source, target) if not project.repository.head(branch)]:
        return f"The branch {missing[0]} no longer exists."
    same = project.db.find("merge_requests", **project.key, source_branch=source, target_branch=target, state="opened")
    return f"The merge request !{same[0].number} is already open for these branches." if same else ""
