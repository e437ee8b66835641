"""Leaving a route on the screen."""

from functools import partial
from random import Random

from webenv.premises import Absent, Given
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Impossible
from webenv_sites.map.atlas import MODES
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.map.checks import ShowsRoute
from webenv_tasks.map.naming import BY, draw_city, draw_ends, unknown_landmark
from webenv_tasks.map.steps import NOT_ON_THE_MAP, ask_for_route, get_route_from_page, open_place

FAMILY = "map-show-route"

A_TO_B = (
    "Show me the route {by} from {start} to {end} in {city}.",
    "Get directions for going {by} from {start} in {city} to {end}, and leave them on the screen.",
    "In {city}, I need to get to {end} {by}, setting out from {start}. Put the route on the map.",
)


@template(family=FAMILY, kind="navigate")
def show_route(world: World, rng: Random) -> Task:
    """Show the route between two places in a city, unless the destination is not on the map."""
    city, mode = draw_city(rng), draw(rng, MODES)
    start, end = draw_ends(world, rng, city)
    missing = unknown_landmark(world, rng) if is_impossible(rng) else ""

    def from_its_page(page: Page) -> Steps:
        yield from open_place(page, end.location, end.typed)
        yield from get_route_from_page(page, start.typed, mode)

    def look_in_vain(page: Page) -> Steps:
        yield from ask_for_route(page, start.typed, missing, mode)
        yield page.give_up(evidence=[NOT_ON_THE_MAP])

    return Task(
        goal=rng.choice(A_TO_B).format(city=city.name, start=start, end=missing or end, by=BY[mode]),
        checks=[Impossible() if missing else ShowsRoute(start.location, end.location, mode)],
        premises=[
            start,
            Absent("map.places", name=missing) if missing else end,
            Given("they are two places", start.location != end.location),
        ],
        solution=look_in_vain if missing else partial(ask_for_route, start=start.typed, end=end.typed, mode=mode),
        other_solutions=[] if missing else [from_its_page],
        decoy=partial(ask_for_route, start=end.typed, end=start.typed, mode=mode),
    )
