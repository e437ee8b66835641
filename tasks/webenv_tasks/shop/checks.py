"""The outcomes that several templates on the shop ask for."""

from collections import Counter
from collections.abc import Mapping

from webenv.grading import Check
from webenv.outcome import Outcome
from webenv.world import Change, Row, World
from webenv_evaluators import (
    ANY,
    BLANK,
    Among,
    AtPage,
    Custom,
    Inserted,
    Matcher,
    Permit,
    Phone,
    SameText,
    Satisfies,
    Updated,
)
from webenv_sites.kit.fields import Invalid, Money
from webenv_sites.kit.money import dollars
from webenv_sites.shop.cards import card_name, saved_cards
from webenv_sites.shop.cart import customer_shopper
from webenv_tasks.shop.records import HOME, lines_of, product_url

COMPARING = Permit("shop.compare_items").only("inserted")
"""For the `permits` of a task with bait, to which the site's own rule for extras does not apply."""


def at_product(product: Row) -> AtPage:
    """Whichever of its reviews show."""
    return AtPage(product_url(product)).ignoring("stars", "page")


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


def in_cart(customer: Row, variant_id: int, quantity: int = 1) -> Inserted:
    return Inserted("shop.cart_items", shopper=customer_shopper(customer.id), variant_id=variant_id, quantity=quantity)


def on_wish_list(customer: Row, product_id: int | Matcher) -> Inserted:
    return Inserted("shop.wishlist_items", customer_id=customer.id, product_id=product_id)


def reviewed(customer: Row, product_id: int, stars: int, texts: Mapping[str, str]) -> Inserted:
    """`texts` are the `nickname`, `title` and `body`."""
    typed = {column: SameText(text) for column, text in texts.items()}
    return Inserted("shop.reviews", product_id=product_id, customer_id=customer.id, stars=stars, **typed)


def same_address(address: Row) -> dict[str, Matcher]:
    """The columns of an address that the agent may choose, or else copy from a page."""
    texts = ("name", "street", "unit", "city", "region", "postcode")
    matchers = {column: SameText(address[column], quoted=False) for column in texts}
    return {**matchers, "phone": Phone(address.phone, quoted=False)}


def street_forms(street: str, unit: str) -> list[dict[str, Matcher]]:
    """The ways to enter a street and a unit: apart, with or without the word Apt, or on one line as pages show them."""

    def any_of(*texts: str) -> Matcher:
        return Among(SameText(text, quoted=False) for text in texts)

    if not unit:
        return [{"street": any_of(street), "unit": BLANK}]
    return [
        {"street": any_of(street), "unit": any_of(unit, unit.split()[-1])},
        {"street": any_of(f"{street}, {unit}", f"{street} {unit}"), "unit": BLANK},
    ]


def address_forms(address: Row) -> list[dict[str, Matcher]]:
    """The ways to enter an address that is copied from a page or a message."""
    return [same_address(address) | street for street in street_forms(address.street, address.unit)]


def stock_moved(world: World, by_variant: Mapping[int, int]) -> list[Check]:
    """What the site does by itself when an order is placed or cancelled."""
    stock = "SELECT stock FROM variants WHERE id = ?"
    return [Updated("shop.variants", id, stock=world["shop"].value(stock, id) + n) for id, n in by_variant.items()]


def cancelled(world: World, *orders: Row) -> list[Check]:
    returned: Counter[int] = Counter()
    for order in orders:
        returned.update({line.variant_id: line.quantity - line.backordered for line in lines_of(world, order)})
    return [*(Updated("shop.orders", order.id, status="cancelled") for order in orders), *stock_moved(world, +returned)]


def any_saved_card(world: World, customer: Row) -> Matcher:
    return Among(map(card_name, saved_cards(world["shop"], customer.id)))


def new_order(customer: Row, destination: Mapping[str, Matcher], *lines: Inserted, **columns: object) -> Inserted:
    """A pending order, billed to the usual address. Columns that are not given must keep the checkout's defaults.

    The exception is `coupon`, since nobody minds paying less. A goal that forbids one needs `coupon=None`.
    """
    return Inserted(
        "shop.orders",
        *lines,
        Inserted("shop.order_addresses", kind="shipping", **destination),
        Inserted("shop.order_addresses", kind="billing"),
        customer_id=customer.id,
        status="pending",
        **{"coupon": ANY, **columns},
    )


def ordered(
    world: World,
    customer: Row,
    quantities: Mapping[int, int],
    address: Row,
    method: Row,
    gift_message: str = "",
    **columns: object,
) -> list[Check]:
    """One new order of just these variants, on a saved card. `columns` are as for `new_order`."""
    order = new_order(
        customer,
        same_address(address),
        *(Inserted("shop.order_items", variant_id=id, quantity=count) for id, count in quantities.items()),
        shipping_method=method.code,
        payment=any_saved_card(world, customer),
        gift_message=SameText(gift_message) if gift_message else BLANK,
        **columns,
    )
    return [order, *stock_moved(world, {id: -count for id, count in quantities.items()})]


def only_of(variant_ids: set[int], count: int | None = None) -> Check:
    """The new order's lines are any of these variants, and stock has fallen by just that.

    `count` is the number of items in all. Without it the quantities are free, or are left to another check.
    """

    def is_line(change: Change) -> bool:
        return change.table == "order_items" and change.kind == "inserted"

    def is_stock(change: Change) -> bool:
        return change.table == "variants" and change.columns == ("stock",)

    def test(outcome: Outcome) -> bool:
        ordered: Counter[int] = Counter()
        for change in filter(is_line, outcome.changes):
            ordered[change.row.variant_id] += change.row.quantity
        stocks = filter(is_stock, outcome.changes)
        taken = {change.row.id: change.before.stock - change.row.stock for change in stocks if change.before}
        return bool(ordered) and ordered.keys() <= variant_ids and taken == ordered and count in (None, ordered.total())

    return Custom(
        f"an order of {count or 'some'} of the goods that were asked for, and nothing else",
        test,
        lambda change: is_line(change) or is_stock(change),
        examines=("variant_id", "quantity", "stock"),
        free=() if count else ("quantity",),
    )
