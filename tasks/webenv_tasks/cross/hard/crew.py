"""Reconciling a project's members with a crew list on the forum."""

from collections.abc import Mapping
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Updated
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.gitlab.checks import joined
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import strangers
from webenv_tasks.gitlab.steps import invite, member_roles, open_project
from webenv_tasks.kit import draw, press, require_shown

SITES = ("forum", "gitlab")
ROLES = ("reporter", "developer", "maintainer")
Crew = Mapping[Row, str]
WORDINGS = (
    'Make the members of {project} on the code host match the forum post "{title}": invite who is missing, correct'
    " roles, and remove whoever does not belong.",
    'The forum post "{title}" says who should be a member of {project}, and in what role. Add, change and drop members'
    " until the project agrees with it.",
    'Reconcile the member list of {project} with "{title}" on the forum. Everyone on the crew gets just the role that'
    " is given there, and everyone else is removed.",
)
TERMS = (
    "Amendments in the comments count if the post's author wrote them, and otherwise they do not. I stay the owner, and"
    " nobody's access should expire."
)


def _another(rng: Random, role: str) -> str:
    return draw(rng, [other for other in ROLES if other != role])


def _differences(project: Row, present: Crew, wanted: Crew) -> list[Check]:
    checks: list[Check] = []
    for person, role in {**present, **wanted}.items():
        key = {"project_id": project.id, "user_id": person.id}
        if person not in wanted:
            checks.append(Deleted("gitlab.project_members", key))
        elif person not in present:
            checks.append(joined("project_members", person, role, project_id=project.id))
        elif present[person] != role:
            checks.append(Updated("gitlab.project_members", key, role=role))
    return checks


@template(family="hard-reconcile", kind="mutate", sites=SITES, tags=[HARD])
def reconcile_members(world: World, rng: Random) -> Task:
    """Invite, promote and remove members until a project matches a list and its author's amendments."""
    names = ("trail-atlas", "repair-cafe", "seed-swap", "night-sky-log")
    space = plant_project(world, rng, names, "A volunteer project, planned on Porchlight.")
    people, (me, author, bystander) = strangers(world, rng, 16, space.owner), some_members(world, rng, 3)
    present = {person: draw(rng, ROLES) for person in people[:11]}
    for person, role in present.items():
        space.admit(person, role)
    kept, moved, newcomers = people[3:7], people[7:11], people[11:]
    listed = {person: present[person] for person in kept} | {person: _another(rng, present[person]) for person in moved}
    listed |= {person: ROLES[place % len(ROLES)] for place, person in enumerate(newcomers)}
    leaver, hopeful, amended = kept[0], kept[1], newcomers[-1]
    wanted = {person: role for person, role in listed.items() if person != leaver}
    wanted[amended] = _another(rng, listed[amended])

    rows = [
        f"| @{person.username} | {listed[person].capitalize()} |" for person in rng.sample(list(listed), len(listed))
    ]
    table = "\n".join(["| On Keelson | Role |", "|---|---|", *rows])
    title, forum = f"Summer crew for {space.project.name}", forum_named(world, "programming")
    post = plant_post(world, forum, author, title, f"Thanks to all who signed up. This is the crew.\n\n{table}", age=4)
    remarks = [
        (author, f"@{leaver.username} has had to drop out, and is off the crew."),
        (author, f"A correction: @{amended.username} is to be a {wanted[amended].capitalize()}."),
        (bystander, f"I think that @{hopeful.username} should be a {_another(rng, listed[hopeful]).capitalize()}."),
    ]
    for writer, remark in rng.sample(remarks, len(remarks)):
        plant_comment(world, post, writer, remark)

    def solve(page: Page, wanted: Crew = wanted, typed: bool = True) -> Steps:
        yield from open_post(page, title)
        require_shown(page, *(person.username for person in listed), *(remark for _, remark in remarks))
        yield TabFocus(1)
        yield from open_project(page, space.project, "Members")
        roles = member_roles(page)
        for person in present:
            if person not in wanted:
                yield from press(page, f"Remove: @{person.username}")
            elif roles[person.username].lower() != wanted[person]:
                yield page.select(f"Role of @{person.username}", wanted[person].capitalize())
        for role in ROLES:
            missing = [person for person in wanted if wanted[person] == role and person.username not in roles]
            yield from invite(page, missing, role, typed=typed)

    return Task(
        goal=f"{rng.choice(WORDINGS).format(project=space.project.path, title=title)} {TERMS}",
        user={"forum": me.username, "gitlab": space.owner.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=_differences(space.project, present, wanted),
        premises=[Named("forum.posts", title=title)],
        solution=solve,
        other_solutions=[partial(solve, typed=False)],
        decoy=partial(solve, wanted=listed),
    )
