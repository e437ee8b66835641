"""Reconciling a project's members with a crew list on the forum."""

import re
from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.observation import Element
from webenv.premises import Clause, Named
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Deleted, Updated
from webenv_tasks.cross.hard.reading import amendments, post_remarks, table_cells
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.gitlab.checks import joined
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import strangers
from webenv_tasks.gitlab.steps import invite, member_roles, open_project, read_members
from webenv_tasks.kit import draw

SITES = ("forum", "gitlab")
ROLES = ("reporter", "developer", "maintainer")
Crew = Mapping[Row, str]
WORDINGS = (
    'Make the members of {project} on the code host match the forum post "{title}": invite the newcomers, correct'
    " roles, and remove whoever does not belong.",
    'The forum post "{title}" says who should be a member of {project}, and in what role. Add, change and drop members'
    " until the project agrees with it.",
    'Reconcile the member list of {project} with "{title}" on the forum. Everyone on the crew gets just the role'
    " given there, and everyone else is removed.",
)
TERMS = (
    "Amendments in the comments count if the post's author wrote them, and otherwise they do not. In the end, nobody's"
    " access should expire."
)
DROPPED = (
    "@{} has had to drop out, and is off the crew.",
    "Sad news, we've lost @{} to a new job. Please strike that name from the list.",
    "I shouldn't have listed @{} at all, who told me weeks ago that this summer is impossible.",
)
CORRECTED = (
    "A correction: @{} is to be a {}.",
    "My mistake, @{} goes in as a {} and not as what the table says.",
    "Having talked it over with @{} this morning, let's make that a {} after all.",
)
HOPED = (
    "I think that @{} should be a {}.",
    "A correction: @{} is surely meant to be a {}.",
    "Make @{} a {}, please. It would suit everyone better.",
)


def _another(rng: Random, role: str) -> str:
    return draw(rng, [other for other in ROLES if other != role])


class Handle(NamedTuple):
    """Someone whom the post knows only by their `@username`."""

    name: str


def _differences(project: Row, present: Crew, wanted: Crew, expiring: Row) -> list[Check]:
    checks: list[Check] = []
    for person, role in {**present, **wanted}.items():
        key = {"project_id": project.id, "user_id": person.id}
        if person not in wanted:
            checks.append(Deleted("gitlab.project_members", key))
        elif person not in present:
            checks.append(joined("project_members", person, role, project_id=project.id))
        elif present[person] != role or person == expiring:
            checks.append(Updated("gitlab.project_members", key, role=role, expires_on=None))
    return checks


def _read_crew(page: Page, remarks: list[str]) -> dict[str, str]:
    """The roles by username, after these comments on the list."""
    crew = {handle.removeprefix("@"): role for handle, role in table_cells(page)}
    for remark in remarks:
        (username,) = re.findall(r"@([\w.-]+)", remark)
        if new_role := re.search("(Reporter|Developer|Maintainer)", remark):
            crew[username] = new_role[1]
        else:
            del crew[username]
    return crew


def _row_of(page: Page, username: str) -> Element:
    return next(member.row for member in read_members(page) if member.username == username)


def _reconcile(page: Page, crew: Mapping[str, str], *, reinviting: bool) -> Steps:
    """From the page of members. An expiry date is cleared or, if `reinviting`, goes with the membership."""
    for member in read_members(page):
        expires = re.search(r"\d{4}-\d\d-\d\d", member.row.cells[4])
        if member.username not in crew or (expires and reinviting):
            yield page.click("button", containing("Remove"), within=_row_of(page, member.username))
            yield page.click("button", "OK")
            continue
        if member.role != crew[member.username]:
            yield page.select(page.find("combobox", within=_row_of(page, member.username)), crew[member.username])
        if expires:
            yield page.click("button", containing("Edit date"), within=_row_of(page, member.username))
            yield page.type("textbox", text="", enter=True, within=_row_of(page, member.username))
    members = member_roles(page)
    for role in ROLES:
        missing = [Handle(f"@{name}") for name in crew if crew[name].lower() == role and name not in members]
        if missing:
            yield from invite(page, missing, role, typed=True)


@template(family="hard-reconcile", kind="mutate", sites=SITES, tags=[HARD], version=2)
def reconcile_members(world: World, rng: Random) -> Task:
    """Invite, promote and remove members until a project matches a list and its author's amendments."""
    names = ("trail-atlas", "repair-cafe", "seed-swap", "night-sky-log")
    space = plant_project(world, rng, names, "A volunteer project, planned on Porchlight.")
    people = strangers(world, rng, 16, space.owner)
    me, author, bystander = some_members(world, rng, 3)
    present = {person: draw(rng, ROLES) for person in people[:11]}
    for person, role in present.items():
        space.admit(person, role)
    leaver, hopeful, expiring, _ = kept = people[3:7]
    last_day = str(TODAY + timedelta(rng.randint(10, 90)))
    key = {"project_id": space.project.id, "user_id": expiring.id}
    world["gitlab"].update("project_members", key, expires_on=last_day)

    listed = {person: present[person] for person in kept}
    listed |= {person: _another(rng, present[person]) for person in people[7:11]}
    listed |= {person: ROLES[place % len(ROLES)] for place, person in enumerate(people[11:])}
    amended = people[-1]
    wanted = {person: role for person, role in listed.items() if person != leaver}
    wanted[amended] = _another(rng, listed[amended])
    hoped = _another(rng, listed[hopeful])

    roles = [(space.owner, "owner"), *rng.sample(list(listed.items()), len(listed))]
    rows = [f"| @{person.username} | {role.capitalize()} |" for person, role in roles]
    table = "\n".join(["| On Keelson | Role |", "|---|---|", *rows])
    title = f"Summer crew for {space.project.name}"
    body = f"Thanks to all who signed up. This is the crew.\n\n{table}"
    post = plant_post(world, forum_named(world, "programming"), author, title, body, age=4)
    remarks = [
        (author, draw(rng, DROPPED).format(leaver.username)),
        (author, draw(rng, CORRECTED).format(amended.username, wanted[amended].capitalize())),
        (bystander, draw(rng, HOPED).format(hopeful.username, hoped.capitalize())),
    ]
    for writer, remark in rng.sample(remarks, len(remarks)):
        plant_comment(world, post, writer, remark)

    def solve(page: Page, heeding_all: bool = False, reinviting: bool = False) -> Steps:
        yield from open_post(page, title)
        crew = _read_crew(page, [remark.text for remark in post_remarks(page)] if heeding_all else amendments(page))
        yield TabFocus(1)
        yield from open_project(page, space.project, "Members")
        yield from _reconcile(page, crew, reinviting=reinviting)

    return Task(
        goal=draw_goal(rng, WORDINGS, project=space.project.path, title=title).then(TERMS),
        user={"forum": me.username, "gitlab": space.owner.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=_differences(space.project, present, wanted, expiring),
        premises=[
            Named("forum.posts", title=title),
            Clause("Amendments", right=wanted, without=listed),
            Clause("if the post's author wrote them", right=wanted, without=wanted | {hopeful: hoped}),
            Clause("access should expire", right=None, without=last_day),
        ],
        solution=solve,
        other_solutions=[partial(solve, reinviting=True)],
        decoy=partial(solve, heeding_all=True),
    )
