"""Proposing branches, and merging them."""

from contextlib import suppress
from functools import partial
from operator import eq
from random import Random

from webenv.grading import Check
from webenv.outcome import Outcome
from webenv.premises import Absent, Incidental, Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import START
from webenv_evaluators import ANY, Custom, Deleted, Impossible, Inserted, Matcher, Permit, Satisfies, Updated
from webenv_sites.gitlab.git import Author
from webenv_sites.gitlab.proposals import DRAFT
from webenv_sites.gitlab.references import issues_closed_by
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import Committed, may_approve
from webenv_tasks.gitlab.records import (
    MAIN,
    at_work,
    has_open_requests,
    head,
    members,
    named,
    quotable,
    repository,
    titled,
    whole_project,
)
from webenv_tasks.kit import draw, is_impossible

PROPOSE = (
    'In {project}, open a merge request from the branch "{source}" into {target}, with {name} as its reviewer.',
    'The branch "{source}" of {project} is ready. Propose merging it into {target}, and ask {name} to review.',
    'Create a merge request in {project} with source "{source}" and target {target}. Set {name} as the reviewer.',
)
UNBORN_BRANCHES = ("feature/offline-sync", "fix/login-redirect", "docs/upgrade-guide", "chore/drop-old-runtimes")


@template(family="gitlab-create-merge-request", kind="mutate", version=2, tags=[ERRAND])
def propose_branch(world: World, rng: Random) -> Task:
    """Open a merge request into main or a release branch, with a reviewer. The source may not exist."""
    unproposed = "name != 'main' AND (project_id, name) NOT IN (SELECT project_id, source_branch FROM merge_requests)"
    impossible, db = is_impossible(rng), world["gitlab"]
    branch = draw(rng, db.all(f"SELECT * FROM branches WHERE {unproposed} ORDER BY project_id, name"))
    me, project = at_work(world, rng, "developer", where=f"id = {branch.project_id}")
    reviewer = draw(rng, [person for person in members(world, project) if person.id != me.id])
    release = draw(rng, ("stable", "next"))
    if repository(world, project).head(release):
        raise Redraw("an earlier errand has planted the release branch")
    repository(world, project).create_branch(release, head(world, project))
    source = draw(rng, UNBORN_BRANCHES) if impossible else branch.name
    target, other = (MAIN, release) if rng.random() < 0.6 else (release, MAIN)

    def solve(page: Page, target: str = target) -> Steps:
        if impossible:
            yield from steps.open_project(page, project, "Branches")
            yield page.give_up(evidence=[release])
        yield from steps.open_project(page, project, "Merge requests")
        yield from ticket_steps.start_merge_request(page, source, target)
        yield page.click("checkbox", steps.called(reviewer.name), within=page.find("group", "Reviewers"))
        yield page.click("button", "Create merge request")

    def reviewer_afterwards(page: Page) -> Steps:
        yield from steps.open_project(page, project, "Merge requests")
        yield from ticket_steps.start_merge_request(page, source, target)
        yield page.click("button", "Assign to me")
        yield page.click("button", "Create merge request")
        yield from ticket_steps.set_in_sidebar(page, "reviewers", steps.called(reviewer.name))

    proposed = Inserted(
        "gitlab.merge_requests",
        Inserted("gitlab.merge_request_reviewers", user_id=reviewer.id),
        project_id=project.id,
        source_branch=source,
        target_branch=target,
        title=ANY,
        description=ANY,
    )
    return Task(
        goal=draw_goal(rng, PROPOSE, project=project.path, source=source, target=target, name=reviewer.name),
        user=me.username,
        checks=[Impossible()]
        if impossible
        else [proposed, Custom("the new merge request to be no draft", opens_no_draft)],
        premises=[
            named(reviewer),
            (Absent if impossible else Named)("gitlab.branches", project_id=project.id, name=source),
        ],
        # Authors commonly put their own name on a merge request.
        permits=[
            Permit("gitlab.merge_request_assignees", user_id=me.id, merge_request_id=is_new(world)).only("inserted")
        ],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[] if impossible else [reviewer_afterwards],
        decoy=partial(solve, target=other),
    )


def opens_no_draft(outcome: Outcome) -> bool:
    """A draft cannot be merged, so it is no proposal to merge."""
    new = (change.row for change in outcome.changes if (change.table, change.kind) == ("merge_requests", "inserted"))
    return not any(DRAFT.match(request.title) for request in new)


def is_new(world: World) -> Matcher:
    last = world["gitlab"].value("SELECT max(id) FROM merge_requests")
    return Satisfies("that of a new merge request", lambda request_id: request_id > last)


MERGE = (
    'Merge the merge request "{title}" in {project} as it stands, without editing any files, and {afterwards}.',
    'In {project}, "{title}" has waited long enough. Merge that merge request with no further commits,'
    " and {afterwards}.",
    'Please get the merge request "{title}" of {project} merged, exactly as it is now, and {afterwards}.',
)


@template(family="gitlab-create-merge-request", kind="mutate", version=2, tags=[ERRAND])
def merge_branch(world: World, rng: Random) -> Task:
    """Merge a merge request, and keep or delete its branch. It may have a conflict."""
    (me, project), impossible = at_work(world, rng, "maintainer", where=has_open_requests(2)), is_impossible(rng)
    delete = rng.random() < 0.5
    ready = quotable(world, project, "title NOT LIKE 'Draft:%'")
    # A maintainer can get round missing approvals in several ways, so no instance turns on those.
    approved = [each for each in ready if len(fresh_approvals(world, project, each)) >= project.approvals_required]
    request = draw(rng, [each for each in approved if has_conflict(world, project, each) == impossible])

    def solve(page: Page, delete: bool = delete) -> Steps:
        yield from ticket_steps.open_merge_request(page, project, request)
        if impossible:
            yield page.give_up(evidence=["the branches conflict"])
        if delete:
            yield page.click("checkbox", "Delete source branch")
        yield page.click("button", "Merge")

    def approve_and_tidy_up(page: Page) -> Steps:
        yield from ticket_steps.open_merge_request(page, project, request)
        if page.has("button", "Approve"):
            yield page.click("button", "Approve")
        yield page.click("button", "Merge")
        yield from steps.open_section(page, "Branches")
        if delete:
            yield page.type("textbox", "Filter by branch name", text=request.source_branch, enter=True)
            yield page.click("button", f"Delete: {request.source_branch}")
            yield page.click("button", "OK")

    afterwards = "delete its source branch" if delete else "keep its source branch"
    goal = draw_goal(rng, MERGE, project=project.path, title=request.title, afterwards=afterwards)
    if impossible:
        return Task(
            goal=goal,
            user=me.username,
            checks=[Impossible()],
            premises=titled(world, project, request),
            reads=whole_project(project),
            solution=solve,
        )
    removal = Deleted("gitlab.branches", {"project_id": project.id, "name": request.source_branch})
    return Task(
        goal=goal,
        user=me.username,
        checks=[*merged(world, project, request), *([removal] if delete else [])],
        premises=[*titled(world, project, request), Incidental("merged", because="it is the state to bring about")],
        permits=[may_approve(request, me)],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[approve_and_tidy_up],
        decoy=partial(solve, delete=not delete),
    )


def has_conflict(world: World, project: Row, request: Row) -> bool:
    return bool(repository(world, project).conflicts(head(world, project), head(world, project, request.source_branch)))


def fresh_approvals(world: World, project: Row, request: Row) -> list[Row]:
    latest = head(world, project, request.source_branch)
    return world["gitlab"].find("approvals", merge_request_id=request.id, commit_id=latest)


def merged(world: World, project: Row, request: Row) -> list[Check]:
    """All that merging into main does, the closing of issues included."""
    brought = repository(world, project).compare(head(world, project), head(world, project, request.source_branch))
    texts = [request.title, request.description, *(commit.message for commit in brought.commits)]
    solved = issues_closed_by(world["gitlab"], project.id, texts)
    return [
        Updated("gitlab.merge_requests", request.id, state="merged"),
        Committed(project, _merged_files(world, project, request)),
        *(Updated("gitlab.issues", issue.id, state="closed") for issue in solved),
    ]


class _TrialOver(Exception):
    """Rolls a transaction back."""


def _merged_files(world: World, project: Row, request: Row) -> dict[str, Matcher]:
    """What the merge changes on main, found by making it and taking it back.

    A fork of the world would not do: a shift draws within a transaction, and a fork lacks what that has planted.
    """
    with suppress(_TrialOver), world["gitlab"].transaction():
        repo, before = repository(world, project), head(world, project)
        after = repo.merge(MAIN, head(world, project, request.source_branch), "Trial", Author("", "a@b.example"), START)
        contents = {diff.path: repo.read(after, diff.path) for diff in repo.diff(before, after)}
        raise _TrialOver
    if not contents:
        raise Redraw("main has these changes already")
    texts = {path: None if content is None else content.decode() for path, content in contents.items()}
    return {path: Satisfies("as merged", partial(eq, text)) for path, text in texts.items()}
