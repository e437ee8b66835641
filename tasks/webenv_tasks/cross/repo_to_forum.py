"""Telling the forum about a project on the code host."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Among, Matcher, SameText
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum import records as forum_records
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.steps import submit_post
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab import steps as gitlab_steps
from webenv_tasks.gitlab.records import projects, purpose, regular, siblings, sort_of
from webenv_tasks.kit import draw
from webenv_tasks.kit.matchers import link_to

FAMILY = "cross-repo-to-forum"
SITES = ("gitlab", "forum")
PROGRAMMING = "programming"
FORUMS = {
    "baking": "baking",
    "budgeting": "personalfinance",
    "cycling": "cycling",
    "gardening": "gardening",
    "astronomy": "astronomy",
    "photography": "photography",
    "hiking": "hiking",
    "chess": "chess",
    "birding": "birdwatching",
    "knitting": "knitting",
    "running": "running",
    "board games": "boardgames",
    "pottery": "pottery",
}
"""By a project's first topic."""


def _home_page(project: Row) -> Matcher:
    return link_to(f"{gitlab_records.HOME}/{project.path}")


SHARE = (
    "The code host has a {sort} for {purpose}. Share the main page of the original project, not of a fork, as a link"
    ' post in f/{forum} titled "{title}".',
    "Find the {sort} for {purpose} on the code host (the original, not a fork). In the forum's f/{forum}, post"
    ' "{title}" with that project\'s main page as the link.',
    'Submit a link post called "{title}" to f/{forum}. Its link is the main page of the code host\'s {sort} for'
    " {purpose}; take the original rather than a fork.",
)
TITLES = (
    "A free tool that some of you may like",
    "Has anyone tried this project?",
    "Open source, and right up our alley",
)


@template(family=FAMILY, kind="mutate", sites=SITES)
def share_project(world: World, rng: Random) -> Task:
    """Post a link to a project that is described by what it does."""
    fitting = [each for each in projects(world) if each.topics.split(", ")[0] in FORUMS and each.visibility == "public"]
    project, user, title = draw(rng, fitting), forum_records.member(world, rng), draw(rng, TITLES)
    forum = forum_records.forum_named(world, FORUMS[project.topics.split(", ")[0]])

    def solve(page: Page, project: Row = project) -> Steps:
        yield from gitlab_steps.open_by_purpose(page, project)
        address = page.url
        yield TabFocus(1)
        yield from submit_post(page, forum.name, title, url=address)

    return Task(
        goal=rng.choice(SHARE).format(sort=sort_of(project), purpose=purpose(project), forum=forum.name, title=title),
        user={"gitlab": regular(world, rng).username, "forum": user.username},
        start=tabs_of(SITES),
        checks=[posted(user, forum, title, url=_home_page(project))],
        solution=solve,
        decoy=partial(solve, project=draw(rng, siblings(world, project))),
    )


PROMOTE = (
    "Promote the most starred of my personal projects on the code host in the forum's f/{forum}: a link"
    " post to its main page, with the project's description, word for word, as the title.",
    "Which of the projects in my personal namespace has the most stars? Post a link to its main page in f/{forum}, and"
    " use exactly its description as the post's title.",
    "Make a link post in f/{forum} for my personal project with the highest star count. Link to the"
    " project's main page, and copy its description into the title.",
)


@template(family=FAMILY, kind="mutate", sites=SITES)
def promote_my_project(world: World, rng: Random) -> Task:
    """Post a link to the user's best known project, under its own description."""
    me = regular(world, rng, "id IN (SELECT owner_id FROM projects GROUP BY 1 HAVING count(*) > 1)")
    mine = sorted(projects(world, "owner_id = ?", me.id), key=lambda project: -project.star_count)
    user, forum = forum_records.member(world, rng), forum_records.forum_named(world, PROGRAMMING)

    def solve(page: Page, project: Row = mine[0]) -> Steps:
        yield from gitlab_steps.open_profile(page, me, "Personal projects")
        yield from gitlab_steps.pick_project(page, project)
        address, description = page.url, page.find("StaticText", project.description).name
        yield TabFocus(1)
        yield from submit_post(page, PROGRAMMING, description, url=address)

    title = Among(SameText(text, quoted=False) for text in (mine[0].description, mine[0].description.rstrip(".")))
    return Task(
        goal=rng.choice(PROMOTE).format(forum=PROGRAMMING),
        user={"gitlab": me.username, "forum": user.username},
        start=tabs_of(SITES),
        checks=[posted(user, forum, title, url=_home_page(mine[0]))],
        premises=[
            Ranked(each.star_count for each in mine),
            Given("readers can see it", mine[0].visibility == "public"),
        ],
        solution=solve,
        decoy=partial(solve, project=mine[1]),
    )
