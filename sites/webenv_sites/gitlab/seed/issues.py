"""Issues, with their labels, assignees, comments and edits."""

from datetime import datetime
from random import Random

from webenv.world.clock import TODAY, stamp
from webenv_sites.gitlab.seed.backlog import Backlog, Idea, Issue
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, say, words
from webenv_sites.gitlab.seed.discussions import Discussion
from webenv_sites.gitlab.seed.mentions import Mentions
from webenv_sites.gitlab.seed.milestones import Plan
from webenv_sites.gitlab.seed.people import Community
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import between, moment, moments, pick, shuffled
from webenv_sites.kit.dates import DAY

_EXTRA_LABELS = {"help wanted": 0.14, "good first issue": 0.1, "priority::high": 0.1, "priority::low": 0.1}


def add_issues(batch: Batch, rng: Random, community: Community, project: Project, plan: Plan, backlog: Backlog) -> None:
    for issue in backlog.numbered():
        _add_issue(batch, rng, community, project, plan, issue, backlog.mentions)


def _add_issue(
    batch: Batch, rng: Random, community: Community, project: Project, plan: Plan, issue: Issue, mentions: Mentions
) -> None:
    idea, is_open = issue.idea, issue.closed_at is None
    author = community.visitor(rng, project, issue.created_at)
    title = _title(rng, idea)
    first_text = say(f"{{{idea.tone}_opening}}{idea.description}{{{idea.tone}_ending}}", rng, idea.facts)
    description = f"{first_text}\n\n{say('{addendum}', rng, idea.facts)}" if rng.random() < 0.1 else first_text
    issue_id = batch.add(
        "issues",
        project_id=project.id,
        number=issue.number,
        title=title,
        description=description,
        author_id=author.id,
        state="opened" if is_open else "closed",
        milestone_id=plan.milestone(rng, issue.closed_at),
        due_date=str(TODAY + between(rng, 1, 90) * DAY) if is_open and rng.random() < 0.15 else None,
        created_at=stamp(issue.created_at),
        updated_at=stamp(issue.created_at),
        closed_at=issue.closed_at and stamp(issue.closed_at),
    )
    page = Discussion(batch, rng, project, "issue", issue_id, f"#{issue.number}", mentions, author, is_open, idea.facts)
    page.open(description, issue.created_at)
    if rng.random() < 0.85:
        page.label(idea.label, *_extra_labels(rng, is_open))
    end = issue.closed_at or max(issue.created_at, min(LATEST, issue.created_at + pick(rng, (5, 30, 300)) * DAY))
    if description != first_text:
        page.edit(author, "description", first_text, description, moment(rng, issue.created_at, end))
    if rng.random() < 0.08:
        editor = pick(rng, (author, project.developer(rng)))
        page.edit(editor, "title", say("{first_title}", rng, idea.facts), title, moment(rng, issue.created_at, end))
    _discuss(page, community, issue, end)
    if issue.closed_at:
        _close(page, issue, issue.closed_at)


def _title(rng: Random, idea: Idea) -> str:
    """Reporters keep to no one style."""
    title = say(idea.title, rng, idea.facts)
    if rng.random() < 0.08:
        title = title[0].lower() + title[1:] if title[1].islower() else title
    if rng.random() < 0.12:
        title = pick(rng, words("talk")["title_prefixes"][idea.tone]) + title
    if rng.random() < 0.16 and not title.endswith("?"):
        title += say("{title_ending}", rng, idea.facts)
    return title


def _extra_labels(rng: Random, is_open: bool) -> list[str]:
    names = [name for name, share in _EXTRA_LABELS.items() if rng.random() < share]
    names = [name for name in names if name != "priority::low" or "priority::high" not in names]
    return [*names, pick(rng, words("talk")["board"])[0]] if is_open and rng.random() < 0.4 else names


def _discuss(page: Discussion, community: Community, issue: Issue, end: datetime) -> None:
    rng, project, idea = page.rng, page.project, issue.idea
    assigned_at, *times = moments(rng, 1 + pick(rng, (0, 0, 1, 1, 1, 2, 2, 3, 5)), issue.created_at, end)
    if rng.random() < 0.5:
        assignees: list[User] = [project.developer(rng) for _ in range(1 if rng.random() < 0.9 else 2)]
        for assignee in dict.fromkeys(assignees):
            page.assign(assignee, pick(rng, project.maintainers), assigned_at)
    answers = shuffled(rng, [idea.reply, idea.reply, "{triage}"])
    for when in times:
        if answers and rng.random() < 0.65:
            user, pattern = project.developer(rng, other_than=page.author), answers.pop()
            answers = [other for other in answers if other != pattern]
        else:
            user, pattern = community.visitor(rng, project, when), f"{{{idea.tone}_reply}}"
        if user is not page.author:
            page.comment(user, pattern, when)


def _close(page: Discussion, issue: Issue, when: datetime) -> None:
    closer = issue.closer or page.project.developer(page.rng)
    if issue.is_closed_by_reference:
        page.event(closer, "closed", when, issue.via, commit_id=issue.commit_id)
        return
    if issue.closer:
        page.comment(closer, f"[Fixed by|Solved in] {issue.via or 'a commit on main'}.", when)
    elif issue.original:
        page.comment(closer, say("{duplicate}", page.rng, {"original": str(issue.original.number)}), when)
    elif page.rng.random() < 0.6:
        page.comment(closer, f"{{{issue.idea.tone}_closing}}", when)
    page.event(closer, "closed", when)
