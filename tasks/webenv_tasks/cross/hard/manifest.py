"""Reconciling the store's shipments with the carriers' manifest."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import SameText, Updated
from webenv_sites.admin.views.order_forms import CARRIERS
from webenv_tasks.admin.checks import shipped
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.records import orders, staff, tracking_number
from webenv_tasks.cross.hard.setting import VERY_ROOMY, store_project
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.gitlab.code_steps import open_file
from webenv_tasks.kit import draw, draw_several, read_table, require_shown

SITES = ("gitlab", "admin")
FILE = "manifest.csv"
_PARCELS = "(SELECT count(*) FROM shipments WHERE order_id = o.id)"
WORDINGS = (
    "The carriers' record of what they picked up is {file} in {project} on the code host, and it is right. Check every"
    " row against that order in the back office.",
    "Go through {file} in the project {project}, which is what the carriers say that they collected, and make the back"
    " office agree with it, order by order.",
    "Our shipments in the back office have to match the carriers' list, {file} in {project}. Compare each order on the"
    " list, and trust the list.",
)
TERMS = (
    "Where an order has no shipment, record the one from the file. Where its shipment has another carrier or tracking"
    " number, edit that shipment rather than adding one."
)


@dataclass(frozen=True)
class Pickup:
    order: Row
    carrier: str
    tracking: str
    recorded: Row | None = None

    def __str__(self) -> str:
        return f"{self.order.number},{self.carrier},{self.tracking}"

    @property
    def checks(self) -> list[Check]:
        typed = SameText(self.tracking, quoted=False)
        if self.recorded is None:
            return shipped(self.order, self.carrier, typed)
        corrected = Updated("shop.shipments", self.recorded.id, carrier=self.carrier, tracking_number=typed)
        return [] if self.recorded.tracking_number == self.tracking else [corrected]


def _mistyped(rng: Random, tracking: str) -> str:
    """Two neighbouring digits change places."""
    at = draw(rng, [at for at in range(2, len(tracking) - 1) if tracking[at] != tracking[at + 1]])
    return tracking[:at] + tracking[at + 1] + tracking[at] + tracking[at + 2 :]


def _draw_pickups(world: World, rng: Random) -> list[Pickup]:
    pickups, mistyped = [], rng.randint(2, 3)
    for place, order in enumerate(
        draw_several(rng, orders(world, f"status = 'complete' AND {_PARCELS} = 1", most=40), 8)
    ):
        (parcel,) = world["shop"].find("shipments", order_id=order.id)
        carrier, tracking = parcel.carrier, parcel.tracking_number
        if place < mistyped:
            tracking = _mistyped(rng, tracking)
        elif place == mistyped:
            carrier = draw(rng, [other for other in CARRIERS if other != carrier])
            tracking = tracking_number(rng, carrier)
        pickups.append(Pickup(order, carrier, tracking, parcel))
    for order in draw_several(rng, orders(world, f"status = 'processing' AND {_PARCELS} = 0"), rng.randint(3, 5)):
        carrier = draw(rng, CARRIERS)
        pickups.append(Pickup(order, carrier, tracking_number(rng, carrier)))
    return rng.sample(pickups, len(pickups))


@template(family="hard-reconcile", kind="mutate", sites=SITES, tags=[HARD])
def reconcile_shipments(world: World, rng: Random) -> Task:
    """Check a dozen orders against a manifest, and mend the shipments that are missing or mistyped."""
    office, pickups = store_project(world, rng), _draw_pickups(world, rng)
    office.commit({FILE: "\n".join(["order,carrier,tracking", *map(str, pickups), ""])}, "Add the manifest", age=0)

    def solve(page: Page, pickups: list[Pickup] = pickups) -> Steps:
        yield from open_file(page, office.project, FILE)
        require_shown(page, *pickups)
        yield TabFocus(1)
        for pickup in pickups:
            yield from open_order(page, pickup.order.number)
            parcels = read_table(page, "Shipments")
            if parcels and parcels[0]["Tracking number"] == pickup.tracking:
                continue
            yield page.click("link", containing("Edit shipment") if parcels else "Ship")
            if page.find("combobox", "Carrier").states.get("value") != pickup.carrier:
                yield page.select("Carrier", pickup.carrier)
            yield page.type("textbox", "Tracking number", text=pickup.tracking, enter=True)

    return Task(
        goal=f"{rng.choice(WORDINGS).format(file=FILE, project=office.project.path)} {TERMS}",
        user={"gitlab": office.owner.username, "admin": staff(world, rng, "orders")},
        start=tabs_of(SITES),
        max_steps=VERY_ROOMY,
        checks=[check for pickup in pickups for check in pickup.checks],
        solution=solve,
        decoy=partial(solve, pickups=[pickup for pickup in pickups if pickup.recorded is None]),
    )
