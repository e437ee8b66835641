"""Sending presents to the addresses that friends gave, when the bank refuses a card."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.grading import Check
from webenv.solution import Page, Steps, containing
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import Inserted, OneOf, Permit
from webenv_sites.kit.places import random_address
from webenv_sites.shop.addresses import ADDRESS
from webenv_sites.shop.cards import card_name
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_message
from webenv_tasks.forum.records import some_members
from webenv_tasks.kit import draw, draw_several, find_in_pages, require_shown
from webenv_tasks.shop.checks import COMPARING, address_forms, stock_moved
from webenv_tasks.shop.listings import search
from webenv_tasks.shop.records import assorted_goods, regular, shipping_method
from webenv_tasks.shop.steps import choose, start_checkout_to_new_address

SITES = ("forum", "shop")
WORDINGS = (
    "{first} and {second} won my giveaway, and have told me in private messages on the forum which prize they want and"
    " where to send it. Order one of each person's prize from the shop, to that person's name, address and phone.",
    "Read my private conversations with {first} and with {second} on the forum. Each picked a prize. Send each of them"
    " one from the shop, with the name, address and phone number that they want used.",
    "I owe the forum members {first} and {second} a prize each. Their private messages to me say which product, and"
    " give a name, address and phone for the parcel. Place an order in the shop for each, quantity 1.",
)
TERMS = (
    "Use {method} shipping. Pay with my saved {0}. Only if that is refused, use the {1}, and only if that is refused"
    " too, the {2}."
)


@dataclass(frozen=True)
class Prize:
    winner: Row
    item: Row
    address: Row
    old_address: Row


def _plant_prize(world: World, rng: Random, me: Row, winner: Row, item: Row, has_moved: bool) -> Prize:
    named = world["shop"].find("customers", username=winner.username)
    name = (
        f"{named[0].first_name} {named[0].last_name}" if named else draw(rng, ("Robin Vale", "Noor Haddad", "Kit Osei"))
    )
    person = {"name": name, "phone": f"({rng.randint(201, 989)}) 555-01{rng.randint(10, 99)}"}
    old = random_address(rng)
    new = random_address(rng) if has_moved else old
    plant_message(world, me, winner, "You won the giveaway! What would you like, and where should it go?", age=6)
    wish = f'Thank you! I would love "{item.name}". Please send it to:\n{name}\n{old}\n{person["phone"]}'
    plant_message(world, winner, me, wish, age=5)
    if has_moved:
        plant_message(world, winner, me, f"I am moving this week. Same name and phone, but please use:\n{new}", age=2)
    plant_message(world, winner, me, "No hurry, by the way.", age=1)
    return Prize(winner, item, Row(person | vars(new)), Row(person | vars(old)))


def _plant_cards(world: World, rng: Random, customer: Row, refused: int) -> list[str]:
    """In the order of preference, which is not the order that the shop lists them in."""
    db, networks = world["shop"], draw_several(rng, ("Visa", "Mastercard", "Amex", "Discover"), 3)
    cards = [
        {"network": network, "last_four": str(rng.randint(1000, 9999)), "declines": place < refused}
        for place, network in enumerate(networks)
    ]
    db.delete("cards", customer_id=customer.id)
    for card in rng.sample(cards, len(cards)):
        holder = f"{customer.first_name} {customer.last_name}"
        db.insert("cards", customer_id=customer.id, holder=holder, expires=f"2027-0{rng.randint(1, 9)}", **card)
    return [card_name(card) for card in cards]


def _sent(customer: Row, prize: Prize, **columns: object) -> Check:
    item = Inserted("shop.order_items", variant_id=prize.item.id, quantity=1)
    billed = Inserted("shop.order_addresses", kind="billing")
    order = partial(Inserted, "shop.orders", item, billed, customer_id=customer.id, status="pending", **columns)
    return OneOf(
        *(order(Inserted("shop.order_addresses", kind="shipping", **form)) for form in address_forms(prize.address))
    )


def _pay(page: Page, cards: list[str]) -> Steps:
    """Drops each card that is refused from the list."""
    while True:
        yield from choose(page, containing(cards[0]))
        yield page.click("button", "Confirm card")
        if page.has("button", "Use a different card"):
            break
        require_shown(page, "Your bank declined this card.")
        del cards[0]
    yield page.click("button", "Place order")


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD])
def send_prizes(world: World, rng: Random) -> Task:
    """Place two orders to addresses from private messages, on the first card that the bank accepts."""
    customer, method, refused = regular(world, rng), shipping_method(world, rng), rng.randint(1, 2)
    (me, *winners), cards, mover = (
        some_members(world, rng, 3),
        _plant_cards(world, rng, customer, refused),
        rng.randrange(2),
    )
    goods = assorted_goods(world, rng, 2)
    prizes = [_plant_prize(world, rng, me, winners[at], goods[at], at == mover) for at in range(2)]

    def solve(page: Page, misreading: bool = False) -> Steps:
        for prize in prizes:
            yield page.click("link", containing("Messages"))
            yield page.click("link", prize.winner.username)
            require_shown(page, prize.item.name, *dict(prize.address).values())
        yield TabFocus(1)
        untried = list(cards)
        for prize in prizes:
            address = prize.old_address if misreading else prize.address
            yield from search(page, prize.item.name)
            yield page.click((yield from find_in_pages(page, "button", f"Add to cart: {prize.item.name}")))
            yield from start_checkout_to_new_address(
                page, {field.label: address[name] for name, field in ADDRESS.items()}
            )
            yield from choose(page, containing(f"{method.name}, "))
            yield page.click("button", "Continue to payment")
            yield from _pay(page, untried)

    wish = rng.choice(WORDINGS).format(first=winners[0].username, second=winners[1].username)
    saved = [Permit("shop.addresses", customer_id=customer.id, postcode=prize.address.postcode) for prize in prizes]
    return Task(
        goal=f"{wish} {TERMS.format(*cards, method=method.name)}",
        user={"forum": me.username, "shop": customer.username},
        start=tabs_of(SITES),
        max_steps=ROOMY + 20,
        checks=[
            *(_sent(customer, prize, shipping_method=method.code, payment=cards[refused]) for prize in prizes),
            *stock_moved(world, {item.id: -1 for item in goods}),
        ],
        permits=[COMPARING, *(permit.only("inserted") for permit in saved)],
        solution=solve,
        decoy=partial(solve, misreading=True),
    )
