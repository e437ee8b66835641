"""Work on orders that a colleague left half done, and partly did wrongly."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from random import Random

from webenv.grading import Check
from webenv.premises import Clause, Incidental, Require
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import BLANK, Inserted, SameText, Updated
from webenv_sites.kit.money import dollars
from webenv_sites.kit.places import CITIES, Address, random_address
from webenv_sites.kit.prose import series
from webenv_sites.shop.addresses import ADDRESS, postal
from webenv_sites.shop.billing import Refund, issue_refund
from webenv_tasks.admin.expert_planting import (
    TAGS,
    courtesies,
    coworker,
    delivered_orders,
    office_hours,
    plain_goods,
    plant_comment,
    plant_order,
    quiet_customers,
    rows_of,
)
from webenv_tasks.admin.order_steps import open_order, refund_by_keyboard
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import having, open_row, read_address, search
from webenv_tasks.kit import (
    days_ago,
    draw,
    enter,
    read_cents,
    read_facts,
    read_table,
    require_shown,
    return_to,
    shown_text,
)
from webenv_tasks.kit.permits import MayEdit
from webenv_tasks.shop.planting import add_friends, delivered_after
from webenv_tasks.shop.records import home_of

MOVED = (
    "Our customer {name} ({email}) has moved to a house at {place}. {colleague} began redirecting their open orders"
    " yesterday, but is off sick. Please finish the job, so that every parcel reaches the person it is for.",
    "{name} ({email}) now lives in a house at {place}. {colleague} made a start on their open orders and is out today."
    " Take over, and see that each one will be delivered to the right door.",
    "The customer {name} ({email}) has a new house, at {place}. {colleague} did not get to the end of readdressing"
    " their open orders. Please see to it that they all go where they should.",
)
READDRESSED = (
    "Customer has moved. Address updated.",
    "New address entered.",
    "Readdressed, as the customer has moved.",
)
_PLACE = ("street", "unit", "city", "region", "postcode")
_WITH_A_FLAT = "id IN (SELECT customer_id FROM addresses GROUP BY 1 HAVING count(*) = 1 AND min(unit) != '')"


def _place(address: Mapping[str, str]) -> dict[str, str]:
    return {column: address[column] for column in _PLACE}


def _new_home(rng: Random, old: Mapping[str, str]) -> dict[str, str]:
    """A house in the same city, whose number changes if its first two digits are swapped."""
    city = next(each for each in CITIES if each.name == old["city"])
    address = asdict(random_address(rng, city))
    number = "".join(rng.sample("123456789", 3))
    return {**old, **address, "street": f"{number} {address['street'].partition(' ')[2]}", "unit": ""}


def _ships_to(order: Row, address: Mapping[str, str]) -> Check:
    place = {column: SameText(text, quoted=False) if text else BLANK for column, text in _place(address).items()}
    return Updated("shop.order_addresses", {"order_id": order.id, "kind": "shipping"}, **place)


def _may_bill_to(order: Row, *homes: Mapping[str, str]) -> Check:
    """No parcel goes to a billing address, so it may be the old home or the new."""

    def is_a_home(before: Row, after: Row) -> bool:
        return any(all(SameText(home[each]).matches(after[each]) for each in _PLACE) for home in homes)

    return MayEdit("shop.order_addresses", {"order_id": order.id, "kind": "billing"}, _PLACE, is_a_home)


def _readdress(page: Page, address: Mapping[str, str]) -> Steps:
    yield page.click("link", "Edit shipping address")
    for column, text in _place(address).items():
        field = page.find("combobox" if column == "region" else "textbox", ADDRESS[column].label)
        if str(field.states.get("value", "")) != text:
            yield from enter(page, {field.name: text}) if text else [page.type(field, text="")]
    yield page.click("button", "Save address")


@template(family="admin-expert-redirect", kind="mutate", tags=TAGS)
def finish_redirecting_orders(world: World, rng: Random) -> Task:
    """Finish readdressing the orders of a customer who has moved. A colleague's edits have several kinds of slip."""
    db, user = world["shop"], staff(world, rng, "orders")
    (customer,) = quiet_customers(world, rng, 1, _WITH_A_FLAT)
    colleague, manager = (coworker(world, rng, user, role) for role in ("support", "manager"))
    home = home_of(world, customer)
    old, friend = postal(home), postal(add_friends(world, rng, customer, 1)[0])
    new = _new_home(rng, old)
    street = new["street"]
    edits = {
        "done": ("shipping", new),
        "wrong address": ("billing", new),
        "typo": ("shipping", new | {"street": street[1] + street[0] + street[2:]}),
        "flat kept": ("shipping", new | {"unit": old["unit"]}),
    }
    if rng.random() < 0.6:
        edits["gift"] = ("shipping", friend | _place(new))
    roles = rng.sample(["done", "wrong address", "typo", "flat kept", "untouched", "gift"], 6)
    *goods, last = plain_goods(world, rng, len(roles) + 1)
    placed = {}
    for age, role, variant in zip(range(8, 2, -1), roles, goods, strict=True):
        moment = office_hours(rng, age)
        to, message = (friend, f"Happy birthday! Love, {customer.first_name}") if role == "gift" else (old, "")
        placed[role] = order = plant_order(world, customer, {variant: 1}, moment, to=to, gift_message=message)
        if role == "gift":
            text = f"Customer rang: a present, to go straight to {friend['name']} as in their address book. No prices."
            plant_comment(world, order, manager, text, office_hours(rng, age - 1))
        if role in edits:
            kind, address = edits[role]
            db.update("order_addresses", {"order_id": order.id, "kind": kind}, **address)
            plant_comment(world, order, colleague, draw(rng, READDRESSED), days_ago(1, -360 - 4 * age))
    db.update("addresses", home.id, **new)
    placed["since the move"] = plant_order(world, customer, {last: 1}, office_hours(rng, 1))
    wanted = dict.fromkeys(("wrong address", "typo", "flat kept", "untouched"), new)
    wanted |= {"gift": friend} if "gift" in edits else {}

    def solve(page: Page, trusting: bool = False) -> Steps:
        yield from search(page, "Customers", customer.email)
        yield from open_row(page, having(Email=customer.email))
        require_shown(page, friend["name"], friend["street"])
        yield page.click("link", "All their orders")
        listing = page.url
        for number in [row["Order"] for row in read_table(page, "Orders") if row["Status"] == "Pending"]:
            yield from return_to(page, listing)
            yield from open_row(page, having(Order=number))
            name, shown, _ = read_address(page, "Shipping address")
            address = friend if name == friend["name"] else new
            is_passed = trusting and any(text in shown_text(page) for text in READDRESSED)
            if shown != str(Address(**_place(address))) and not is_passed:
                yield from _readdress(page, address)

    facts = {"name": customer.name, "email": customer.email, "colleague": colleague.name}
    return Task(
        goal=draw_goal(rng, MOVED, place=Address(**_place(new)), **facts),
        user=user,
        max_steps=150,
        checks=[_ships_to(placed[role], address) for role, address in wanted.items()],
        permits=[*courtesies(placed.values()), *(_may_bill_to(order, old, new) for order in placed.values())],
        premises=[
            Require("the friend has another name", friend["name"] != old["name"]),
            Require("the three addresses differ", len({old["street"], street, friend["street"]}) == 3),
            Incidental("open orders", because="the address of a closed order cannot be changed"),
        ],
        reads=[rows_of("customers", [customer])],
        solution=solve,
        decoy=partial(solve, trusting=True),
    )


LATE = (
    "We promised the customers of the orders {numbers} their shipping fees back, as the parcels came late. {colleague}"
    ' was paying these out yesterday and got called away. Please finish it, with the reason "{reason}".',
    "The orders {numbers} arrived late, so each customer is to get back what they paid for shipping. {colleague} began"
    ' on the refunds but is out today. Take over, please. The reason to give is "{reason}".',
    '{colleague} was partway through refunding the shipping on the late orders {numbers}, as "{reason}". Please see'
    " that each of these customers ends up with their shipping fee back.",
)
PAID_BACK = ("Shipping refunded, parcel was late.", "Late delivery: shipping fee goes back.", "Refunded the shipping.")
_TOO_LATE = "Arrived too late"


@template(family="admin-expert-late-parcels", kind="mutate", tags=TAGS)
def finish_shipping_refunds(world: World, rng: Random) -> Task:
    """Finish refunding shipping fees, where a colleague's comments and the refunds on record disagree."""
    db, user = world["shop"], staff(world, rng, "refunds")
    colleague = coworker(world, rng, user, "manager")
    late = delivered_orders(world, rng, 6, (16, 60), "shipping_method != 'standard' AND subtotal > 3000")
    done, unremarked, only_remarked, short, damaged, untouched = late
    standard = db.value("SELECT fee FROM shipping_methods WHERE code = 'standard'")
    refunds = {
        done: Refund(_TOO_LATE, shipping=done.shipping),
        # As an adjustment, it leaves the form offering the whole fee once more.
        unremarked: Refund(_TOO_LATE, adjustment=unremarked.shipping),
        short: Refund(_TOO_LATE, shipping=standard),
    }
    for place, order in enumerate(rng.sample(late, len(late))):
        delivered_after(world, order, rng.randint(5, 7))
        moment = days_ago(1, -300 - 6 * place)
        if order in refunds:
            issue_refund(db, order, refunds[order], moment)
        if order in (done, only_remarked, short):
            plant_comment(world, order, colleague, draw(rng, PAID_BACK), moment)
    moment = office_hours(rng, 3)
    issue_refund(db, damaged, Refund("Damaged in transit", adjustment=draw(rng, (1000, 1200, 1500))), moment)
    plant_comment(world, damaged, colleague, "The goods came scuffed. They keep them, for some money off.", moment)
    owed = {order: order.shipping for order in (only_remarked, damaged, untouched)} | {short: short.shipping - standard}
    numbers = sorted(order.number for order in late)

    def solve(page: Page, trusting: bool = False) -> Steps:
        for number in numbers:
            yield from open_order(page, number)
            fee = read_facts(page, "Totals")["Shipping"]
            paid = [row["Amount"] for row in read_table(page, "Refunds") if row["Reason"] == _TOO_LATE]
            rest = read_cents(fee) - sum(map(read_cents, paid))
            if rest and not (trusting and any(text in shown_text(page) for text in PAID_BACK)):
                yield from refund_by_keyboard(page, page.worked_out(dollars(rest), evidence=[fee, *paid]), _TOO_LATE)

    def as_shipping(page: Page) -> Steps:
        for number in numbers:
            yield from open_order(page, number)
            if amount := next((cents for order, cents in owed.items() if order.number == number), 0):
                text = page.worked_out(dollars(amount), evidence=[read_facts(page, "Totals")["Shipping"]])
                yield page.click("link", "Refund")
                yield from enter(page, {"Refund shipping": text, "Reason": _TOO_LATE})
                yield page.click("button", "Issue refund")

    return Task(
        goal=draw_goal(rng, LATE, numbers=series(numbers), colleague=colleague.name, reason=_TOO_LATE),
        user=user,
        max_steps=120,
        checks=[Inserted("shop.refunds", order_id=x.id, amount=cents, reason=_TOO_LATE) for x, cents in owed.items()],
        permits=courtesies(late),
        premises=[Clause(colleague.name, right=owed, without={order: order.shipping for order in late})],
        reads=[rows_of("orders", late)],
        solution=solve,
        other_solutions=[as_shipping],
        decoy=partial(solve, trusting=True),
    )
