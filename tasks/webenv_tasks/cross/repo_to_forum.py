"""Telling the forum about a project on the code host."""

import re
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Matcher, SameText
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum import records as forum_records
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.steps import submit_post
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab import steps as gitlab_steps
from webenv_tasks.gitlab.described import describing, pick_project
from webenv_tasks.gitlab.records import visible_projects
from webenv_tasks.kit import draw, draw_valid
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


@template(family=FAMILY, kind="mutate", sites=SITES, version=2, tags=[ERRAND])
def share_project(world: World, rng: Random) -> Task:
    """Post a link to a project that is described by what it does."""
    me = gitlab_records.signed_in(world, rng)
    meant = pick_project(world, rng, me)
    project = meant.target
    user = forum_records.signed_in(world, rng)
    title = draw(rng, TITLES)
    forum = forum_records.forum_named(world, FORUMS.get(project.topics.split(", ")[0], PROGRAMMING))

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from meant.find(page, miss)
        address = page.url
        yield TabFocus(1)
        yield from submit_post(page, forum.name, title, url=address)

    return Task(
        goal=draw_goal(rng, SHARE, forum=forum.name, title=title, **meant.words),
        user={"gitlab": me.username, "forum": user.username},
        start=tabs_of(SITES),
        checks=[posted(user, forum, title, url=_home_page(project))],
        premises=[*meant.premises, Require("readers can see it", project.visibility == "public")],
        reads=[describing(project), *forum_records.standing(user, forum.id)],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


PROMOTE = (
    "Promote the most starred of my personal projects on the code host in the forum's f/{forum}: a link"
    " post to its main page, with the project's description, word for word, as the title.",
    "Which of the projects in my personal namespace has the most stars? Post a link to its main page in f/{forum}, and"
    " use exactly its description as the post's title.",
    "Make a link post in f/{forum} for my personal project with the highest star count. Link to the"
    " project's main page, and copy its description into the title.",
)


def _most_starred_personal(world: World, me: Row) -> Selection[Row]:
    """Of all the projects that the user is a member of, as their list starts out."""
    joined = world["gitlab"].column("SELECT project_id FROM memberships WHERE user_id = ?", me.id)
    return Selection(
        [project for project in visible_projects(world, me) if project.id in joined],
        {"personal": lambda project: project.owner_id == me.id},
        result=lambda rows: max(rows, key=lambda project: project.star_count),
        rank="most starred|most stars|highest",
    )


@template(family=FAMILY, kind="mutate", sites=SITES, version=2)
def promote_my_project(world: World, rng: Random) -> Task:
    """Post a link to the user's best known project, under its own description."""

    def premises(owner: Row) -> list[Premise]:
        mine = _most_starred_personal(world, owner)
        is_public = mine.result.visibility == "public"
        return [mine, Ranked(each.star_count for each in mine.rows), Require("readers can see it", is_public)]

    owners = "SELECT * FROM users WHERE id IN (SELECT owner_id FROM projects GROUP BY 1 HAVING count(*) > 1)"
    me = draw_valid(world, rng, world["gitlab"].all(f"{owners} ORDER BY id"), premises)
    project = _most_starred_personal(world, me).result
    user = forum_records.member(world, rng)
    forum = forum_records.forum_named(world, PROGRAMMING)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from gitlab_steps.open_profile(page, me, "Personal projects")
        cards = zip(gitlab_steps.project_cards(page), page.all("article"), strict=True)
        card, article = sorted(cards, key=lambda pair: -pair[0].stars)[place]
        description = page.find("StaticText", re.compile(r"\.$"), within=article).name
        yield from gitlab_steps.pick_project(page, card)
        address = page.url
        yield TabFocus(1)
        yield from submit_post(page, PROGRAMMING, description, url=address)

    return Task(
        goal=draw_goal(rng, PROMOTE, forum=PROGRAMMING),
        user={"gitlab": me.username, "forum": user.username},
        start=tabs_of(SITES),
        checks=[posted(user, forum, SameText(project.description, quoted=False), url=_home_page(project))],
        premises=premises(me),
        solution=solve,
        decoy=partial(solve, place=1),
    )
