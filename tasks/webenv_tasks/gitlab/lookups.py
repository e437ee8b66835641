"""Questions on projects and accounts: stars, members, clone addresses and tokens."""

from functools import partial
from random import Random

from webenv.premises import Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, SetOf, Text
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.checks import spelt
from webenv_tasks.gitlab.records import (
    at_work,
    members,
    missing_sort,
    named,
    projects,
    purpose,
    regular,
    siblings,
    sort_of,
    visible_to,
)
from webenv_tasks.kit import draw, is_impossible, read_pages


def contributed(world: World, person: Row, viewer: Row) -> list[Row]:
    """Most stars first."""
    where = f"id IN (SELECT project_id FROM contributions WHERE user_id = ?) AND {visible_to(viewer)}"
    return sorted(projects(world, where, person.id), key=lambda project: -project.star_count)


def spellings(world: World, project: Row) -> tuple[str, str, str]:
    """Its name, its path, and its title in a list."""
    home = world["gitlab"].find("namespaces", path=project.path.partition("/")[0])[0]
    return project.name, project.path, f"{home.name} / {project.name}"


BY_STARS = (
    "Which of the projects that my profile lists as contributed to have {condition}? Give their names.",
    "Go through the contributed projects on my profile, and name each one with {condition}.",
    "I want the names of all projects with {condition} among those that my profile says I have contributed to.",
)


@template(family="gitlab-repos-by-stars", kind="answer")
def contributions_by_stars(world: World, rng: Random) -> Task:
    """List the user's contributed projects on one side of a number of stars."""
    me, is_above = regular(world, rng), rng.random() < 0.6
    rows = contributed(world, me, me)
    limit = max(2, draw(rng, rows).star_count + rng.randint(-1, 1))

    def fits(stars: int, is_above: bool = is_above) -> bool:
        return stars > limit if is_above else stars < limit

    meant = [spellings(world, project) for project in rows if fits(project.star_count)]

    def solve(page: Page, is_above: bool = is_above) -> Steps:
        yield from steps.open_profile(page, me, "Contributed projects")
        listed = yield from read_pages(page, steps.project_cards)
        names = [card.name for card in listed if fits(card.stars, is_above)]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=rng.choice(BY_STARS).format(condition=f"{'more' if is_above else 'fewer'} than {limit} stars"),
        user=me.username,
        checks=[spelt(*(SetOf([ways[way] for ways in meant]) for way in range(3)))],
        premises=[
            Given("a few fit", 1 <= len(meant) <= 5),
            Given("some lie on the other side", any(fits(project.star_count, not is_above) for project in rows)),
        ],
        solution=solve,
        decoy=partial(solve, is_above=not is_above),
    )


MOST_STARRED = (
    "Of the projects that the profile of {name} lists as contributed to, which has the most stars?",
    "Look at the contributed projects on the profile of {name}. What is the name of the most starred one?",
    "Name the project with the highest star count among the contributed projects on the profile of {name}.",
)


@template(family="gitlab-repos-by-stars", kind="answer")
def most_starred_contribution(world: World, rng: Random) -> Task:
    """Find the best known project that someone else has worked on."""
    me = regular(world, rng)
    person = regular(world, rng, f"id != {me.id}")
    rows = contributed(world, person, me)
    best = draw(rng, rows[:1])

    def solve(page: Page, place: int = 0) -> Steps:
        yield from steps.open_profile(page, person, "Contributed projects")
        listed = yield from read_pages(page, steps.project_cards)
        name = sorted(listed, key=lambda card: -card.stars)[place].name
        yield page.answer(name, evidence=[name])

    return Task(
        goal=rng.choice(MOST_STARRED).format(name=person.name),
        user=me.username,
        checks=[spelt(*map(Text, spellings(world, best)))],
        premises=[named(person), Ranked(row.star_count for row in rows), Given("there is a choice", len(rows) > 2)],
        solution=solve,
        decoy=partial(solve, place=1),
    )


CLONE = (
    "What is the SSH clone address of the {sort} for {purpose}? I mean the original project, not a fork.",
    "Somebody here wrote a {sort} for {purpose}. Find the original, not a fork, and give me its address"
    " for cloning over SSH.",
    "I want to clone the {sort} for {purpose} with SSH, from the original rather than a fork. Which address do I use?",
)


@template(family="gitlab-repo-access-info", kind="answer")
def clone_address(world: World, rng: Random) -> Task:
    """Find a project by what it does, and read its SSH address. There may be no such project."""
    project, impossible = draw(rng, projects(world)), is_impossible(rng)
    other = draw(rng, siblings(world, project))
    sort = missing_sort(world, rng, project) if impossible else sort_of(project)
    address = f"git@gitlab.test:{project.path}.git"

    def solve(page: Page, project: Row = project, command: str = "") -> Steps:
        yield from steps.open_by_purpose(page, project, in_vain=impossible)
        found = yield from steps.read_ssh_address(page)
        yield page.answer(command + found, evidence=[found])

    return Task(
        goal=rng.choice(CLONE).format(sort=sort, purpose=purpose(project)),
        user=regular(world, rng).username,
        checks=[Answer(Text(None)) if impossible else spelt(Text(address), Text(f"git clone {address}"))],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, command="git clone ")],
        decoy=partial(solve, project=other),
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


@template(family="gitlab-repo-access-info", kind="answer")
def members_by_role(world: World, rng: Random) -> Task:
    """List the members with certain roles, those from the project's group included."""
    (me, project), roles = at_work(world, rng, "developer"), draw(rng, ROLE_RANGES)
    meant = [person for person in members(world, project, *ROLE_RANGES[roles]) if person.id != me.id]
    wanted = {person.role.capitalize() for person in meant}

    def solve(page: Page, everyone: bool = False) -> Steps:
        yield from steps.open_project(page, project, "Members")
        listed = steps.member_roles(page)
        names = [name for name, role in listed.items() if everyone or (role in wanted and name != me.username)]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=rng.choice(WHO_HAS).format(project=project.path, roles=roles),
        user=me.username,
        checks=[spelt(SetOf([each.username for each in meant]), SetOf([f"{x.name} @{x.username}" for x in meant]))],
        premises=[Given("there are several", len(meant) > 1)],
        solution=solve,
        decoy=partial(solve, everyone=True),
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
        goal=rng.choice(FEED_TOKEN),
        user=me.username,
        checks=[Answer(Text(me.feed_token))],
        solution=solve,
        decoy=partial(solve, reset=True),
    )
