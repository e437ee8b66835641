"""Choosing a club's cafe on the map, when the thread names several places at which its walk might end."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Text
from webenv_sites.kit.chance import shuffled
from webenv_sites.map.kinds import Prominence
from webenv_sites.map.locations import of_place
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.expert_clubs import Club, Pursuit
from webenv_tasks.forum.long_threads import read_said
from webenv_tasks.forum.steps import read_submitter
from webenv_tasks.kit import draw, draw_several, read_facts
from webenv_tasks.map.naming import by_name, draw_city
from webenv_tasks.map.records import places, trips
from webenv_tasks.map.steps import get_route, open_place

SITES = ("forum", "map")
WHICH_CAFE = (
    'Which cafe should be booked for "{title}" in the forum\'s f/{forum}? The map has what you need to decide.',
    'The thread "{title}" in f/{forum} needs a cafe chosen. Going by the thread and the map, which is it to be?',
    'Settle the tea stop for "{title}" in the forum\'s f/{forum}, with the help of the map. Name the cafe.',
)
STROLLERS = Pursuit("strollers", "Gentle walks round {town}, with tea at the end.")
TITLE = "Tea after the July walk"
PLAN = (
    "I lead the walks and settle their routes. July's ends at {end}. Suggest a cafe in {town} below.\n\nWe will go to"
    " the one with the shortest walk from where we finish, by the map's directions. Two of us use wheelchairs, so the"
    " map must show it as accessible."
)
SUGGESTIONS = (
    "How about {name}? The scones are enormous.",
    "{name} never minds muddy boots.",
    "I'd like to put in a word for {name}.",
    "We could try {name}, which has a long table.",
    "My vote is for {name}. It can't be far.",
    "{name} gets my custom every week.",
)
MOVED = (
    "The path is being dug up, so I have redrawn the July route. We now finish at {end}.",
    "I tried the July walk yesterday and it is too long. I've cut it, and we'll break up at {end}.",
)
WISH = "If you ask me we should finish at {end} in July. I've been telling everybody that we will."
NEXT_MONTH = "Looking further ahead, the August walk will finish at {end}."
_CLEAR_LEAD = 2
"""In minutes, so that the distances that the map shows rank the cafes as its times do."""


def _by_nearness(cafes: list[Row], place: Row) -> list[Row]:
    return sorted(cafes, key=lambda cafe: (cafe.x - place.x) ** 2 + (cafe.y - place.y) ** 2)


@template(family="cross-expert-choose-venue", kind="answer", sites=SITES, tags=[EXPERT, ERRAND])
def choose_cafe_for_walk(world: World, rng: Random) -> Task:
    """Find the accessible cafe nearest to a walk's end, which its leader has moved and others speak of too."""
    town = draw_city(rng).name
    end, *false_ends = draw_several(rng, places(world, "prominence = ? AND city = ?", Prominence.LANDMARK, town), 4)
    cafes = places(world, "kind = 'cafe' AND NOT is_branch AND wheelchair IN ('Yes', 'No') AND city = ?", town)
    around = _by_nearness(cafes, end)
    barred = draw(rng, [cafe for cafe in around if cafe.wheelchair == "No"][:1])
    open_to_all = [cafe for cafe in around[around.index(barred) :] if cafe.wheelchair == "Yes"]
    best = draw(rng, open_to_all[:2])
    rivals = [draw(rng, _by_nearness(open_to_all[3:], place)[:2]) for place in false_ends]
    suggested = shuffled(rng, dict.fromkeys([barred, best, *rivals, draw(rng, open_to_all[3:])]))
    accessible = [cafe for cafe in suggested if cafe.wheelchair == "Yes"]

    def minutes_from(place: Row) -> dict[Row, int]:
        routes = trips(world, of_place(place), [of_place(cafe) for cafe in suggested], "foot")
        return {cafe: route.shown_minutes for cafe, route in zip(suggested, routes, strict=True)}

    minutes = minutes_from(end)
    first_choice = min(accessible, key=minutes_from(false_ends[0]).__getitem__)
    club = Club(world, rng, STROLLERS, len(suggested) + 1, town=town)
    post = club.post(club.head, TITLE, PLAN.format(end=false_ends[0].name, town=town), age=rng.randint(4, 9))
    offers = {
        cafe: text.format(name=cafe.name) for cafe, text in zip(suggested, shuffled(rng, SUGGESTIONS), strict=False)
    }
    offered = [club.comment(post, member, text) for member, text in zip(club.members, offers.values(), strict=False)]
    move = draw(rng, MOVED).format(end=end.name)
    club.comment(post, club.head, move, draw(rng, offered[1:]))
    club.comment(post, club.members[-1], WISH.format(end=false_ends[1].name))
    club.comment(post, club.head, NEXT_MONTH.format(end=false_ends[2].name))

    def solve(page: Page, heeding_the_move: bool = True) -> Steps:
        yield from club.open(page, TITLE)
        said = read_said(page)
        is_moved = any(move in each.text and each.author == read_submitter(page) for each in said)
        start = end if is_moved and heeding_the_move else false_ends[0]
        named = [cafe for cafe, text in offers.items() if any(text in each.text for each in said)]
        yield TabFocus(1)
        fitting = []
        for cafe in named:
            yield from open_place(page, of_place(cafe))
            if read_facts(page, "Details")["Wheelchair access"] == "Yes":
                fitting.append(cafe.name)
        routes = {}
        for name in fitting:
            routes[name] = yield from get_route(page, start.name, name, "foot")
        nearest = min(routes, key=lambda name: routes[name].minutes)
        yield page.answer(nearest, evidence=[nearest, *(route.time for route in routes.values())])

    lead = min(minutes[cafe] for cafe in accessible if cafe != best) - minutes[best]
    return Task(
        goal=draw_goal(rng, WHICH_CAFE, title=TITLE, forum=club.forum.name),
        user={"forum": club.me.username},
        start=tabs_of(SITES),
        max_steps=90,
        checks=[Answer(Text(best.name), rivals=[cafe.name for cafe in suggested if cafe != best])],
        permits=club.courtesies,
        premises=[
            club.has_one(post),
            Require("it is clearly the nearest of the accessible ones", lead >= _CLEAR_LEAD),
            Require("one that is not accessible is nearer still", minutes[barred] < minutes[best]),
            Clause(TITLE, best.name, without=first_choice.name),
            *map(by_name, (end, false_ends[0], *suggested)),
        ],
        reads=[club.rows],
        solution=solve,
        decoy=partial(solve, heeding_the_move=False),
    )
