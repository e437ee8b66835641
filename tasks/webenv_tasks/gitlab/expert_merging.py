"""Opening and merging requests, where what the site does by default is not what is wanted."""

from functools import partial
from random import Random

from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import ANY, Inserted, Permit
from webenv_sites.kit.prose import series
from webenv_tasks.gitlab import expert_steps, steps, ticket_steps
from webenv_tasks.gitlab.expert_checks import Additions, closed, in_project, may_tidy_up, mended_on_main, merged
from webenv_tasks.gitlab.expert_planting import BUGS, push_fix, write_readme
from webenv_tasks.gitlab.happenings import add_comment, note_mentions
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import MAIN, head, repository
from webenv_tasks.kit import days_ago, draw, draw_several, require_shown

PROPOSE = (
    "{name} pushed fixes for {issues} in {project} and went on leave. Please open the merge requests for them.",
    "In {project}, the fixes for {issues} are pushed, but {name} never proposed them. Open a merge request for each.",
    "Could you create the merge requests for {name}'s fixes to {issues} in {project}? Others will review them.",
)
BRANCHING = """## Branches

Shops stay on a version for years, so each version has a branch of its own. A fix goes into the version that its issue's
milestone names, and nowhere else.

{versions}

Merging a fix into another version drags unrelated commits along with it.
"""
PUSHED = ("The fix is on `{branch}`.", "Done, see the branch `{branch}`.", "I have pushed `{branch}` for this.")


@template(family="gitlab-expert-target-branch", kind="mutate", tags=[EXPERT, ERRAND])
def propose_pushed_fixes(world: World, rng: Random) -> Task:
    """Open three merge requests, two of which must not go to the branch that the form offers."""
    names = ("till-software", "counter-app", "checkout-lane", "cash-register")
    space = plant_project(world, rng, names, "What runs on the tills in our shops.")
    author, reporter = space.team(rng, 2)
    major = rng.randint(2, 6)
    targets = {f"{major}.1": f"stable-{major}.1", f"{major}.2": f"stable-{major}.2", f"{major + 1}.0": MAIN}
    versions = "\n".join(f"- Version {version}: `{branch}`" for version, branch in targets.items())
    write_readme(space, BRANCHING.format(versions=versions))
    for place, (version, branch) in enumerate(targets.items()):
        if branch != MAIN:
            repository(world, space.project).create_branch(branch, head(world, space.project), protected=True)
        space.commit({"VERSION": f"{version}\n"}, f"Call this version {version}", age=80 - 20 * place, branch=branch)
    milestones = {version: space.milestone(f"Version {version}") for version in targets}

    fixes: list[tuple[Row, str, str]] = []
    redone = rng.randrange(len(targets))
    for place, (bug, version) in enumerate(zip(draw_several(rng, BUGS, 3), rng.sample(list(targets), 3), strict=True)):
        issue = space.issue(reporter, bug.title, bug.report, age=14 - place)
        world["gitlab"].update("issues", issue.id, milestone_id=milestones[version].id)
        branch = f"fix-{bug.slug}"
        if place == redone:
            elsewhere = draw(rng, [each for each in targets.values() if each != targets[version]])
            push_fix(space, author, branch, [bug], age=8, base=elsewhere)
            add_comment(world, issue, author, draw(rng, PUSHED).format(branch=branch), days_ago(7))
            branch = f"{bug.slug}-afresh"
        push_fix(space, author, branch, [bug], age=6 - place, base=targets[version])
        text = "I began that on the wrong version. Take `{branch}` instead." if place == redone else draw(rng, PUSHED)
        add_comment(world, issue, author, text.format(branch=branch), days_ago(5 - place))
        fixes.append((issue, branch, targets[version]))

    def solve(page: Page, only_target: str = "") -> Steps:
        yield from steps.open_project(page, space.project)
        require_shown(page, *targets.values())
        for issue, branch, target in fixes:
            yield from expert_steps.visit(page, issue)
            require_shown(page, branch)
            yield from expert_steps.open_list(page, "Merge requests")
            yield from ticket_steps.start_merge_request(page, branch, only_target or target)
            yield page.click("button", "Create merge request")

    proposed = partial(Inserted, "gitlab.merge_requests", project_id=space.project.id)
    numbers = series(f"#{issue.number}" for issue, _, _ in fixes)
    goal = draw_goal(rng, PROPOSE, name=author.name, issues=numbers, project=space.project.path)
    task = Task(
        goal=goal.then("The README says how we work."),
        checks=[
            proposed(source_branch=branch, target_branch=target, title=ANY, description=ANY, milestone_id=ANY)
            for _, branch, target in fixes
        ],
        permits=[
            Additions(space.project, ("merge_request_assignees", "merge_request_reviewers")),
            # A merge request can be neither deleted nor given another target, so closing it is how a slip is undone.
            Permit("gitlab.merge_requests", project_id=space.project.id, state="closed").only("inserted"),
        ],
        solution=solve,
        decoy=partial(solve, only_target=MAIN),
    )
    return in_project(space, task)


SETTLE = (
    "Please merge {requests} in {project}, and leave the issue tracker showing what is fixed and what is not.",
    "{requests} in {project} can go in. Merge them, and see that the issues end up in the right state.",
    "In {project}, merge {requests}. Afterwards the list of issues should reflect what we have fixed.",
)
FIRST_TEXTS = (
    "Fixes {0} and {1}, and while I was in there also {2}.\n\nIt does not fix {3}, which needs more thought.",
    "Closes {0}, {1} and, with the last commit, {2}.\n\nI tried to resolve {3} too, but had to take that out again.",
    "Resolves {0} and {1} as well as {2}.\n\nSomebody else will have to fix {3}. I could not find the cause.",
)
"""The site closes the first two issues and the fourth, where the author means the first three."""
SECOND_TEXTS = (
    "Closes {0}. I noticed {1} on the way, and have left it for later.",
    "Fixes {0}. {1} looks similar, but has another cause.",
)
AFTERTHOUGHTS = (
    "The second commit takes care of {0}. I checked it on staging.",
    "With the second commit, {0} is gone too.",
)


@template(family="gitlab-expert-closing-words", kind="mutate", tags=[EXPERT, ERRAND])
def merge_and_settle_issues(world: World, rng: Random) -> Task:
    """Merge two requests, whose words close only some of the issues that they fix, and one that they do not."""
    names = ("stock-counter", "shelf-labeller", "goods-inward", "picking-app")
    space = plant_project(world, rng, names, "The handheld app for our warehouse.")
    reporter, *authors = space.team(rng, 3)
    bugs = draw_several(rng, BUGS, 9)
    issues = {
        bug: space.issue(reporter, bug.title, bug.report, age=40 - 3 * place)
        for place, bug in enumerate(rng.sample(bugs, len(bugs)))
    }
    first, second, unsaid, denied, third, mentioned, afterthought, *_ = bugs
    numbers = [f"#{issues[bug].number}" for bug in bugs]
    proposals = [
        ([first, second, unsaid], draw(rng, FIRST_TEXTS).format(*numbers)),
        ([third, afterthought], draw(rng, SECOND_TEXTS).format(*(f"#{issues[b].number}" for b in (third, mentioned)))),
    ]
    requests = []
    for place, (author, (mended, text)) in enumerate(zip(authors, proposals, strict=True)):
        branch = f"fix-{mended[0].slug}"
        push_fix(space, author, branch, mended, age=7 - place)
        requests.append(space.merge_request(author, f"{mended[0].remedy}, and more", text, branch, age=7 - place))
    remark = draw(rng, AFTERTHOUGHTS).format(f"#{issues[afterthought].number}")
    add_comment(world, requests[1], authors[1], remark, days_ago(4))
    note_mentions(world, requests[1], authors[1], remark, days_ago(4))
    fixed = [bug for mended, _ in proposals for bug in mended]
    left_open = [issues[unsaid], issues[afterthought]]

    def merge_both(page: Page) -> Steps:
        yield from steps.open_project(page, space.project)
        for request in requests:
            yield from expert_steps.visit(page, request, "Merge requests")
            yield page.click("button", "Merge")

    def close_the_rest(page: Page) -> Steps:
        yield from merge_both(page)
        yield from expert_steps.edit_together(page, left_open, "Set status", "Closed")

    def solve(page: Page) -> Steps:
        yield from close_the_rest(page)
        yield from ticket_steps.filter_tickets(page, "closed")
        yield from ticket_steps.open_ticket(page, issues[denied].number)
        yield page.click("button", "Reopen issue")

    def reword_first(page: Page) -> Steps:
        yield from steps.open_project(page, space.project)
        for request, (mended, _) in zip(requests, proposals, strict=True):
            yield from expert_steps.visit(page, request, "Merge requests")
            listed = [f"#{issues[bug].number}" for bug in mended]
            yield page.click("link", "Edit")
            yield page.fill("Description", page.worked_out(f"Closes {series(listed)}", evidence=listed))
            yield page.click("button", "Save changes")
            yield page.click("button", "Merge")

    named = series(f"!{request.number}" for request in requests)
    task = Task(
        goal=draw_goal(rng, SETTLE, requests=named, project=space.project.path),
        checks=[*map(merged, requests), mended_on_main(space.project, fixed), *(closed(issues[bug]) for bug in fixed)],
        permits=[
            *may_tidy_up(requests, space.owner),
            *(Permit("gitlab.merge_requests", id=request.id).changing("description") for request in requests),
        ],
        solution=solve,
        other_solutions=[reword_first],
        decoy=close_the_rest,
    )
    return in_project(space, task)
