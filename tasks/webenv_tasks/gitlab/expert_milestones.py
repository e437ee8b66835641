"""Emptying a milestone that holds more than one bulk edit reaches."""

from functools import partial
from random import Random

from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.gitlab.views.directories import PAGE_SIZE
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.expert_checks import in_project
from webenv_tasks.gitlab.expert_planting import BUGS, push_fix
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import draw, draw_several, require_shown

WORDINGS = (
    '"{title}" of {project} shipped this morning. Please wrap up its milestone as the description there says.',
    'Wrap up the milestone "{title}" in {project}, now that it has shipped. Its description tells you how.',
    'We have shipped "{title}" of {project}. Could you do what its milestone asks for at that point?',
)
WRAP_UP = (
    "Once this has shipped, all unfinished work moves to {following}, except what has the label {label}, which goes to"
    " {patch}. Finished work stays here for the release notes. Then close the milestone."
)
_CHORES = ("Translate", "Speed up", "Document", "Restyle", "Add tests for", "Simplify")
_PARTS = ("the basket", "the seat map", "the waiting list", "the gift cards", "the door scanner", "the sales report")


@template(family="gitlab-expert-roll-over", kind="mutate", tags=[EXPERT, ERRAND])
def wrap_up_milestone(world: World, rng: Random) -> Task:
    """Move on what a release left over. A bulk edit misses the second page of issues, and the merge requests."""
    names = ("box-office", "ticket-booth", "stage-door", "front-of-house")
    space = plant_project(world, rng, names, "Ticket sales for small theaters.")
    team = space.team(rng, 3)
    major, minor = rng.randint(1, 5), rng.randint(1, 7)
    urgent = space.label(draw(rng, ("regression", "promised", "hotfix")))
    titles = {"following": f"Release {major}.{minor + 1}", "patch": f"Patch {major}.{minor}.1"}
    shipped = space.milestone(f"Release {major}.{minor}", description=WRAP_UP.format(label=urgent.name, **titles))
    following, patch = (space.milestone(title) for title in titles.values())
    kinds = ["plain"] * (PAGE_SIZE + rng.randint(1, 2)) + ["urgent", "urgent", "finished", "finished", "unplanned"]
    rng.shuffle(kinds)
    chores = draw_several(rng, [f"{chore} {part}" for chore in _CHORES for part in _PARTS], len(kinds))
    moves: list[tuple[str, Row, Row]] = []
    for place, (kind, title) in enumerate(zip(kinds, chores, strict=True)):
        labels = [urgent] if kind in ("urgent", "unplanned") else []
        issue = space.issue(draw(rng, team), title, "", age=70 - 2 * place, labels=labels, closed=kind == "finished")
        if kind != "unplanned":
            world["gitlab"].update("issues", issue.id, milestone_id=shipped.id)
        if kind in ("plain", "urgent"):
            moves.append(("issues", issue, patch if labels else following))
    requests = []
    for place, (bug, goes_to) in enumerate(
        zip(draw_several(rng, BUGS, 2), rng.sample([following, patch], 2), strict=True)
    ):
        push_fix(space, team[place], f"fix-{bug.slug}", [bug], age=9 - place)
        request = space.merge_request(team[place], bug.remedy, bug.report, f"fix-{bug.slug}", age=9 - place)
        world["gitlab"].update("merge_requests", request.id, milestone_id=shipped.id)
        if goes_to == patch:
            world["gitlab"].insert("merge_request_labels", merge_request_id=request.id, label_id=urgent.id)
        requests.append((request, goes_to))
        moves.append(("merge_requests", request, goes_to))

    def open_milestone(page: Page) -> Steps:
        yield from steps.open_section(page, "Milestones")
        yield page.click("link", shipped.title)

    def move_page(page: Page, goes_to: Row) -> Steps:
        yield page.click("DisclosureTriangle", "Bulk edit")
        yield page.click("checkbox", "Select all")
        yield page.select("Set milestone", goes_to.title)
        yield page.click("button", "Update selected")

    def solve(page: Page, pages: int = 2) -> Steps:
        yield from steps.open_project(page, space.project)
        yield from open_milestone(page)
        require_shown(page, shipped.description)
        yield from expert_steps.open_list(page)
        yield page.select("Milestone", shipped.title)
        yield page.select("Label", urgent.name)
        yield page.click("button", "Apply")
        yield from move_page(page, patch)
        yield page.select("Label", "All")
        yield page.click("button", "Apply")
        for _ in range(pages):
            yield from move_page(page, following)
        for request, goes_to in requests:
            yield from expert_steps.visit(page, request, "Merge requests")
            yield from expert_steps.set_milestone(page, goes_to.title)
        yield from open_milestone(page)
        yield page.click("button", "Close milestone")

    task = Task(
        goal=draw_goal(rng, WORDINGS, title=shipped.title, project=space.project.path),
        checks=[
            Updated("gitlab.milestones", shipped.id, state="closed"),
            *(Updated(f"gitlab.{table}", ticket.id, milestone_id=goes_to.id) for table, ticket, goes_to in moves),
        ],
        premises=[Named("gitlab.milestones", project_id=space.project.id, title=shipped.title)],
        solution=solve,
        decoy=partial(solve, pages=1),
    )
    return in_project(space, task)
