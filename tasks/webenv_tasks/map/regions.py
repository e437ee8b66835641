"""Which regions touch."""

from functools import partial
from random import Random

from webenv.premises import Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, SetOf
from webenv_sites.map.kinds import Prominence
from webenv_tasks.kit import draw
from webenv_tasks.map.naming import Mention, draw_place
from webenv_tasks.map.steps import follow_detail, open_place

FAMILY = "map-bordering-regions"


def _neighbours(world: World, region: str) -> list[str]:
    return world["map"].column("SELECT neighbour FROM borders WHERE region = ? ORDER BY neighbour", region)


def _open_region_of(page: Page, place: Mention) -> Steps:
    yield from open_place(page, place.location, place.typed)
    yield from follow_detail(page, "Region")


def _read_neighbours(page: Page) -> list[str]:
    return [link.name for link in page.all("link", within=page.find("navigation", "Bordering regions"))]


BORDERING = (
    "Which regions border the one that {place} is in?",
    "Find the region in which {place} lies, and name all the regions that share a border with it.",
    "List every region that touches the region where {place} is.",
)


@template(family=FAMILY, kind="answer")
def bordering_regions(world: World, rng: Random) -> Task:
    """Name the neighbours of the region that holds a city or a landmark."""
    rank = draw(rng, (Prominence.CITY, Prominence.OUT_OF_TOWN, Prominence.LANDMARK))
    place, named = draw_place(world, rng, "prominence = ?", rank)

    def solve(page: Page, next_door: bool = False) -> Steps:
        yield from _open_region_of(page, named)
        if next_door:
            yield page.click("link", _read_neighbours(page)[0])
        yield page.answer(", ".join(found := _read_neighbours(page)), evidence=found)

    return Task(
        goal=draw_goal(rng, BORDERING, place=named),
        checks=[Answer(SetOf(_neighbours(world, place.region)))],
        premises=[named],
        solution=solve,
        decoy=partial(solve, next_door=True),
    )


IN_COMMON = (
    "Which regions border both the region of {one} and the region of {other}?",
    "{one} and {other} are in different regions. Name every region that shares a border with both of those.",
    "Find the regions in which {one} and {other} lie. Which other regions touch the two of them?",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def common_neighbours(world: World, rng: Random) -> Task:
    """Name the regions that border the regions of two places."""
    here, one = draw_place(world, rng, "kind = 'city'")
    there, other = draw_place(world, rng, "prominence = ? AND region != ?", Prominence.OUT_OF_TOWN, here.region)
    first, second = _neighbours(world, here.region), _neighbours(world, there.region)
    shared = Selection(
        dict.fromkeys([*first, *second]), {one.words: first.__contains__, other.words: second.__contains__}
    )

    def solve(page: Page, of_both: bool = True) -> Steps:
        yield from _open_region_of(page, one)
        found = _read_neighbours(page)
        if of_both:
            yield from _open_region_of(page, other)
            found = [region for region in found if region in _read_neighbours(page)]
        yield page.answer(", ".join(found), evidence=found)

    return Task(
        goal=draw_goal(rng, IN_COMMON, one=one, other=other),
        checks=[Answer(SetOf(shared.rows))],
        premises=[one, other, shared],
        solution=solve,
        decoy=partial(solve, of_both=False),
    )
