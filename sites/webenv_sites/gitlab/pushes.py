"""Committing and merging as the visitor, with all that follows for timelines and issues. Callers check permissions."""

from collections.abc import Mapping

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.activity import record
from webenv_sites.gitlab.git import Author
from webenv_sites.gitlab.proposals import Proposal
from webenv_sites.gitlab.references import issues_closed_by, note_mentions
from webenv_sites.gitlab.tickets import ISSUE, Ticket
from webenv_sites.kit import Visit

Files = Mapping[str, str | bytes | None]


def commit_files(visit: Visit, project: Project, branch: str, files: Files, message: str) -> None:
    commit_id = project.repository.commit(branch, files, message, _signature(visit), visit.clock.now)
    _record_push(visit, project, branch, [commit_id])
    note_mentions(visit, project.id, message, commit_id=commit_id)
    if branch == project.default_branch:
        for issue in issues_closed_by(visit.db, project.id, [message]):
            Ticket(visit, project, ISSUE, issue.number).set_state("closed", commit_id=commit_id)


def merge_proposal(visit: Visit, proposal: Proposal, source_id: str) -> None:
    request = proposal.request
    project = request.project
    message = f"Merge branch '{request.source_branch}' into '{request.target_branch}'\n\n{request.title}"
    message += f"\n\nSee merge request {project.path}{request.reference}"
    brought = [commit.id for commit in reversed(proposal.comparison.commits)]
    solved = proposal.closes
    merge_id = project.repository.merge(request.target_branch, source_id, message, _signature(visit), visit.clock.now)
    request.set_state("merged", merge_commit_id=merge_id, merged_by_id=visit.me.id, **proposal.heads)
    _record_push(visit, project, request.target_branch, [*brought, merge_id])
    for issue in solved:
        Ticket(visit, project, ISSUE, issue.number).set_state("closed", via=request.reference)


def _signature(visit: Visit) -> Author:
    return Author(visit.me.name, visit.me.email)


def _record_push(visit: Visit, project: Project, branch: str, commit_ids: list[str]) -> None:
    record(visit, project.id, "pushed", detail=branch, commit_id=commit_ids[-1])
    for request in visit.db.find("merge_requests", **project.key, source_branch=branch, state="opened"):
        record(visit, project.id, "added_commits", merge_request_id=request.id, detail=" ".join(commit_ids))
