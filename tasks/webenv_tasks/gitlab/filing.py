"""Opening issues and milestones."""

from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.premises import Named, Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import ANY, Impossible, Inserted, SameText
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.checks import filed
from webenv_tasks.gitlab.described import describing, pick_project
from webenv_tasks.gitlab.records import (
    at_work,
    members,
    named,
    signed_in,
    whole_project,
)
from webenv_tasks.kit import day_of, draw, is_impossible, spoken

REQUESTS = (
    ("Offer a portable download", "I cannot install anything on my work laptop."),
    ("Add a Portuguese translation", "Our club would use it, and I can help with the wording."),
    ("Publish checksums for releases", "We have to verify everything that we download."),
    ("List the supported platforms", "I could not tell whether my machine is too old."),
    ("Set up a place to chat", "Some questions feel too small for an issue."),
)
ASK = (
    'Open an issue titled "{title}" on the {sort} for {purpose} (the original, not a fork), with the description'
    ' "{text}"',
    'Find the original project of the {sort} for {purpose}, and file an issue there. Title: "{title}". Description:'
    ' "{text}"',
    "I have a request for the people who make the {sort} for {purpose}. In their project, not a fork, create the issue"
    ' "{title}" and describe it with "{text}"',
)


@template(family="gitlab-create-issue", kind="mutate", version=2, tags=[ERRAND])
def ask_for_feature(world: World, rng: Random) -> Task:
    """File an issue in a stranger's project, found by what it does. There may be no such project."""
    me = signed_in(world, rng)
    impossible = is_impossible(rng)
    meant = pick_project(world, rng, me, impossible=impossible)
    title, text = draw(rng, REQUESTS)

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from meant.find(page, miss)
        yield from ticket_steps.file_issue(page, title, text)

    return Task(
        goal=draw_goal(rng, ASK, title=title, text=text, **meant.words),
        user=me.username,
        checks=[Impossible() if impossible else filed(me, meant.target, title, description=SameText(text))],
        premises=meant.premises,
        reads=[describing(meant.target)],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


CHORES = (
    "Renew the signing key",
    "Review the new translations",
    "Write the release announcement",
    "Audit our third-party licenses",
    "Archive the old test data",
    "Plan the next contributor meeting",
)
PLAN = (
    'In {project}, create an issue titled "{title}". Assign it to {name}, label it "{label}" and make it due {due}.',
    'File "{title}" as a new issue in {project}, due {due}, with the label "{label}" and with {name} as its assignee.',
    'We need an issue "{title}" in {project}. It is due {due}, it gets the label "{label}", and it'
    " should be assigned to {name}.",
)


@template(family="gitlab-create-issue", kind="mutate", version=2, tags=[ERRAND])
def file_planned_issue(world: World, rng: Random) -> Task:
    """File an issue with an assignee, a label and a due date, which may have to be worked out."""
    (me, project), title = at_work(world, rng, "reporter"), draw(rng, CHORES)
    person = draw(rng, members(world, project))
    label = draw(rng, [row for row in world["gitlab"].find("labels", project_id=project.id) if row.name.islower()])
    days = rng.randint(3, 60)
    due = TODAY + timedelta(days)
    due_words = draw(rng, [f"on {spoken(due)}", f"{days} days after today, which is {spoken(TODAY)}"])
    name = "me" if person.id == me.id else person.name

    def solve(page: Page, due: date = due) -> Steps:
        yield from steps.open_project(page, project)
        yield from ticket_steps.start_issue(page, title)
        yield page.click("checkbox", steps.option_for(page, name))
        yield page.click("checkbox", label.name)
        yield page.fill("Due date", page.worked_out(due, evidence=[due_words]))
        yield page.click("button", "Create issue")

    def plan_afterwards(page: Page) -> Steps:
        yield from steps.open_project(page, project)
        yield from ticket_steps.start_issue(page, title)
        yield page.fill("Due date", page.worked_out(due, evidence=[due_words]))
        yield page.click("button", "Create issue")
        yield from ticket_steps.set_in_sidebar(page, "assignees", steps.option_for(page, name))
        yield from ticket_steps.set_in_sidebar(page, "labels", label.name)

    related = Inserted("gitlab.issue_assignees", user_id=person.id), Inserted("gitlab.issue_labels", label_id=label.id)
    return Task(
        goal=draw_goal(rng, PLAN, project=project.path, title=title, name=name, label=label.name, due=due_words),
        user=me.username,
        checks=[filed(me, project, title, *related, due_date=str(due))],
        premises=[named(person), Named("gitlab.labels", project_id=project.id, name=label.name)],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[plan_afterwards],
        decoy=partial(solve, due=due - timedelta(1)),
    )


EFFORTS = (
    "Bug bash",
    "Documentation sprint",
    "Accessibility audit",
    "Autumn cleanup",
    "Translation drive",
    "Beta test",
)
MILESTONE = (
    'Create a milestone "{title}" in {project} that starts on {start} and is due on {due}.',
    'In {project}, add a milestone named "{title}", with {start} as its start date and {due} as its due date.',
    'We are planning "{title}" for {project}. Make it a milestone: it begins on {start} and is due on {due}.',
)


def planned(project: Row, title: str, start: date, due: date) -> Inserted:
    days = {"start_date": str(start), "due_date": str(due)}
    return Inserted("gitlab.milestones", project_id=project.id, title=SameText(title), description=ANY, **days)


@template(family="gitlab-create-milestone", kind="mutate", version=2, tags=[ERRAND])
def create_milestone(world: World, rng: Random) -> Task:
    """Make a milestone with two dates. A guest may not."""
    impossible, title = is_impossible(rng), draw(rng, EFFORTS)
    me, project = at_work(world, rng, "guest", "guest") if impossible else at_work(world, rng, "reporter")
    start = TODAY + timedelta(rng.randint(1, 120))
    due = start + timedelta(rng.randint(5, 60))

    def solve(page: Page, due: date = due) -> Steps:
        yield from steps.open_project(page, project, "Milestones")
        if impossible:
            yield page.give_up(evidence=["You need at least the Reporter role"])
        yield from steps.create_milestone(page, title, start, due)

    return Task(
        goal=draw_goal(rng, MILESTONE, project=project.path, title=title, start=spoken(start), due=spoken(due)),
        user=me.username,
        checks=[Impossible() if impossible else planned(project, title, start, due)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, due=start),
    )


NEXT_MILESTONE = (
    'Add a milestone "{title}" to {project}. It starts on the day after the latest due date of the existing milestones,'
    " and is due {days} days after its start.",
    'In {project}, find the milestone that is due last. Create "{title}" to start one day after that due'
    " date, and to be due {days} days after it starts.",
    'Plan a milestone named "{title}" in {project}, to follow the others: its start date is the day after the last of'
    " them is due, and its due date is {days} days after that start date.",
)


@template(family="gitlab-create-milestone", kind="mutate", version=2, tags=[ERRAND])
def create_next_milestone(world: World, rng: Random) -> Task:
    """Make a milestone whose dates follow from those that exist."""
    is_planning = "id IN (SELECT project_id FROM milestones WHERE state = 'active' GROUP BY 1 HAVING count(*) > 1)"
    (me, project), title = at_work(world, rng, "reporter", where=is_planning), draw(rng, EFFORTS)
    due_dates = sorted(day_of(row.due_date) for row in world["gitlab"].find("milestones", project_id=project.id))
    coming = [due for due in due_dates if due >= TODAY]
    latest = Selection(coming, result=max, rank="latest|is due last|the last of them")
    days = rng.choice([7, 10, 14, 21, 30])
    start = latest.result + timedelta(1)

    def solve(page: Page, place: int = -1) -> Steps:
        yield from steps.open_project(page, project, "Milestones")
        last_day = sorted(steps.due_dates(page))[place]
        new_days = [last_day + timedelta(1), last_day + timedelta(1 + days)]
        for day in new_days:
            page.worked_out(day, evidence=[last_day, f"{days} days"])
        yield from steps.create_milestone(page, title, *new_days)

    return Task(
        goal=draw_goal(rng, NEXT_MILESTONE, project=project.path, title=title, days=days),
        user=me.username,
        checks=[planned(project, title, start, start + timedelta(days))],
        premises=[latest, Ranked(due_dates)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, place=0),
    )
