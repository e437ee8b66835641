"""Reconciling the store's shipments with the carriers' manifest."""

import csv
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.premises import Clause
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import SameText, Updated
from webenv_sites.admin.views.order_forms import CARRIERS
from webenv_tasks.admin.checks import shipped
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.records import READY_TO_SHIP, orders, staff, tracking_number
from webenv_tasks.cross.hard.reading import file_lines
from webenv_tasks.cross.hard.setting import VERY_ROOMY, store_project
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.gitlab.code_steps import open_file
from webenv_tasks.kit import draw, draw_several, read_table

SITES = ("gitlab", "admin")
FILE = "manifest.csv"
_PARCELS = "(SELECT count(*) FROM shipments WHERE order_id = o.id)"
WORDINGS = (
    "The carriers' record of what they picked up is {file} in {project} on the code host, and it is right. Check every"
    " row against that order in the back office.",
    "Go through {file} in the project {project}, the carriers' list of what they collected, and make the back"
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
    def fault(self) -> str:
        """What the back office has wrong, in the goal's words, if anything."""
        if self.recorded is None:
            return "no shipment"
        if self.recorded.carrier != self.carrier:
            return "another carrier"
        return "tracking number" if self.recorded.tracking_number != self.tracking else ""

    @property
    def checks(self) -> list[Check]:
        typed = SameText(self.tracking, quoted=False)
        if self.recorded is None:
            return shipped(self.order, self.carrier, typed)
        corrected = Updated("shop.shipments", self.recorded.id, carrier=self.carrier, tracking_number=typed)
        return [corrected] if self.fault else []


def _mistyped(rng: Random, tracking: str) -> str:
    """Two neighbouring digits change places."""
    at = draw(rng, [at for at in range(2, len(tracking) - 1) if tracking[at] != tracking[at + 1]])
    return tracking[:at] + tracking[at + 1] + tracking[at] + tracking[at + 2 :]


def _draw_pickups(world: World, rng: Random) -> list[Pickup]:
    """The back office has one parcel under the wrong carrier, a few under a wrong number, and lacks some."""
    db = world["shop"]
    sent = draw_several(rng, orders(world, f"status = 'complete' AND {_PARCELS} = 1", most=40), 8)
    mistyped = sent[1 : 1 + rng.randint(2, 3)]
    pickups = []
    for order in sent:
        (parcel,) = db.find("shipments", order_id=order.id)
        if order == sent[0]:
            db.update("shipments", parcel.id, carrier=draw(rng, [x for x in CARRIERS if x != parcel.carrier]))
        elif order in mistyped:
            db.update("shipments", parcel.id, tracking_number=_mistyped(rng, parcel.tracking_number))
        pickups.append(Pickup(order, parcel.carrier, parcel.tracking_number, db.find("shipments", id=parcel.id)[0]))
    for order in draw_several(rng, orders(world, READY_TO_SHIP), rng.randint(3, 5)):
        carrier = draw(rng, CARRIERS)
        pickups.append(Pickup(order, carrier, tracking_number(rng, carrier)))
    return rng.sample(pickups, len(pickups))


@template(family="hard-reconcile", kind="mutate", sites=SITES, tags=[HARD], version=2)
def reconcile_shipments(world: World, rng: Random) -> Task:
    """Check a dozen orders against a manifest, and mend the shipments that are missing or mistyped."""
    office, pickups = store_project(world, rng), _draw_pickups(world, rng)
    office.commit({FILE: "\n".join(["order,carrier,tracking", *map(str, pickups), ""])}, "Add the manifest", age=0)

    def solve(page: Page, compared: tuple[str, ...] = ("Carrier", "Tracking number")) -> Steps:
        yield from open_file(page, office.project, FILE)
        rows = list(csv.reader(file_lines(page)))[1:]
        yield TabFocus(1)
        for number, carrier, tracking in rows:
            yield from open_order(page, number)
            parcels = read_table(page, "Shipments")
            collected = {"Carrier": carrier, "Tracking number": tracking}
            if parcels and all(parcels[0][column] == collected[column] for column in compared):
                continue
            yield page.click("link", containing("Edit shipment") if parcels else "Ship")
            if page.find("combobox", "Carrier").states.get("value") != carrier:
                yield page.select("Carrier", carrier)
            yield page.type("textbox", "Tracking number", text=tracking, enter=True)

    faulty = [pickup for pickup in pickups if pickup.fault]
    return Task(
        goal=draw_goal(rng, WORDINGS, file=FILE, project=office.project.path).then(TERMS),
        user={"gitlab": office.owner.username, "admin": staff(world, rng, "orders")},
        start=tabs_of(SITES),
        max_steps=VERY_ROOMY,
        checks=[check for pickup in pickups for check in pickup.checks],
        premises=[
            Clause(fault, right=faulty, without=[pickup for pickup in faulty if pickup.fault != fault])
            for fault in ("no shipment", "another carrier", "tracking number")
        ],
        solution=solve,
        decoy=partial(solve, compared=("Tracking number",)),
    )
