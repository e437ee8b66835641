"""A user's own lists, and the list of all projects."""

from functools import partial
from random import Random

from webenv.premises import Given
from webenv.solution import Page, Steps, containing
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Among, Inserted
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import at_list
from webenv_tasks.gitlab.records import regular
from webenv_tasks.kit import draw, draw_several

PENDING = "todos.id NOT IN done_todos"
REASONS = {
    "assigned": ("Assigned", "something was assigned to me"),
    "review_requested": ("Review requested", "someone asked for my review"),
    "mentioned": ("Mentioned", "someone mentioned me"),
}
"""By the value in the URL: the label in the dropdown, and the words for a goal."""


def pending_todos(world: World, me: Row) -> list[Row]:
    sql = "SELECT todos.*, path FROM todos JOIN projects ON projects.id = project_id"
    return world["gitlab"].all(f"{sql} WHERE user_id = ? AND {PENDING} ORDER BY todos.id", me.id)


def list_todos(page: Page, field: str, option: str) -> Steps:
    yield page.click("link", "To-dos")
    yield page.select(field, option)
    yield page.click("button", "Apply")


TODOS = (
    "Open my to-do list, and show only the pending items that I got because {reason}.",
    "Which of my pending to-dos are there because {reason}? Leave the list filtered to just those.",
    "Filter my to-dos down to the pending ones where {reason}.",
)


@template(family="gitlab-open-dashboard", kind="navigate")
def open_todos(world: World, rng: Random) -> Task:
    """Show the to-dos that have one reason."""
    me = regular(world, rng)
    reason, other = draw_several(rng, sorted({todo.action for todo in pending_todos(world, me)}), 2)

    def solve(page: Page, reason: str = reason) -> Steps:
        yield from list_todos(page, "Reason", REASONS[reason][0])

    # Reviews are only ever asked of merge requests, so that filter hides nothing.
    kinds = Among(["", "merge_request"] if reason == "review_requested" else [""])
    return Task(
        goal=rng.choice(TODOS).format(reason=REASONS[reason][1]),
        user=me.username,
        checks=[at_list("/dashboard/todos", reason=reason, type=kinds).defaults(state="pending")],
        solution=solve,
        decoy=partial(solve, reason=other),
    )


FINISH = (
    "Mark all of my pending to-dos from {project} as done, and leave the others.",
    "I have caught up on {project}. Tick off every to-do that I still have for that project.",
    "Clear my to-do list of everything that belongs to {project}, by marking it done.",
)


@template(family="gitlab-open-dashboard", kind="mutate")
def finish_todos(world: World, rng: Random) -> Task:
    """Mark one project's to-dos as done, one by one or all at once."""
    me = regular(world, rng)
    todos = pending_todos(world, me)
    path, other = draw_several(rng, sorted({todo.path for todo in todos}), 2)
    meant = [todo for todo in todos if todo.path == path]

    def solve(page: Page, path: str = path) -> Steps:
        yield from list_todos(page, "Project", path)
        yield page.click("button", "Mark all as done")
        yield page.click("button", "OK")

    def one_by_one(page: Page) -> Steps:
        yield from list_todos(page, "Project", path)
        for _ in meant:
            yield page.click("button", containing("Mark as done"))

    return Task(
        goal=rng.choice(FINISH).format(project=path),
        user=me.username,
        checks=[Inserted("gitlab.done_todos", todo_id=todo.id) for todo in meant],
        premises=[Given("there are a few", 2 <= len(meant) <= 6)],
        solution=solve,
        other_solutions=[one_by_one],
        decoy=partial(solve, path=other),
    )


PARTS = {"assignee": "are assigned to me", "reviewer": "have me as a reviewer", "author": "I authored"}
MY_REQUESTS = (
    "Show me the {state} merge requests, across all projects, that {part}.",
    "Bring up the list of {state} merge requests that {part}, whatever their project.",
    "I want one page with all {state} merge requests that {part}, in any project.",
)


@template(family="gitlab-open-dashboard", kind="navigate")
def open_my_merge_requests(world: World, rng: Random) -> Task:
    """List the merge requests in which the user has one part."""
    me, (part, other) = regular(world, rng), draw_several(rng, PARTS, 2)
    state = rng.choice(["opened", "opened", "merged"])

    def solve(page: Page, part: str = part) -> Steps:
        yield from ticket_steps.list_mine(page, "My merge requests", part)
        yield from ticket_steps.filter_tickets(page, state)

    return Task(
        goal=rng.choice(MY_REQUESTS).format(state=ticket_steps.STATES[state].lower(), part=PARTS[part]),
        user=me.username,
        checks=[
            at_list("/dashboard/merge_requests", state=state, **{f"{part}_username": me.username}).defaults(
                state="opened"
            )
        ],
        solution=solve,
        decoy=partial(solve, part=other),
    )


ORDERS = {
    "stars_desc": ("Most stars", "by stars, highest first"),
    "name_asc": ("Name", "by name"),
    "created_desc": ("Newest", "by creation date, newest first"),
    "created_asc": ("Oldest", "by creation date, oldest first"),
}
EXPLORE = (
    "List all the {visibility} projects on this site, and no others, sorted {order}.",
    "I want to browse everyone's projects. Show just the {visibility} ones, ordered {order}.",
    "Open the site-wide list of projects, narrow it to {visibility} ones and sort it {order}.",
)


@template(family="gitlab-open-dashboard", kind="navigate")
def explore_projects(world: World, rng: Random) -> Task:
    """List the projects of one visibility, in an order."""
    me, sort = regular(world, rng), draw(rng, ORDERS)
    visibility = rng.choice(["public", "public", "internal"])

    def solve(page: Page, visibility: str = visibility) -> Steps:
        yield from steps.explore(page, ORDERS[sort][0], visibility=visibility.capitalize())

    return Task(
        goal=rng.choice(EXPLORE).format(visibility=visibility, order=ORDERS[sort][1]),
        user=me.username,
        checks=[at_list("/explore", visibility=visibility, sort=sort)],
        solution=solve,
        decoy=partial(solve, visibility="any"),
    )
