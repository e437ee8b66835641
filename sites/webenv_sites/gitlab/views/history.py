"""Commit logs, single commits, comparisons and contributors."""

from collections import Counter
from datetime import date

from starlette.responses import Response

from webenv_sites.gitlab.access import Project
from webenv_sites.gitlab.fields import Sought, strict_filters
from webenv_sites.gitlab.git import Commit, history
from webenv_sites.gitlab.identities import accounts_of, with_accounts
from webenv_sites.gitlab.views.branches import branch_choice
from webenv_sites.gitlab.views.files import locate
from webenv_sites.gitlab.views.routing import ProjectRouter
from webenv_sites.kit import PAGE, NotFound, Page, Redirect, Visit
from webenv_sites.kit.fields import Date, Text

router = ProjectRouter()

_PAGE_SIZE = 30


@router.get("/-/commits")
def default_log(visit: Visit, project: Project) -> Response:
    return visit.redirect(project.at("commits", project.default_branch))


@router.get("/-/commits/{rest:path}")
def log(visit: Visit, project: Project, rest: str) -> Response:
    place = locate(project, rest)
    everything = project.repository.log(place.commit_id, path=place.path)
    if not everything:
        raise NotFound(f"No commit in {place.ref} touched this path.")
    authors = sorted(history.contributors(everything), key=lambda author: (author.name, author.email))
    options = {author.email: f"{author.name} ({author.email})" for author in authors}
    filters = strict_filters(
        visit,
        {
            "search": Text("Search by message", required=False, longest=200),
            "author": Sought("Author", options=options, blank="Anyone"),
            "since": Date("From", required=False),
            "until": Date("To", required=False),
            "page": PAGE,
        },
    )
    first, last = filters["since"] or str(date.min), filters["until"] or str(date.max)
    if first > last and not filters.errors:
        filters.reject("until", "This is before the first day.")
    commits = [
        commit
        for commit in ([] if filters.errors else everything)
        if first <= commit.authored_at[:10] <= last
        and filters["author"] in (None, commit.author_email)
        and filters["search"].casefold() in commit.message.casefold()
    ]
    shown = commits[(filters["page"] - 1) * _PAGE_SIZE :][:_PAGE_SIZE]
    page = Page(with_accounts(visit.db, shown), filters["page"], _PAGE_SIZE, len(commits), filters)
    if page.number > page.last:
        raise Redirect(page.url(page.last))
    per_day = Counter(commit.authored_at[:10] for commit in commits)
    return visit.render("code/log.html", project=project, place=place, page=page, per_day=per_day)


@router.get("/-/commit/{ref}")
def show_commit(visit: Visit, project: Project, ref: str) -> Response:
    if not (commit_id := project.repository.resolve(ref)):
        raise NotFound("This project has no such commit.")
    if ref != commit_id:
        return visit.redirect(project.at("commit", commit_id))
    commit = project.repository.get(commit_id)
    diffs = project.repository.diff(commit.parent_id, commit_id)
    return visit.render("code/commit.html", project=project, entry=with_accounts(visit.db, [commit])[0], diffs=diffs)


@router.get("/-/compare")
def compare(visit: Visit, project: Project) -> Response:
    filters = visit.filters(
        {
            "source": branch_choice(project, "Source", required=False),
            "target": branch_choice(project, "Target", required=False, default=project.default_branch),
        }
    )
    repository = project.repository
    source, target = (repository.head(filters[side] or "") for side in ("source", "target"))
    if not (source and target):
        return visit.render("code/compare.html", project=project, filters=filters, commits=None)
    comparison = repository.compare(target, source)
    commits, diffs = with_accounts(visit.db, comparison.commits), repository.diff(comparison.base, source)
    return visit.render("code/compare.html", project=project, filters=filters, commits=commits, diffs=diffs)


@router.get("/-/graphs/{rest:path}")
def contributors(visit: Visit, project: Project, rest: str) -> Response:
    place = locate(project, rest)
    if place.path:
        raise NotFound
    commits = project.repository.log(place.commit_id)
    people = history.contributors(commits)
    return visit.render(
        "code/contributors.html",
        project=project,
        place=place,
        commits=commits,
        contributors=people,
        accounts=accounts_of(visit.db, (person.email for person in people)),
        months=_per_month(commits),
    )


def _per_month(commits: list[Commit]) -> list[int]:
    counts = Counter(int(commit.authored_at[:4]) * 12 + int(commit.authored_at[5:7]) for commit in commits)
    return [counts[month] for month in range(min(counts), max(counts) + 1)]
