"""Taking an address from the back office to the map."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Absent, Clause
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer
from webenv_sites.kit.landmarks import landmarks
from webenv_sites.map.locations import Location
from webenv_sites.map.search import locate
from webenv_sites.shop.addresses import address_book
from webenv_tasks.admin import steps as admin_steps
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.records import customers, only_one_called, staff
from webenv_tasks.admin.steps import read_address
from webenv_tasks.cross.addresses import WITH_SECOND_HOME, ship_to_second_home
from webenv_tasks.cross.tabs import tabs_of, with_portal
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.map.checks import ShowsRoute, length_of
from webenv_tasks.map.naming import BY, RIVAL_MODE
from webenv_tasks.map.records import located, trip, trips
from webenv_tasks.map.steps import ask_for_route, get_route

FAMILY = "cross-admin-to-map"
SITES = with_portal("admin", "map")
_SENT_ELSEWHERE = """
SELECT o.id, o.number FROM orders o JOIN order_addresses s ON s.order_id = o.id AND s.kind = 'shipping'
    JOIN order_addresses b ON b.order_id = o.id AND b.kind = 'billing'
WHERE s.street != b.street ORDER BY o.id DESC LIMIT 200
"""


def _typed(address: Row) -> str:
    return f"{address.street}, {address.city}"


def _street_and_city(line: str) -> str:
    """Of an address on one line."""
    street, *_, city, _ = line.split(", ")
    return f"{street}, {city}"


def _house(world: World, address: Row) -> Location:
    if found := locate(world["map"], _typed(address)):
        return found
    raise Redraw(f"missing: {_typed(address)} on the map")


def _depot(world: World, rng: Random, kind: str, city: str) -> str:
    return draw(rng, [place.name for place in landmarks(world.seed) if (place.kind, place.city) == (kind, city)])


COURIER = (
    "A courier collects order {number} at {depot}. By the map, what is the driving distance from there to the address"
    " that the back office has it shipping to?",
    "Look up where order {number} is to be delivered. How far is that by car from {depot}, going by the map's route"
    " from there?",
    "To cost the delivery of order {number}, I need the distance of the map's car route from {depot} to the order's"
    " shipping address.",
)


@template(family=FAMILY, kind="answer", sites=SITES, version=2)
def delivery_distance(world: World, rng: Random) -> Task:
    """Measure the drive to an order's shipping address, not its billing address. There may be no such order."""
    shop, impossible = world["shop"], is_impossible(rng)
    order = draw(rng, shop.all(_SENT_ELSEWHERE))
    shipping, billing = (shop.find("order_addresses", order_id=order.id, kind=k)[0] for k in ("shipping", "billing"))
    depot = _depot(world, rng, "airport", shipping.city)
    right, wrong = trips(world, located(world, depot), [_house(world, shipping), _house(world, billing)], "car")
    by_bicycle = trip(world, located(world, depot), _house(world, shipping), RIVAL_MODE["car"])
    number = f"{order.id + 5000:09}" if impossible else order.number

    def solve(page: Page, heading: str = "Shipping address") -> Steps:
        if impossible:
            yield from admin_steps.search(page, "Orders", number)
            yield page.give_up(evidence=["0 records found"])
        yield from open_order(page, number)
        _, line, _ = read_address(page, heading)
        yield TabFocus(1)
        route = yield from get_route(page, depot, _street_and_city(line), "car")
        yield page.answer(route.distance, evidence=[*line.split(", "), route.distance])

    return Task(
        goal=draw_goal(rng, COURIER, number=number, depot=depot),
        user={"admin": staff(world, rng, "orders")},
        start=tabs_of(SITES),
        checks=[Answer(length_of(None if impossible else right))],
        premises=[
            Clause("shipping|delivered", right=right.shown_metres, without=wrong.shown_metres),
            Clause("driving|by car|car route", right=right.shown_metres, without=by_bicycle.shown_metres),
            *([Absent("shop.orders", number=number)] if impossible else []),
        ],
        solution=solve,
        decoy=partial(solve, heading="Billing address"),
    )


VISIT = (
    "I am hand-delivering a gift to our customer {name}. Finish with the map showing the route {way} from {station} to"
    " their default shipping address.",
    "Find the default shipping address of the customer {name} in the back office. On the map, bring up the directions"
    " {way} from {station} to there, and leave them on the screen.",
    "End on the map's route {way} that starts at {station} and leads to where the customer {name} has parcels shipped"
    " by default.",
)


@template(family=FAMILY, kind="navigate", sites=SITES, version=2)
def show_route_to_customer(world: World, rng: Random) -> Task:
    """Leave on the screen the way to a customer's default address, of several that they have."""
    customer = draw(rng, customers(world, WITH_SECOND_HOME))
    default = ship_to_second_home(world, rng, customer)
    home = _house(world, default.result)
    first_listed = _house(world, address_book(world["shop"], customer.id)[0])
    station = _depot(world, rng, "station", default.result.city)
    mode, way = draw(rng, BY.items())

    def solve(page: Page, heading: str = "Default shipping", in_full: bool = False) -> Steps:
        yield from admin_steps.search(page, "Customers", customer.name)
        yield page.click("link", customer.name)
        _, line, _ = read_address(page, heading)
        yield TabFocus(1)
        yield from ask_for_route(page, station, line if in_full else _street_and_city(line), mode)

    return Task(
        goal=draw_goal(rng, VISIT, name=customer.name, station=station, way=way),
        user={"admin": staff(world, rng, "customers")},
        start=tabs_of(SITES),
        checks=[ShowsRoute(located(world, station), home, mode)],
        premises=[only_one_called(world, customer.id), default, Clause("shipping|shipped", home, without=first_listed)],
        solution=solve,
        other_solutions=[partial(solve, in_full=True)],
        decoy=partial(solve, heading="Default billing"),
    )
