"""Choosing the features that users want most, within a milestone's budget and due date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from itertools import combinations
from random import Random

from webenv.actions import TabFocus
from webenv.clock import TODAY
from webenv.premises import Ranked
from webenv.solution import Page, Steps
from webenv.task import HARD, Redraw, Task, template
from webenv.world import World
from webenv_evaluators import Updated
from webenv_sites.kit import day
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_forum, plant_post
from webenv_tasks.forum.records import some_members
from webenv_tasks.forum.steps import open_forum, read_posts
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.steps import open_project, open_section
from webenv_tasks.gitlab.ticket_steps import edit_in_bulk
from webenv_tasks.kit import draw, draw_several, require_shown, return_to, spoken

SITES = ("forum", "gitlab")
FEATURES = (
    "Offline mode", "Dark theme", "Shared lists", "Calendar export", "Bulk import", "Printable reports", "Undo history",
    "Weekly digest", "Saved searches", "Photo attachments", "Keyboard shortcuts", "Two-step sign-in", "Map view",
)  # fmt: skip
WORDINGS = (
    'Plan the milestone "{milestone}" of {project} on the code host. Each open issue is a feature, with a post of the'
    " same title in the forum f/{forum}.",
    'Decide what goes into "{milestone}", a milestone of the project {project}. The candidates are its open issues, and'
    " users have voted on a post for each in f/{forum}.",
    'The milestone "{milestone}" in {project} is still empty. Fill it from the open issues, going by the scores of the'
    " posts with their titles in f/{forum} on the forum.",
)
TERMS = (
    "Go by the latest quote in each issue's comments. Of the features that would be ready on or before the milestone's"
    " due date, find the set whose posts have the most points in all while its prices together stay within the"
    " milestone's budget. Put just those issues in the milestone."
)


@dataclass(frozen=True)
class Offer:
    title: str
    points: int
    dollars: int
    ready: date

    @property
    def quote(self) -> str:
        return f"${self.dollars}, ready on {spoken(self.ready)}"


def _worth(plan: Sequence[Offer]) -> int:
    return sum(offer.points for offer in plan)


def _plans(offers: Sequence[Offer], budget: int, due: date) -> list[tuple[Offer, ...]]:
    """All that can be afforded in time, the best first."""
    timely = [offer for offer in offers if offer.ready <= due]
    plans = (plan for size in range(1, 6) for plan in combinations(timely, size))
    return sorted((plan for plan in plans if sum(x.dollars for x in plan) <= budget), key=_worth, reverse=True)


def _greedy(offers: Sequence[Offer], budget: int, due: date) -> list[Offer]:
    plan: list[Offer] = []
    for offer in sorted(offers, key=lambda offer: -offer.points):
        if offer.ready <= due and offer.dollars + sum(each.dollars for each in plan) <= budget:
            plan.append(offer)
    return plan


def _draw_offers(rng: Random, budget: int, due: date) -> list[Offer]:
    """The first two come too late. No six fit the budget, and taking the most wanted first misses the best plan."""
    for _ in range(50):
        offers = [
            Offer(title, rng.randint(4, 30), 50 * rng.randint(7, 18), due - timedelta(rng.randint(0, 20)))
            for title in draw_several(rng, FEATURES, 9)
        ]
        offers[:2] = [replace(offer, ready=due + timedelta(rng.randint(1, 9))) for offer in offers[:2]]
        best = _worth(_plans(offers, budget, due)[0])
        if _worth(_greedy(offers, budget, due)) < best < _worth(_plans(offers, budget, date.max)[0]):
            return offers
    raise Redraw("the plan is too easy to find")


@template(family="hard-plan", kind="mutate", sites=SITES, tags=[HARD])
def plan_release(world: World, rng: Random) -> Task:
    """Pick the set of issues with the most votes that a budget and a due date allow, from quotes that were revised."""
    space = plant_project(world, rng, ("pantrypal", "trailnotes", "shelfmate"), "A small app, built by contractors.")
    budget, due = 100 * rng.randint(16, 20), TODAY + timedelta(rng.randint(40, 70))
    offers, (contractor,), (me, *users) = (
        _draw_offers(rng, budget, due),
        space.team(rng, 1),
        some_members(world, rng, 31),
    )
    plans, name = _plans(offers, budget, due), space.project.name
    milestone = space.milestone(
        draw(rng, ("Summer release", "Version 2")), due_date=str(due), description=f"Budget: ${budget}"
    )
    forum = plant_forum(world, me, f"{name}ideas", f"Ideas for {name}", "Suggest a feature, and vote on the others.")
    issues, revised = {}, [offers[0], *draw_several(rng, offers[2:], 2)]
    for place, offer in enumerate(rng.sample(offers, len(offers))):
        post = plant_post(world, forum, users[place], offer.title, "Vote if you want this too.", age=40 - place)
        votes = [{"post_id": post.id, "user_id": user.id, "value": 1} for user in users[: offer.points]]
        world["forum"].insert_many("post_votes", votes)
        issues[offer] = space.issue(space.owner, offer.title, "Asked for on the forum. Please quote.", age=20 - place)
        if offer in revised:
            first = replace(offer, dollars=offer.dollars + rng.choice([-200, 250]), ready=due - timedelta(5))
            space.comment(issues[offer], contractor, f"My quote: {first.quote}.")
        space.comment(issues[offer], contractor, f"{'A new quote' if offer in revised else 'My quote'}: {offer.quote}.")

    def solve(page: Page, plan: Sequence[Offer] = plans[0]) -> Steps:
        yield from open_forum(page, forum.name)
        require_shown(page, *(f"{offer.points} points" for offer in offers))
        titles = [post.link.name for post in read_posts(page)]
        yield TabFocus(1)
        yield from open_project(page, space.project, "Milestones")
        yield page.click("link", milestone.title)
        require_shown(page, milestone.description, day(str(due)))
        yield from open_section(page, "Issues")
        listing = page.url
        for title in titles:
            yield page.click("link", title)
            require_shown(page, *(offer.quote for offer in offers if offer.title == title))
            yield from return_to(page, listing)
        yield from edit_in_bulk(page, [issues[offer] for offer in plan], "Set milestone", milestone.title)

    facts = {"milestone": milestone.title, "project": space.project.path, "forum": forum.name}
    return Task(
        goal=f"{rng.choice(WORDINGS).format(**facts)} {TERMS}",
        user={"forum": me.username, "gitlab": space.owner.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[Updated("gitlab.issues", issues[offer].id, milestone_id=milestone.id) for offer in plans[0]],
        premises=[Ranked(map(_worth, plans))],
        solution=solve,
        decoy=partial(solve, plan=_greedy(offers, budget, due)),
    )
