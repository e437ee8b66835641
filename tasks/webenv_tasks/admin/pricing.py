"""Changing prices, and setting up discounts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Incidental, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import ANY, Impossible, Inserted, SameText, Satisfies, Updated
from webenv_sites.admin.lookups import GROUPS
from webenv_sites.admin.views.rules import KINDS
from webenv_sites.kit.money import dollars
from webenv_sites.kit.prose import series
from webenv_sites.shop.catalogue import variants
from webenv_tasks.admin.product_steps import reprice
from webenv_tasks.admin.records import plainly_named, plainly_priced, product_with_options, staff
from webenv_tasks.admin.selections import Conditions
from webenv_tasks.admin.steps import Cells, go_to
from webenv_tasks.kit import Values, draw, draw_several, enter, is_impossible, spoken


@dataclass(frozen=True)
class PriceChange:
    sign: int
    cents: int = 0
    percent: int = 0

    @classmethod
    def drawn(cls, rng: Random) -> "PriceChange":
        sign = rng.choice([1, -1])
        if rng.random() < 0.5:
            return cls(sign, cents=rng.choice([150, 200, 275, 300, 500, 750]))
        return cls(sign, percent=rng.choice([5, 8, 10, 12, 15, 20, 25]))

    def of(self, price: int) -> int:
        hundredths = price * (100 + self.sign * self.percent)
        if hundredths % 100 == 50:
            raise Redraw("the new price could be rounded either way")
        return (hundredths + 50) // 100 + self.sign * self.cents

    @property
    def words(self) -> dict[str, str]:
        amount = f"{self.percent}%, rounded to a whole cent" if self.percent else dollars(self.cents)
        return {"verb": "raise" if self.sign > 0 else "lower", "way": "up" if self.sign > 0 else "down", "by": amount}


ONE_PRICE = (
    'Please {verb} the price of "{name}" by {by}. Change nothing else.',
    '"{name}" has to go {way} in price by {by}. Update just its price.',
    'Find "{name}" and {verb} its price by {by}, leaving the rest of the product as it is.',
)


@template(family="admin-change-price", kind="mutate", tags=[ERRAND])
def change_price(world: World, rng: Random) -> Task:
    """Raise or lower a product's price, which support staff may not."""
    (priced, variant), change, impossible = plainly_priced(world, rng), PriceChange.drawn(rng), is_impossible(rng)
    price = change.of(variant.price)
    solve = partial(reprice, priced=priced, by=change.words["by"])
    return Task(
        goal=draw_goal(rng, ONE_PRICE, name=priced.name, **change.words),
        user=staff(world, rng, "products", allowed=not impossible, seeing="catalog"),
        checks=[Impossible() if impossible else Updated("shop.variants", variant.id, price=price)],
        premises=plainly_named(world, priced),
        extras=False,
        reads=[Rows("shop.products", priced.id)],
        solution=partial(solve, new_price=change.of),
        decoy=partial(solve, new_price=replace(change, sign=-change.sign).of),
    )


SOME_PRICES = (
    'For "{name}", {verb} the price of each variant {which} by {by}. Change nothing else.',
    'The variants of "{name}" {which} each go {way} in price by {by}. Update just those prices.',
    'Open "{name}" and {verb} by {by} the price of every variant {which}, leaving the rest as it is.',
)


@template(family="admin-change-price", kind="mutate", tags=[ERRAND])
def change_variant_prices(world: World, rng: Random) -> Task:
    """Change the prices of a product's variants in one colour, in some sizes, or both."""
    priced, change = product_with_options(world, rng, "XXL"), PriceChange.drawn(rng)
    offered = variants(world["shop"], priced.id)
    color, sizes = draw(rng, offered).color, draw(rng, [["XS", "S"], ["XL", "XXL"], ["L", "XL", "XXL"]])
    in_color: Conditions = {color: lambda each: each.color == color}
    in_sizes: Conditions = {f"{series(sizes)}|{series(sizes, 'or')}": lambda each: each.size in sizes}
    which, conditions, wanted = draw(
        rng,
        [
            (f"in {color}", in_color, {"Color": [color]}),
            (f"in the sizes {series(sizes)}", in_sizes, {"Size": sizes}),
            (f"in {color} and in size {series(sizes, 'or')}", in_color | in_sizes, {"Color": [color], "Size": sizes}),
        ],
    )
    chosen = Selection(offered, conditions)
    prices = {variant: change.of(variant.price) for variant in chosen.rows}

    def solve(page: Page, wanted: Mapping[str, Sequence[str]] = wanted) -> Steps:
        def is_meant(row: Cells) -> bool:
            return all(row[column] in values for column, values in wanted.items())

        yield from reprice(page, priced, change.of, change.words["by"], is_meant)

    return Task(
        goal=draw_goal(rng, SOME_PRICES, name=priced.name, which=which, **change.words),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.variants", variant.id, price=price) for variant, price in prices.items()],
        premises=[
            *plainly_named(world, priced),
            chosen,
            Require("they stay sensible", all(x > 300 for x in prices.values())),
        ],
        extras=False,
        reads=[Rows("shop.products", priced.id)],
        solution=solve,
        decoy=partial(solve, wanted={"SKU": [variant.sku for variant in chosen.rows[:-1]]}),
    )


OCCASIONS = ("Midsummer", "Founders Day", "Long Weekend", "Warehouse Move", "Rainy Day", "Anniversary", "Picnic Season")


def discount(rng: Random) -> tuple[str, int, str, Values]:
    """A rule's kind and stored amount, its words in a goal, and what is entered for it."""
    kind, figure = draw(rng, KINDS), rng.choice([5, 8, 10, 12, 15, 20, 25, 30])
    amount, words = (figure, f"{figure}% off") if kind == "percent" else (figure * 100, f"${figure} off")
    return kind, amount, words, {"Discount type": KINDS[kind], "Discount": figure}


def new_rule(groups: Sequence[str], **columns: object) -> Inserted:
    """Its description is left open."""
    members = (Inserted("shop.price_rule_groups", customer_group=group) for group in groups)
    return Inserted("shop.price_rules", *members, active=1, description=ANY, **columns)


def add_rule(page: Page, values: Values, groups: Sequence[str]) -> Steps:
    yield from go_to(page, "Price rules")
    yield page.click("link", "New rule")
    yield from enter(page, values)
    for group in groups:
        yield page.click("checkbox", group)
    yield page.click("button", "Save rule")


FOR_EVERYONE = (
    'Create a cart price rule named "{name}" that gives all customers {words} any cart. It should apply from now on,'
    " with no coupon and no end date.",
    "Starting right away and until further notice, every customer gets {words} their order, however small, without"
    ' entering a code. Set that up as a rule called "{name}".',
    'Add an active price rule "{name}": {words} the cart for all customer groups, with no coupon, minimum or dates.',
)


@template(family="admin-price-rule", kind="mutate", version=2, tags=[ERRAND])
def discount_for_everyone(world: World, rng: Random) -> Task:
    """Set up a discount that applies to every cart by itself."""
    name, (kind, amount, words, entries) = f"{draw(rng, OCCASIONS)} sale", discount(rng)
    values = {"Rule name": name, **entries}
    has_begun = Satisfies("blank, or no later than today", lambda day: day is None or day <= str(TODAY))
    unlimited = {"coupon": None, "min_subtotal": 0, "starts_on": has_begun, "ends_on": None}
    return Task(
        goal=draw_goal(rng, FOR_EVERYONE, name=name, words=words),
        user=staff(world, rng, "rules"),
        checks=[new_rule(GROUPS, name=SameText(name), kind=kind, amount=amount, **unlimited)],
        premises=[Absent("shop.price_rules", name=name)],
        reads=[Rows("shop.price_rules")],
        solution=partial(add_rule, values=values, groups=GROUPS),
        other_solutions=[partial(add_rule, values={**values, "First day": TODAY}, groups=GROUPS)],
        decoy=partial(add_rule, values=values, groups=GROUPS[:1]),
    )


COUPON = (
    'Create an active rule "{name}" with the coupon code "{code}": {words} subtotals of {least} or more, for {groups}'
    " customers only, valid from {first} to {last} (both days included).",
    'Only {groups} customers should get {words} with the code "{code}", if their subtotal is at least {least}. Its'
    ' first day is {first} and its last is {last}. Set this up as a price rule named "{name}".',
    'Set up the coupon "{code}" in a new rule called "{name}". It gives {words} from a subtotal of {least}, just to'
    " {groups} customers, starting on {first}, with {last} as its last day.",
)


@template(family="admin-price-rule", kind="mutate", version=2, tags=[ERRAND])
def create_coupon(world: World, rng: Random) -> Task:
    """Set up a coupon with groups, a minimum and dates."""
    occasion, (kind, amount, words, entries) = draw(rng, OCCASIONS), discount(rng)
    name, code = f"{occasion} coupon", f"{occasion.split()[0].upper()}{entries['Discount']}"
    groups, least = draw_several(rng, GROUPS, rng.randint(1, 2)), rng.choice([50, 60, 75, 100, 150])
    first = TODAY + timedelta(rng.randint(2, 40))
    last = first + timedelta(rng.randint(2, 30))
    values = {"Rule name": name, "Coupon code": code, "Minimum subtotal": least, "First day": first, **entries}
    limits = {"min_subtotal": least * 100, "starts_on": str(first), "ends_on": str(last)}
    facts = {"groups": series(groups), "least": f"${least}", "first": spoken(first), "last": spoken(last)}
    return Task(
        goal=draw_goal(rng, COUPON, name=name, code=code, words=words, **facts),
        user=staff(world, rng, "rules"),
        checks=[new_rule(groups, name=SameText(name), coupon=SameText(code), kind=kind, amount=amount, **limits)],
        premises=[
            Absent("shop.price_rules", coupon=code),
            Incidental("or more", "at least", "both days included", because="they are the rule's limits, to enter"),
        ],
        reads=[Rows("shop.price_rules")],
        solution=partial(add_rule, values={**values, "Last day": last}, groups=groups),
        decoy=partial(add_rule, values=values, groups=groups),
    )
