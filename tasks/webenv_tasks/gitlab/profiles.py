"""Stars, follows and the user's own profile."""

from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Absent, Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, SameText, Updated
from webenv_sites.kit.prose import slugify
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.records import projects, regular, strangers, user, visible_to
from webenv_tasks.gitlab.words import THEMES, names_of, organizations
from webenv_tasks.kit import draw, draw_several

STAR = (
    "Star the {count} projects {which} that have the most stars. Any that I have starred already should stay starred.",
    "Make sure that I have starred each of the top {count} projects {which}, by number of stars.",
    "Find the {count} most starred projects {which}, and add my star wherever it is missing.",
)
LANGUAGES = ("python", "typescript", "go", "rust", "ruby")


@template(family="gitlab-star-follow", kind="mutate")
def star_top_projects(world: World, rng: Random) -> Task:
    """Star the leading projects, of all or of one topic. Some may have the user's star already."""
    me, count, topic = regular(world, rng), rng.randint(2, 4), draw(rng, ("", "", *LANGUAGES))
    rows = projects(world, f"{visible_to(me)} AND topics LIKE ?", f"%, {topic}" if topic else "%")
    rows.sort(key=lambda project: -project.star_count)
    starred = {star.project_id for star in world["gitlab"].find("stars", user_id=me.id)}
    missing = [project for project in rows[:count] if project.id not in starred]
    runner_up = draw(rng, [project for project in rows[count:] if project.id not in starred][:1])

    def solve(page: Page, missing: Sequence[Row] = missing) -> Steps:
        yield from steps.search(page, topic) if topic else steps.explore(page, "Most stars")
        for project in missing:
            yield from steps.open_project(page, project)
            yield page.click("button", "Star")

    return Task(
        goal=rng.choice(STAR).format(count=count, which=f"with the topic {topic}" if topic else "on this site"),
        user=me.username,
        checks=[Inserted("gitlab.stars", project_id=project.id, user_id=me.id) for project in missing],
        premises=[Ranked((row.star_count for row in rows), places=count), Given("a star is missing", bool(missing))],
        solution=solve,
        decoy=partial(solve, missing=[*missing[1:], runner_up]),
    )


FOLLOW = (
    "Follow {people}, and also the {namesake} who is with {organization}.",
    "I met {people} at a meetup, along with {namesake} from {organization}. Follow all of them for me.",
    "Add these to the people I follow: {namesake} (the one at {organization}), {people}.",
)


@template(family="gitlab-star-follow", kind="mutate")
def follow_people(world: World, rng: Random) -> Task:
    """Follow several people, one of whom has a namesake."""
    me, db = regular(world, rng), world["gitlab"]
    meant, *people = strangers(world, rng, rng.randint(2, 3), me)
    organization, elsewhere = draw_several(rng, organizations(), 2)
    db.update("users", meant.id, organization=organization)
    username = slugify(meant.name, ".") + str(rng.randint(2, 9))
    profile = {"username": username, "email": f"{username}@postbox.example", "organization": elsewhere}
    namesake = user(
        world, db.insert("users", **{**dict(meant), "id": None, "feed_token": meant.feed_token[::-1], **profile})
    )

    def solve(page: Page, meant: Row = meant) -> Steps:
        for person in [*people, meant]:
            yield from steps.open_profile(page, person)
            yield page.click("button", "Follow")

    return Task(
        goal=rng.choice(FOLLOW).format(people=names_of(people), namesake=meant.name, organization=organization),
        user=me.username,
        checks=[Inserted("gitlab.follows", follower_id=me.id, followed_id=person.id) for person in [*people, meant]],
        premises=[Absent("gitlab.follows", follower_id=me.id, followed_id=person.id) for person in [*people, meant]],
        solution=solve,
        decoy=partial(solve, meant=namesake),
    )


STATUSES = ("Out until Thursday", "Writing docs all week", "Slow to reply", "Cycling in the Alps", "Ask me about tests")
STATUS = (
    'Set my status message to "{status}", and {busy}.',
    'Let people know what I am up to: my status should read "{status}". Also, {busy}.',
    'Change my status to "{status}" and {busy}.',
)


@template(family="gitlab-edit-profile", kind="mutate")
def set_status(world: World, rng: Random) -> Task:
    """Set a status message, and whether the user is busy."""
    me, status, busy = regular(world, rng), draw(rng, STATUSES), rng.random() < 0.5

    def solve(page: Page, busy: bool = busy, in_settings: bool = False) -> Steps:
        yield from steps.open_from_account_menu(page, "Edit profile" if in_settings else "Set status")
        yield page.fill("Status message", status)
        if (box := page.find("checkbox", "Show me as busy")).states["checked"] != busy:
            yield page.click(box)
        yield page.click("button", "Update profile" if in_settings else "Set status")

    return Task(
        goal=rng.choice(STATUS).format(status=status, busy="mark me as busy" if busy else "do not show me as busy"),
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
        goal=rng.choice(WEBSITE).format(address=address),
        user=me.username,
        checks=[Updated("gitlab.users", me.id, website=SameText(address))],
        solution=solve,
        decoy=partial(solve, field="Bio"),
    )
