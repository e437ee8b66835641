"""Making projects, forks and groups."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import ANY, Custom, Impossible, Inserted, SameText
from webenv_sites.gitlab.access import VISIBILITIES
from webenv_sites.gitlab.git import STARTERS, Starter
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.checks import joined, main_branch, new_project, new_project_holding
from webenv_tasks.gitlab.described import pick_project
from webenv_tasks.gitlab.records import (
    OPEN_TO_ALL,
    contributed_ids,
    named,
    regular,
    repository,
    signed_in,
    strangers,
    visible_projects,
    whole_project,
)
from webenv_tasks.gitlab.words import PROJECT_ENDINGS, THEMES, names_of
from webenv_tasks.kit import draw, draw_several, is_impossible, return_to

GROUP_ENDINGS = ("Guild", "Workshop", "Study Circle", "Crew")
ROLES = ("reporter", "developer", "maintainer")


def project_name(rng: Random) -> str:
    return f"{draw(rng, THEMES)}-{draw(rng, PROJECT_ENDINGS)}"


BLANK = (
    'Create an empty {visibility} project named "{name}" in my personal namespace, with no files in it,'
    " and add {people} with the {role} role.",
    'I need a new {visibility} project of my own called "{name}". Leave it completely blank, and give'
    " {people} the {role} role in it.",
    'Under my own account, set up "{name}" as a {visibility} project without any files. Then invite {people}, with the'
    " role {role}.",
)


@template(family="gitlab-create-project", kind="mutate", version=2)
def create_blank_project(world: World, rng: Random) -> Task:
    """Make an empty project and invite people to it."""
    me, name, role = regular(world, rng), project_name(rng), draw(rng, ROLES)
    visibility, other = draw_several(rng, ("private", "public"), 2)
    people = strangers(world, rng, rng.randint(1, 3), me)

    def solve(page: Page, visibility: str = visibility) -> Steps:
        yield from steps.create_project(page, name, visibility)
        yield from steps.open_section(page, "Members")
        yield from steps.invite(page, people, role, typed=True)

    invited = (joined("project_members", person, role) for person in people)
    return Task(
        goal=draw_goal(rng, BLANK, name=name, visibility=visibility, people=names_of(people), role=role.capitalize()),
        user=me.username,
        checks=[new_project(SameText(name), visibility, *invited, owner_id=me.id)],
        solution=solve,
        decoy=partial(solve, visibility=other),
    )


def started_from(starter: Starter) -> Custom:
    def holds_its_files(project: Row, files: dict[str, bytes]) -> bool:
        return files == {path: text.encode() for path, text in starter.files(project.name).items()}

    description = f"the new project to hold the files of the {starter.name} template, and no others"
    return new_project_holding(description, holds_its_files)


USES = {
    "android": "an Android app",
    "node": "a Node.js web server",
    "html": "a plain HTML website",
    "jekyll": "a Jekyll blog",
    "flask": "a Flask application",
    "rust": "a Rust program",
}
FROM_STARTER = (
    'Start a project named "{name}" {place}, from the built-in template for {use}. Its visibility should'
    " be {visibility}.",
    'I am about to write {use}. Create "{name}" {place} using the matching template, and make it {visibility}.',
    'Use the project template for {use} to set up a project called "{name}" {place}, with {visibility} visibility.',
)


@template(family="gitlab-create-project", kind="mutate", version=2)
def create_from_starter(world: World, rng: Random) -> Task:
    """Make a project from a template, for the user or in a group of theirs."""
    name, visibility, (key, other) = project_name(rng), draw(rng, VISIBILITIES), draw_several(rng, USES, 2)
    seats = "SELECT * FROM group_members JOIN groups ON id = group_id WHERE role IN ('maintainer', 'owner')"
    seat = draw(rng, world["gitlab"].all(f"{seats} AND visibility = 'public' ORDER BY group_id, user_id"))
    group = seat if rng.random() < 0.5 else None
    me = world["gitlab"].find("users", id=seat.user_id)[0] if group else regular(world, rng)

    def solve(page: Page, key: str = key) -> Steps:
        yield from steps.create_project(page, name, visibility, STARTERS[key].name, group.path if group else "")

    place = f"in the group {group.name}" if group else "in my personal namespace"
    home = {"group_id": group.id} if group else {"owner_id": me.id}
    return Task(
        goal=draw_goal(rng, FROM_STARTER, name=name, place=place, use=USES[key], visibility=visibility),
        user=me.username,
        checks=[new_project(SameText(name), visibility, main_branch(), **home), started_from(STARTERS[key])],
        solution=solve,
        decoy=partial(solve, key=other),
    )


def forked(world: World, me: Row, project: Row) -> Inserted:
    """With the name, the visibility and every branch of the original, and with any description."""
    branches = repository(world, project).branches()
    copies = (Inserted("gitlab.branches", name=branch.name, commit_id=branch.commit_id) for branch in branches)
    name = SameText(project.name, quoted=False)
    return new_project(name, project.visibility, *copies, forked_from_id=project.id, owner_id=me.id)


def is_new_to(me: Row, project: Row) -> Absent:
    return Absent("gitlab.projects", owner_id=me.id, name=project.name)


def _forks_of(me: Row) -> Rows:
    """For `reads`, since the fork of a namesake would take the name."""
    return Rows("gitlab.projects", where=f"owner_id = {me.id} AND forked_from_id IS NOT NULL", columns=["path"])


FORK = (
    "Fork the {sort} for {purpose} into my personal namespace. Take the original project, not someone's fork of it.",
    "There should be a {sort} for {purpose} on this site. Make me a personal fork of the original.",
    "I want to tinker with the {sort} for {purpose}. Fork it to my own account, from the original and not from a fork.",
)


@template(family="gitlab-fork", kind="mutate", version=2, tags=[ERRAND])
def fork_project(world: World, rng: Random) -> Task:
    """Fork a project that is described by what it does. There may be no such project."""
    me = signed_in(world, rng)
    impossible = is_impossible(rng)
    meant = pick_project(world, rng, me, impossible=impossible)

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from meant.find(page, miss)
        yield from steps.fork(page)

    return Task(
        goal=draw_goal(rng, FORK, **meant.words),
        user=me.username,
        checks=[Impossible() if impossible else forked(world, me, meant.target)],
        premises=[*meant.premises, is_new_to(me, meant.target), is_new_to(me, meant.near_miss)],
        reads=[*whole_project(meant.target), _forks_of(me)],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


FORK_ALL = (
    "Fork every personal project of {name} into my own namespace.",
    "Make a fork, under my account, of each project that {name} has in their personal namespace.",
    "I want my own forks of all the personal projects on the profile of {name}. Put them in my namespace.",
)


@template(family="gitlab-fork", kind="mutate", version=2, tags=[ERRAND])
def fork_all_of_owner(world: World, rng: Random) -> Task:
    """Fork all that one person owns, and nothing that they only contribute to."""
    me = signed_in(world, rng)
    owners = f"SELECT owner_id FROM projects GROUP BY 1 HAVING count(*) IN (2, 3) AND count(*) = sum({OPEN_TO_ALL})"
    owner = regular(world, rng, f"id != {me.id} AND id IN ({owners})")
    contributed = contributed_ids(world, owner)
    on_profile = [each for each in visible_projects(world, me) if each.id in contributed or each.owner_id == owner.id]
    personal = Selection(on_profile, {"personal": lambda project: project.owner_id == owner.id})
    owned = personal.rows

    def solve(page: Page, first: int = 0) -> Steps:
        yield from steps.open_profile(page, owner, "Personal projects")
        listing = page.url
        for card in steps.project_cards(page)[first:]:
            yield from return_to(page, listing)
            yield from steps.pick_project(page, card)
            yield from steps.fork(page)

    return Task(
        goal=draw_goal(rng, FORK_ALL, name=owner.name),
        user=me.username,
        max_steps=40,
        checks=[forked(world, me, project) for project in owned],
        premises=[named(owner), personal, *(is_new_to(me, project) for project in owned)],
        reads=[Rows("gitlab.projects", where=f"owner_id = {owner.id}"), _forks_of(me)],
        solution=solve,
        decoy=partial(solve, first=1),
    )


GROUP = (
    'Create a {visibility} group named "{name}". Add {people} with the {role} role, and {lead} as a Maintainer.',
    'Set up a new {visibility} group, "{name}", in which {lead} is a Maintainer, and give the {role} role to {people}.',
    'We need a {visibility} group called "{name}". Besides me, its members are {lead} (Maintainer) and, with the {role}'
    " role, {people}.",
)


@template(family="gitlab-create-group", kind="mutate", version=2, tags=[ERRAND])
def create_group(world: World, rng: Random) -> Task:
    """Make a group and fill it with people in two roles."""
    me, name = signed_in(world, rng), f"{draw(rng, THEMES).capitalize()} {draw(rng, GROUP_ENDINGS)}"
    visibility, role = draw(rng, ("private", "public")), draw(rng, ("guest", "reporter", "developer"))
    lead, *people = strangers(world, rng, rng.randint(2, 4), me)

    def solve(page: Page, lead_role: str = "maintainer") -> Steps:
        yield from steps.create_group(page, name, visibility)
        yield from steps.open_section(page, "Members")
        yield from steps.invite(page, people, role, typed=True)
        yield from steps.invite(page, [lead], lead_role)

    def promote_afterwards(page: Page) -> Steps:
        yield from steps.create_group(page, name, visibility)
        yield from steps.open_section(page, "Members")
        yield from steps.invite(page, [lead, *people], role, typed=True)
        yield from steps.set_role(page, lead.name, "maintainer")

    roles = [(me, "owner"), (lead, "maintainer"), *((person, role) for person in people)]
    seats = (joined("group_members", person, role) for person, role in roles)
    return Task(
        goal=draw_goal(
            rng,
            GROUP,
            name=name,
            visibility=visibility,
            lead=lead.name,
            people=names_of(people),
            role=role.capitalize(),
        ),
        user=me.username,
        max_steps=35,
        checks=[Inserted("gitlab.groups", *seats, name=SameText(name), visibility=visibility, description=ANY)],
        reads=[Rows("gitlab.groups", where=f"name IS '{name}'")],
        solution=solve,
        other_solutions=[promote_afterwards],
        decoy=partial(solve, lead_role=role),
    )
