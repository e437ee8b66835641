"""Questions on projects and accounts: stars, members, clone addresses and tokens."""

from functools import partial
from random import Random

from webenv.premises import Clause, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_evaluators import Answer, SetOf, Text
from webenv_sites.gitlab.access import LEVELS
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.checks import spelt
from webenv_tasks.gitlab.described import describing, pick_project
from webenv_tasks.gitlab.records import (
    at_work,
    contributed_ids,
    members_as_listed,
    named,
    regular,
    signed_in,
    user,
    visible_projects,
    whole_project,
)
from webenv_tasks.kit import draw, draw_valid, is_impossible, read_pages


def spellings(world: World, project: Row) -> tuple[str, str, str]:
    """Its name, its path, and its title in a list."""
    home = world["gitlab"].find("namespaces", path=project.path.partition("/")[0])[0]
    return project.name, project.path, f"{home.name} / {project.name}"


BY_STARS = (
    "Which of the projects that my profile lists as contributed to have {condition}? Give their names.",
    "Go through the contributed projects on my profile, and name each one with {condition}.",
    "I want the names of all projects with {condition} among those that my profile says I have contributed to.",
)


@template(family="gitlab-repos-by-stars", kind="answer", version=2)
def contributions_by_stars(world: World, rng: Random) -> Task:
    """List the user's contributed projects on one side of a number of stars."""
    me, is_above = regular(world, rng), rng.random() < 0.6
    listed = visible_projects(world, me)
    contributed = contributed_ids(world, me)
    rows = [project for project in listed if project.id in contributed]
    limit = max(2, draw(rng, rows).star_count + rng.randint(-1, 1))
    condition = f"{'more' if is_above else 'fewer'} than {limit} stars"

    def fits(stars: int, is_above: bool = is_above) -> bool:
        return stars > limit if is_above else stars < limit

    chosen = Selection(rows, {condition: lambda project: fits(project.star_count)})
    meant = [spellings(world, project) for project in chosen.rows]

    def solve(page: Page, is_above: bool = is_above) -> Steps:
        yield from steps.open_profile(page, me, "Contributed projects")
        listed = yield from read_pages(page, steps.project_cards)
        names = [card.name for card in listed if fits(card.stars, is_above)]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=draw_goal(rng, BY_STARS, condition=condition),
        user=me.username,
        checks=[spelt(*(SetOf([ways[way] for ways in meant]) for way in range(3)))],
        premises=[
            chosen,
            Clause("contributed", right=chosen.rows, without=[each for each in listed if fits(each.star_count)]),
            Require("a few fit", len(meant) <= 5),
            Require("some lie on the other side", any(fits(project.star_count, not is_above) for project in rows)),
        ],
        solution=solve,
        decoy=partial(solve, is_above=not is_above),
    )


MOST_STARRED = (
    "Of the projects that the profile of {name} lists as contributed to, which has the most stars?",
    "Look at the contributed projects on the profile of {name}. What is the name of the most starred one?",
    "Name the project with the highest star count among the contributed projects on the profile of {name}.",
)


@template(family="gitlab-repos-by-stars", kind="answer", version=2)
def most_starred_contribution(world: World, rng: Random) -> Task:
    """Find the best known project that someone else has worked on."""
    me = regular(world, rng)
    person = regular(world, rng, f"id != {me.id}")
    contributed = contributed_ids(world, person)
    best = Selection(
        visible_projects(world, me),
        {"contributed": lambda project: project.id in contributed},
        result=lambda rows: max(rows, key=lambda project: project.star_count),
        rank="which has|most|highest",
    )
    if len(best.rows) < 3:
        raise Redraw("missing: projects to choose from")

    def solve(page: Page, place: int = 0) -> Steps:
        yield from steps.open_profile(page, person, "Contributed projects")
        listed = yield from read_pages(page, steps.project_cards)
        name = sorted(listed, key=lambda card: -card.stars)[place].name
        yield page.answer(name, evidence=[name])

    return Task(
        goal=draw_goal(rng, MOST_STARRED, name=person.name),
        user=me.username,
        checks=[spelt(*map(Text, spellings(world, best.result)))],
        premises=[named(person), best, Ranked(row.star_count for row in best.rows)],
        solution=solve,
        decoy=partial(solve, place=1),
    )


CLONE = (
    "What is the SSH clone address of the {sort} for {purpose}? I mean the original project, not a fork.",
    "Somebody here wrote a {sort} for {purpose}. Find the original, not a fork, and give me its address"
    " for cloning over SSH.",
    "I want to clone the {sort} for {purpose} with SSH, from the original rather than a fork. Which address do I use?",
)


@template(family="gitlab-repo-access-info", kind="answer", version=2, tags=[ERRAND])
def clone_address(world: World, rng: Random) -> Task:
    """Find a project by what it does, and read its SSH address. There may be no such project."""
    me = signed_in(world, rng)
    impossible = is_impossible(rng)
    meant = pick_project(world, rng, me, impossible=impossible)
    address = f"git@gitlab.test:{meant.target.path}.git"

    def solve(page: Page, miss: bool = False, command: str = "") -> Steps:
        yield from meant.find(page, miss)
        found = yield from steps.read_ssh_address(page)
        yield page.answer(command + found, evidence=[found])

    return Task(
        goal=draw_goal(rng, CLONE, **meant.words),
        user=me.username,
        checks=[Answer(Text(None)) if impossible else spelt(Text(address), Text(f"git clone {address}"))],
        premises=meant.premises,
        reads=[describing(meant.target)],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, command="git clone ")],
        decoy=partial(solve, miss=True),
    )


WHO_HAS = (
    "Apart from me, who is a member of {project} with {roles}? List their usernames.",
    "Give me the usernames of the other members of {project} who have {roles}, leaving myself out.",
    "Which users besides me hold {roles} in {project}? I need their usernames.",
)
ROLE_RANGES = {
    "the Developer role or a higher one": ("developer", "owner"),
    "exactly the Developer role": ("developer", "developer"),
    "the Guest or the Reporter role": ("guest", "reporter"),
    "the Maintainer or the Owner role": ("maintainer", "owner"),
}


@template(family="gitlab-repo-access-info", kind="answer", version=2, tags=[ERRAND])
def members_by_role(world: World, rng: Random) -> Task:
    """List the members with certain roles, those from the project's group included."""
    roles = draw(rng, ROLE_RANGES)
    least, most = (LEVELS[role] for role in ROLE_RANGES[roles])

    def chosen(project: Row, me: Row) -> Selection[Row]:
        conditions = {
            roles: lambda person: least <= person.level <= most,
            "Apart from me|myself|besides me": lambda person: person.id != me.id,
        }
        return Selection(members_as_listed(world, project), conditions)

    def premises(project: Row, me: Row) -> list[Premise]:
        selection = chosen(project, me)
        levels = {person.level for person in selection.rows}
        return [
            selection,
            Require("there are several", len(selection.rows) > 1),
            Require(
                "a range of roles needs its lowest and another", least in levels and (least == most or len(levels) > 1)
            ),
        ]

    # The user has one of the roles too, or leaving them out would change nothing.
    if given_user():
        me, project = at_work(world, rng, *ROLE_RANGES[roles])
    else:
        seats = world["gitlab"].all(
            "SELECT projects.*, user_id FROM projects JOIN memberships ON project_id = id"
            " WHERE forked_from_id IS NULL AND level BETWEEN ? AND ? ORDER BY id, user_id",
            least,
            most,
        )
        project = draw_valid(world, rng, seats, lambda seat: premises(seat, user(world, seat.user_id)))
        me = user(world, project.user_id)
    meant = chosen(project, me).rows

    def solve(page: Page, with_me: bool = False) -> Steps:
        yield from steps.open_project(page, project, "Members")
        listed = [name for name, role in steps.member_roles(page).items() if least <= LEVELS[role.lower()] <= most]
        names = [name for name in listed if with_me or name != steps.my_username(page)]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=draw_goal(rng, WHO_HAS, project=project.path, roles=roles),
        user=me.username,
        checks=[spelt(SetOf([each.username for each in meant]), SetOf([f"{x.name} @{x.username}" for x in meant]))],
        premises=premises(project, me),
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, with_me=True),
    )


FEED_TOKEN = (
    "What is my feed token?",
    "My news reader asks for the feed token of my account here. Find it for me, without resetting it.",
    "Look up the token that lets a feed reader fetch my activity feed, and tell me what it is now.",
)


@template(family="gitlab-repo-access-info", kind="answer")
def feed_token(world: World, rng: Random) -> Task:
    """Read a secret from the user's settings, without resetting it."""
    me = regular(world, rng)

    def solve(page: Page, reset: bool = False) -> Steps:
        yield from steps.open_from_account_menu(page, "Access tokens")
        if reset:
            yield page.click("button", "Reset feed token")
            yield page.click("button", "OK")
        yield page.click("DisclosureTriangle", "Reveal feed token")
        token = page.find("textbox", "Feed token").states["value"]
        yield page.answer(token, evidence=[token])

    return Task(
        goal=draw_goal(rng, FEED_TOKEN),
        user=me.username,
        checks=[Answer(Text(me.feed_token))],
        solution=solve,
        decoy=partial(solve, reset=True),
    )
