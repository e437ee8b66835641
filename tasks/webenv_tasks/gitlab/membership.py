"""Inviting people to projects and groups, and changing what they may do."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.premises import Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import Impossible, Updated
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.authorship import all_linked, contributors
from webenv_tasks.gitlab.checks import joined
from webenv_tasks.gitlab.records import (
    at_work,
    every_commit,
    log,
    members,
    members_as_listed,
    named,
    strangers,
    whole_project,
)
from webenv_tasks.gitlab.words import ROLES, history_of, names_of
from webenv_tasks.kit import draw, draw_several, is_impossible, spoken

INVITE = (
    "Add {people} to {project} with the {role} role{expiry}.",
    "Please invite {people} to the project {project}, with the role {role}{expiry}.",
    "Give {people} access to {project} at the {role} level{expiry}.",
)


@template(family="gitlab-add-members", kind="mutate", tags=[ERRAND])
def invite_to_project(world: World, rng: Random) -> Task:
    """Invite people, perhaps for a limited time. The user's own role may be too low for that."""
    impossible = is_impossible(rng)
    me, project = at_work(world, rng, "reporter", "developer") if impossible else at_work(world, rng, "maintainer")
    people = strangers(world, rng, rng.randint(1, 3), *members(world, project))
    role, other = draw_several(rng, ROLES, 2)
    last_day = str(TODAY + timedelta(rng.randint(14, 200))) if rng.random() < 0.4 else None

    def solve(page: Page, role: str = role, typed: bool = False) -> Steps:
        yield from steps.open_project(page, project, "Members")
        if impossible:
            yield page.give_up(evidence=["Only maintainers and owners of this project can invite members."])
        yield from steps.invite(page, people, role, last_day, typed=typed)

    expiry = f", and set the access expiration date to {spoken(last_day)}" if last_day else ""
    invited = [joined("project_members", person, role, last_day, project_id=project.id) for person in people]
    return Task(
        goal=draw_goal(
            rng, INVITE, people=names_of(people), project=project.path, role=role.capitalize(), expiry=expiry
        ),
        user=me.username,
        checks=[Impossible()] if impossible else invited,
        reads=whole_project(project),
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, typed=True)],
        decoy=partial(solve, role=other),
    )


WELCOME = (
    "Some people have commits in {history} without being members of the project. Add each with the {role} role.",
    "Compare the contributors to {history} with the project's members, and invite everyone who is missing, as {role}.",
    "Whoever has a commit in {history} and is not yet a member should get the {role} role. Add them.",
)


@template(family="gitlab-add-members", kind="mutate", version=2, tags=[ERRAND])
def invite_contributors(world: World, rng: Random) -> Task:
    """Invite those who have contributed and are not members."""
    me, project = at_work(world, rng, "maintainer", where="visibility = 'public' AND last_merge_request_number > 6")
    role = draw(rng, ROLES[:3])
    present = {person.id for person in members(world, project)}
    commits = log(world, project)
    missing = Selection(
        contributors(world, commits),
        {"without being members|who is missing|not yet a member": lambda person: person.id not in present},
    )
    people = missing.rows
    anywhere = {person.id for person in contributors(world, every_commit(world, project))} - present

    def solve(page: Page, first: int = 0) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        authors = code_steps.read_contributors(page)
        yield from steps.open_section(page, "Members")
        outsiders = [each for each in authors if each.username not in steps.member_roles(page)]
        yield from steps.invite(page, outsiders[first:], role, typed=True)

    history = history_of(project, only_main=len(anywhere) > len(people))
    return Task(
        goal=draw_goal(rng, WELCOME, history=history, role=role.capitalize()),
        user=me.username,
        checks=[joined("project_members", person, role, project_id=project.id) for person in people],
        premises=[
            missing,
            all_linked(world, commits),
            Require("a few are missing", 2 <= len(people) <= 4),
            *map(named, people),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, first=1),
    )


PROMOTE = (
    "In {project}, change everyone who has the {old} role to {new}.",
    "Every {old} of {project} should be a {new} from now on. Update their roles.",
    "Go through the members of {project}, and give the {new} role to each one whose role is now {old}.",
)


@template(family="gitlab-add-members", kind="mutate", version=2, tags=[ERRAND])
def change_roles(world: World, rng: Random) -> Task:
    """Give a new role to all who have a certain one."""
    me, project = at_work(world, rng, "maintainer", where="owner_id IS NOT NULL")
    old = draw(rng, members(world, project, "guest", "developer")).role
    new, other = draw_several(rng, [role for role in ROLES if role != old], 2)
    meant = Selection(members_as_listed(world, project), {old: lambda person: person.role == old})

    def solve(page: Page, new: str = new) -> Steps:
        yield from steps.open_project(page, project, "Members")
        for name in [member.name for member in steps.read_members(page) if member.role == old.capitalize()]:
            yield from steps.set_role(page, name, new)

    return Task(
        goal=draw_goal(rng, PROMOTE, project=project.path, old=old.capitalize(), new=new.capitalize()),
        user=me.username,
        checks=[
            Updated("gitlab.project_members", {"project_id": project.id, "user_id": person.id}, role=new)
            for person in meant.rows
        ],
        premises=[
            meant,
            Require("the first member has another role", members_as_listed(world, project)[0].role != old),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, new=other),
    )
