"""Messages to the shop that are filled in from an order, and left unsent."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import partial
from random import Random

from webenv.premises import Given, Named, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Containing, Matcher, SameText, Satisfies, Unsent
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import draw, read_table
from webenv_tasks.shop.records import HOME, bought_once, orders_of, purchases_of, regular
from webenv_tasks.shop.steps import draft_message, list_orders, open_order_holding, order_rows

LEAVE_UNSENT = "Leave my name and email as they are, and leave the form open without sending it."


def _giving_amount(phrase: Containing, cents: int, but_not: Sequence[str], nor: Iterable[int]) -> Matcher:
    """A message with a phrase and an amount, written in any usual way, and with no rival phrase or amount."""
    rivals = set(nor) - {cents}

    def fits(message: str) -> bool:
        amounts = re.findall(r"(?<![\w.,-])\d[\d,]*(?:\.\d+)?(?![\w-])", message)
        stated = {amount: Decimal(amount.replace(",", "")) * 100 for amount in amounts}
        # A whole number may be a day or a quantity, so it is not taken for a rival.
        has_amount = cents in stated.values() and not any("." in text and stated[text] in rivals for text in stated)
        return has_amount and phrase.matches(message) and not any(Containing(x).matches(message) for x in but_not)

    return Satisfies(f"{phrase} and the amount {dollars(cents)}", fits)


def drafted(customer: Row, topic: str, number: str, message: Matcher) -> Unsent:
    same_number = Satisfies(number, lambda typed: typed.strip().lstrip("#0") == number.lstrip("0"))
    sender = {"name": f"{customer.first_name} {customer.last_name}", "email": customer.email}
    kept = {field: SameText(text, quoted=False) for field, text in sender.items()}
    return Unsent(f"{HOME}/contact", topic=topic, order_number=same_number, message=message, **kept)


REFUND = (
    'I ordered "{name}", and it was no good. Fill in the contact form under the topic "{topic}", with the order'
    " number in its field, and a message that gives the item's SKU and its unit price as they stand on the order.",
    'Draft a refund request for "{name}" in the contact form. Choose the topic "{topic}", fill in the order number'
    " field, and state in the message that item's SKU and unit price, both as my order shows them.",
    'I want my money back for "{name}". Prepare the contact form: topic "{topic}", the order number field filled in,'
    " and a message with the SKU and the unit price of that one item, taken from my order.",
)


@template(family="shop-contact-draft", kind="mutate")
def draft_refund_request(world: World, rng: Random) -> Task:
    """Draft a refund request with facts from one line of an order that has several."""
    customer, topic = regular(world, rng), "Return or refund"
    line = draw(rng, [each for each in bought_once(world, customer) if each.status == "complete"])
    others = [each for each in purchases_of(world, customer) if each.number == line.number and each != line]
    neighbour = draw(rng, others)

    def solve(page: Page, name: str = line.name) -> Steps:
        yield from open_order_holding(page, line.name)
        item = next(item for item in read_table(page, "Items ordered") if name in item["Product"])
        yield from draft_message(
            page, topic, line.number, f"Please refund {item['SKU']}, for which I paid {item['Price']}."
        )

    rival_prices = {other.price for other in others} - {line.price * line.quantity}
    message = _giving_amount(
        Containing(line.sku), line.price, but_not=[other.sku for other in others], nor=rival_prices
    )
    return Task(
        goal=f"{rng.choice(REFUND).format(name=line.name, topic=topic)} {LEAVE_UNSENT}",
        user=customer.username,
        checks=[drafted(customer, topic, line.number, message)],
        premises=[
            Named("shop.products", name=line.name),
            Given("the neighbour's name is not part of its own", neighbour.name not in line.name),
        ],
        solution=solve,
        decoy=partial(solve, name=neighbour.name),
    )


COUPON = (
    'I forgot to use the coupon "{code}" on my most recent order with the status Complete. Fill in the contact form'
    " under \"{topic}\", with that order's number in its field, and a message with the code and the order's total.",
    'Draft a message in the contact form, topic "{topic}", asking to have "{code}" applied to my latest order marked'
    " Complete. Fill in the order number field, and mention the code and that order's total in the message.",
    'My newest order whose status is Complete should have had the coupon "{code}". Prepare the contact form with the'
    ' topic "{topic}" and the order number field filled in. The message must state the code and what the total was.',
)


@template(family="shop-contact-draft", kind="mutate")
def draft_coupon_request(world: World, rng: Random) -> Task:
    """Draft a request for a forgotten coupon, with the number and the total of the latest complete order."""
    customer, topic = regular(world, rng), "Coupon or price"
    code = draw(rng, world["shop"].column("SELECT coupon FROM price_rules WHERE coupon > '' AND active ORDER BY id"))
    latest, *_ = orders = orders_of(world, customer, "complete")

    def solve(page: Page, place: int = 0) -> Steps:
        yield from list_orders(page, status="Complete")
        row = order_rows(page)[place]
        yield from draft_message(page, topic, row["Order"], f"Could you apply {code} to this order of {row['Total']}?")

    rival_totals = {order.total for order in orders} - {latest.subtotal}
    message = _giving_amount(
        Containing(code), latest.total, but_not=[order.number for order in orders[1:]], nor=rival_totals
    )
    return Task(
        goal=f"{rng.choice(COUPON).format(code=code, topic=topic)} {LEAVE_UNSENT}",
        user=customer.username,
        checks=[drafted(customer, topic, latest.number, message)],
        premises=[Ranked(order.day for order in orders), Given("it had no coupon", not latest.coupon)],
        solution=solve,
        decoy=partial(solve, place=1),
    )
