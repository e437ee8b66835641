"""The outcomes that several of the shop's templates ask for."""

from collections.abc import Mapping

from webenv.grading import Check
from webenv.world import Row, World
from webenv_evaluators import BLANK, Among, AtPage, Inserted, Matcher, Permit, Phone, SameText, Satisfies, Updated
from webenv_sites.kit.fields import Invalid, Money
from webenv_sites.kit.money import dollars
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_tasks.shop.records import HOME

COMPARING = Permit("shop.compare_items")
"""For `permits`: the comparison page is a fair way to choose between products."""


def at_product(product: Row) -> AtPage:
    """Whichever of its reviews show."""
    return AtPage(f"{HOME}/p/{product.slug}").ignoring("stars", "page")


def at_listing(path: str, *, least: int = 0, most: int | None = None, **query: object) -> AtPage:
    """A list with just these filters. Unless a sort is asked for, any sort and any page of it will do."""
    check = AtPage(f"{HOME}{path}", min=_price(least, blank=0), max=_price(most, blank=None), **query)
    return check.ignoring("size") if "sort" in query else check.ignoring("size", "sort", "page")


def _price(cents: int | None, blank: int | None) -> Matcher:
    """A price filter as the site reads it, so that `25`, `25.00` and `$25` are the same."""

    def is_meant(typed: str) -> bool:
        try:
            return (Money("Price").parse(typed.strip()) if typed.strip() else blank) == cents
        except Invalid:
            return False

    return Satisfies(dollars(cents) if cents else "unset", is_meant)


def same_address(address: Row) -> dict[str, Matcher]:
    """The columns of an address that the agent may choose, or else copy from a page."""
    texts = ("name", "street", "unit", "city", "region", "postcode")
    matchers = {column: SameText(address[column], quoted=False) for column in texts}
    return {**matchers, "phone": Phone(address.phone, quoted=False)}


def stock_moved(world: World, by_variant: Mapping[int, int]) -> list[Check]:
    """What the site does by itself when an order is placed or cancelled."""
    stock = "SELECT stock FROM variants WHERE id = ?"
    return [Updated("shop.variants", id, stock=world["shop"].value(stock, id) + n) for id, n in by_variant.items()]


def ordered(
    world: World, customer: Row, quantities: Mapping[int, int], address: Row, method: Row, gift_message: str = ""
) -> list[Check]:
    """One new order of just these variants, on a saved card. The billing address and any coupon are left open."""
    order = Inserted(
        "shop.orders",
        *(Inserted("shop.order_items", variant_id=id, quantity=count) for id, count in quantities.items()),
        Inserted("shop.order_addresses", kind="shipping", **same_address(address)),
        Inserted("shop.order_addresses", kind="billing"),
        customer_id=customer.id,
        status="pending",
        shipping_method=method.code,
        payment=Among(map(card_name, saved_cards(world["shop"], customer.id))),
        gift_message=SameText(gift_message) if gift_message else BLANK,
    )
    return [order, *stock_moved(world, {id: -count for id, count in quantities.items()})]
