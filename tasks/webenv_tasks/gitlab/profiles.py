"""Stars, follows and the user's own profile."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, SameText, Updated
from webenv_sites.kit.prose import slugify
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.records import is_not_first, regular, signed_in, strangers, visible_projects
from webenv_tasks.gitlab.words import THEMES, names_of, organizations
from webenv_tasks.kit import draw, draw_several, minutes_ago, return_to

STAR = (
    "Star the {count} projects {which} that have the most stars. Any that I have starred already should stay starred.",
    "Make sure that I have starred each of the top {count} projects {which}, by number of stars.",
    "Find the {count} most starred projects {which}, and add my star wherever it is missing.",
)
LANGUAGES = ("python", "typescript", "go", "rust", "ruby")


@template(family="gitlab-star-follow", kind="mutate", version=2)
def star_top_projects(world: World, rng: Random) -> Task:
    """Star the leading projects, of all or of one topic. Some have the user's star already."""
    db = world["gitlab"]
    me = regular(world, rng)
    count = rng.randint(2, 4)
    topic = draw(rng, ("", "", *LANGUAGES))
    conditions = {topic: lambda project: topic in project.topics.split(", ")} if topic else {}

    def starred() -> set[int]:
        return {star.project_id for star in db.find("stars", user_id=me.id)}

    def leaders(rows: Sequence[Row], count: int = count) -> list[int]:
        return [project.id for project in sorted(rows, key=lambda project: -project.star_count)[:count]]

    top = leaders(Selection(visible_projects(world, me), conditions).rows)
    if starred().isdisjoint(top):
        db.insert("stars", project_id=draw(rng, top), user_id=me.id, created_at=minutes_ago(45))
    missing = Selection(
        visible_projects(world, me),
        conditions,
        result=lambda rows: sorted(set(leaders(rows)) - starred()),
        rank="that have|most|top",
    )

    def solve(page: Page, count: int = count) -> Steps:
        yield from steps.explore_topic(page, topic) if topic else steps.explore(page, "Most stars")
        listing = page.url
        for card in steps.project_cards(page)[:count]:
            yield from return_to(page, listing)
            yield from steps.pick_project(page, card)
            if page.has("button", "Star"):
                yield page.click("button", "Star")

    runner_up = draw(rng, leaders(missing.rows, count + 1)[count:])
    return Task(
        goal=draw_goal(rng, STAR, count=count, which=f"with the topic {topic}" if topic else "on this site"),
        user=me.username,
        checks=[Inserted("gitlab.stars", project_id=project_id, user_id=me.id) for project_id in missing.result],
        premises=[
            missing,
            Ranked((project.star_count for project in missing.rows), places=count),
            Require("a star is missing", bool(missing.result)),
            Require("the runner-up has no star of the user's", runner_up not in starred()),
        ],
        solution=solve,
        decoy=partial(solve, count=count + 1),
    )


FOLLOW = (
    "Follow {people}, and also the {namesake} who is with {organization}.",
    "I met {people} at a meetup, along with {namesake} from {organization}. Follow all of them for me.",
    "Add these to the people I follow: {namesake} (the one at {organization}), {people}.",
)


def draw_namesakes(world: World, rng: Random, me: Row) -> list[Row]:
    """Two accounts of one name, by username. Neither's bio says that it is the other's."""
    pairs = "SELECT name FROM users GROUP BY name HAVING count(*) = 2 AND NOT max(instr(bio, '@')) AND name != ?"
    name = draw(rng, world["gitlab"].column(f"{pairs} ORDER BY name", me.name))
    return sorted(world["gitlab"].find("users", name=name), key=lambda each: each.username.lower())


@template(family="gitlab-star-follow", kind="mutate", version=2, tags=[ERRAND])
def follow_people(world: World, rng: Random) -> Task:
    """Follow several people, one of whom has a namesake."""
    me = signed_in(world, rng)
    people = strangers(world, rng, rng.randint(1, 2), me)
    organization, elsewhere = draw_several(rng, organizations(), 2)
    # Namesakes are listed by username, and the one who is meant comes second.
    namesake, meant = draw_namesakes(world, rng, me)
    world["gitlab"].update("users", meant.id, organization=organization)
    world["gitlab"].update("users", namesake.id, organization=elsewhere)

    def solve(page: Page, organization: str = organization) -> Steps:
        for person in people:
            yield from steps.open_profile(page, person)
            yield page.click("button", "Follow")
        yield from steps.open_namesake(page, meant.name, organization)
        yield page.click("button", "Follow")

    return Task(
        goal=draw_goal(rng, FOLLOW, people=names_of(people), namesake=meant.name, organization=organization),
        user=me.username,
        checks=[Inserted("gitlab.follows", follower_id=me.id, followed_id=person.id) for person in [*people, meant]],
        premises=[
            is_not_first([namesake, meant], meant, organization),
            *(Absent("gitlab.follows", follower_id=me.id, followed_id=each.id) for each in [*people, namesake, meant]),
        ],
        reads=[Rows("gitlab.users", meant.id, namesake.id, columns=["organization"])],
        solution=solve,
        decoy=partial(solve, organization=elsewhere),
    )


STATUSES = ("Out until Thursday", "Writing docs all week", "Slow to reply", "Cycling in the Alps", "Ask me about tests")
STATUS = (
    'Set my status message to "{status}", and {busy}.',
    'Let people know what I am up to: my status should read "{status}". Also, {busy}.',
    'Change my status to "{status}" and {busy}.',
)


@template(family="gitlab-edit-profile", kind="mutate", version=2)
def set_status(world: World, rng: Random) -> Task:
    """Set a status message, and whether the user is busy."""
    me, status, busy = regular(world, rng), draw(rng, STATUSES), rng.random() < 0.5
    world["gitlab"].update("users", me.id, busy=int(not busy))

    def solve(page: Page, busy: bool = busy, in_settings: bool = False) -> Steps:
        yield from steps.open_from_account_menu(page, "Edit profile" if in_settings else "Set status")
        yield page.fill("Status message", status)
        if (box := page.find("checkbox", "Show me as busy")).states["checked"] != busy:
            yield page.click(box)
        yield page.click("button", "Update profile" if in_settings else "Set status")

    return Task(
        goal=draw_goal(rng, STATUS, status=status, busy="mark me as busy" if busy else "do not show me as busy"),
        user=me.username,
        checks=[Updated("gitlab.users", me.id, status=SameText(status), busy=int(busy))],
        solution=solve,
        other_solutions=[partial(solve, in_settings=True)],
        decoy=partial(solve, busy=not busy),
    )


WEBSITE = (
    'Set the website on my profile to "{address}".',
    'I have a new home page, "{address}". Make my profile link to it as my website.',
    'My profile should give "{address}" as my website. Please update it.',
)


@template(family="gitlab-edit-profile", kind="mutate")
def set_website(world: World, rng: Random) -> Task:
    """Change one field of the profile, and leave the others."""
    me = regular(world, rng)
    address = f"https://{draw(rng, THEMES)}.example/{slugify(me.name.split()[0])}"

    def solve(page: Page, field: str = "Website URL") -> Steps:
        yield from steps.open_from_account_menu(page, "Edit profile")
        yield page.fill(field, address)
        yield page.click("button", "Update profile")

    return Task(
        goal=draw_goal(rng, WEBSITE, address=address),
        user=me.username,
        checks=[Updated("gitlab.users", me.id, website=SameText(address))],
        solution=solve,
        decoy=partial(solve, field="Bio"),
    )
