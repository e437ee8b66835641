"""Merge requests for the branches of a history, with their reviews."""

from datetime import datetime
from random import Random

from webenv.world.clock import stamp
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, say
from webenv_sites.gitlab.seed.discussions import Discussion
from webenv_sites.gitlab.seed.history import MAIN
from webenv_sites.gitlab.seed.mentions import Mentions
from webenv_sites.gitlab.seed.milestones import Plan
from webenv_sites.gitlab.seed.story import Proposal
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import moment, moments, pick
from webenv_sites.kit.dates import DAY

_LABELS = {
    "feature": "enhancement",
    "fix": "bug",
    "docs": "documentation",
    "test": "maintenance",
    "chore": "maintenance",
}


def add_merge_request(
    batch: Batch,
    rng: Random,
    repository: Repository,
    project: Project,
    plan: Plan,
    proposal: Proposal,
    mentions: Mentions,
) -> None:
    author, opened_at, is_open = proposal.author, proposal.opened_at, proposal.state == "opened"
    is_draft = is_open and rng.random() < 0.12
    title = _title(rng, proposal)
    description = _description(rng, project, proposal)
    request_id = batch.add(
        "merge_requests",
        project_id=project.id,
        number=proposal.number,
        title=("Draft: " if is_draft else "") + title,
        description=description,
        author_id=author.id,
        state=proposal.state,
        source_branch=proposal.branch,
        target_branch=MAIN,
        milestone_id=plan.milestone(rng, proposal.ended_at),
        target_commit_id=proposal.target_id,
        source_commit_id=None if is_open else proposal.head_id,
        merge_commit_id=proposal.merge_id,
        merged_by_id=proposal.ended_by.id if proposal.merge_id and proposal.ended_by else None,
        created_at=stamp(opened_at),
        updated_at=stamp(opened_at),
        closed_at=proposal.ended_at and stamp(proposal.ended_at),
    )
    reference = f"!{proposal.number}"
    page = Discussion(
        batch, rng, project, "merge_request", request_id, reference, mentions, author, is_open, project.facts
    )
    page.open(description, opened_at)
    for push in proposal.pushes[1:]:
        page.event(author, "added_commits", push.when, " ".join(push.commit_ids))
        if not is_draft and push is proposal.pushes[-1] and rng.random() < 0.3:
            page.edit(author, "title", f"Draft: {title}", title, push.when)
    if rng.random() < 0.7:
        page.label(_LABELS[proposal.patches[0].kind])
    if rng.random() < 0.7:
        page.assign(project.developer(rng), author, opened_at)
    reviewer = project.developer(rng, other_than=author)
    if reviewer is not author:
        _review(page, repository, proposal, reviewer)
    if proposal.ended_at and proposal.ended_by:
        if proposal.state == "closed":
            page.comment(author, "{abandoned}", proposal.ended_at)
        page.event(proposal.ended_by, proposal.state, proposal.ended_at)


def _title(rng: Random, proposal: Proposal) -> str:
    """Everybody has their own idea of one."""
    first, *others = proposal.first_patches
    lowered = first.message[0].lower() + first.message[1:]
    titles = [first.message] * 5 + [f"{first.kind}: {lowered}", f"[{first.kind}] {first.message}"]
    if others:
        titles += [f"{first.message}, and while at it {others[0].message[0].lower()}{others[0].message[1:]}"] * 2
        titles.append(f"{first.message} (plus a few things that I found on the way)")
    return pick(rng, titles)


def _description(rng: Random, project: Project, proposal: Proposal) -> str:
    first, *others = proposal.first_patches
    parts = [
        first.report[1] if first.report else say(f"{{why_{first.kind}}}", rng, project.facts),
        "Also in this branch:\n\n" + "\n".join(f"- {patch.message}" for patch in others) if others else "",
        say("{proposal}", rng, project.facts),
        *proposal.references,
    ]
    return "\n\n".join(filter(None, parts))


def _review(page: Discussion, repository: Repository, proposal: Proposal, reviewer: User) -> None:
    rng, author = page.rng, proposal.author
    if rng.random() < 0.8:
        page.request_review(reviewer, author, proposal.opened_at)
    end = proposal.ended_at or max(proposal.opened_at, min(LATEST, proposal.opened_at + 25 * DAY))
    asked_at, answered_at, *times, approved_at = moments(
        rng, 3 + pick(rng, (0, 1, 1, 2, 2, 3, 4)), proposal.opened_at, end
    )
    if rng.random() < 0.4:
        _add_thread(page, repository, proposal, reviewer, asked_at, answered_at)
    for turn, when in enumerate(times):
        if turn % 2:
            page.comment(author, "{answer}", when)
        else:
            page.comment(page.project.developer(rng, other_than=author) if turn else reviewer, "{review}", when)
    if rng.random() < {"merged": 0.8, "opened": 0.45, "closed": 0.1}[proposal.state] or _needs_approval(page, proposal):
        _approve(page, proposal, reviewer, pick(rng, (approved_at, answered_at)), end)
        second = page.project.developer(rng, other_than=author)
        if second is not reviewer and rng.random() < 0.4:
            _approve(page, proposal, second, moment(rng, proposal.opened_at, end), end)


def _needs_approval(page: Discussion, proposal: Proposal) -> bool:
    return proposal.state == "merged" and page.project.approvals_required > 0


def _approve(page: Discussion, proposal: Proposal, user: User, when: datetime, end: datetime) -> None:
    """If a push follows, they may approve again. Otherwise their approval stays stale."""
    page.event(user, "approved", when)
    if page.rng.random() < 0.4:
        page.comment(user, "{approval}", when)
    last_push = proposal.pushes[-1].when
    if when < last_push and (page.rng.random() < 0.35 or _needs_approval(page, proposal)):
        when = moment(page.rng, last_push, max(last_push, end))
        page.event(user, "approved", when)
    approved = {"user_id": user.id, "commit_id": proposal.head_at(when), "created_at": stamp(when)}
    page.batch.add("approvals", merge_request_id=page.id, **approved)


def _add_thread(
    page: Discussion, repository: Repository, proposal: Proposal, reviewer: User, asked: datetime, answered: datetime
) -> None:
    patch = proposal.patches[0]
    diffs = [diff for diff in repository.diff(proposal.base_id, proposal.head_id) if diff.path == patch.path]
    added = [line for diff in diffs for hunk in diff.hunks for line in hunk.lines if line.kind == "added"]
    own = [line for line in added if len(line.text.strip()) > 5 and (line.text in patch.new or patch.new in line.text)]
    if not own:
        return
    line = own[-1]
    is_resolved = proposal.state == "merged" or page.rng.random() < 0.4
    thread_id = page.batch.add(
        "threads",
        merge_request_id=page.id,
        path=patch.path,
        old_line=line.old_number,
        new_line=line.new_number,
        line_text=line.text,
        resolved_by_id=reviewer.id if is_resolved else None,
        created_at=stamp(asked),
    )
    page.comment(reviewer, patch.remark, asked, thread_id)
    if is_resolved or page.rng.random() < 0.4:
        page.comment(proposal.author, "{thread_answer}", answered, thread_id)
