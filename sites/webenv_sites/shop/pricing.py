"""What an order costs: discount, shipping, tax and total. Seeded orders and the checkout both come here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from webenv.world import Database, Row
from webenv_sites.kit.money import dollars


@dataclass(frozen=True)
class Cart:
    """What a price depends on. The method and the region are None until the shopper has chosen them."""

    subtotal: int
    day: date
    customer_group: str = "General"
    coupon: str | None = None
    shipping_method: str | None = None
    region: str | None = None


@dataclass(frozen=True)
class Discount:
    """What one rule took off."""

    name: str
    """The coupon's code, or the name of a rule that applies by itself."""
    is_coupon: bool
    amount: int


@dataclass(frozen=True)
class Totals:
    subtotal: int
    discount: int
    shipping: int
    tax: int
    total: int
    coupon: str | None
    """The coupon that was honoured, spelt as its rule spells it."""
    discounts: tuple[Discount, ...] = field(default=(), compare=False)

    @property
    def columns(self) -> dict[str, Any]:
        """Those of `orders`."""
        return {name: value for name, value in vars(self).items() if name != "discounts"}

    def discount_rows(self, order_id: int) -> list[dict[str, Any]]:
        """Those of `order_discounts`."""
        return [{"order_id": order_id, "position": at, **vars(each)} for at, each in enumerate(self.discounts)]


@dataclass(frozen=True)
class Portion:
    """The part of an order's amounts that an invoice or a refund is for."""

    subtotal: int
    discount: int
    shipping: int
    tax: int

    @property
    def total(self) -> int:
        return self.subtotal - self.discount + self.shipping + self.tax


@dataclass(frozen=True)
class PriceRule:
    name: str
    coupon: str | None
    active: bool
    kind: str
    amount: int
    min_subtotal: int
    starts_on: date
    ends_on: date
    groups: frozenset[str]

    def obstacle(self, cart: Cart) -> str | None:
        """Why the rule does not apply to the cart, as the end of a sentence."""
        if not self.active or cart.day > self.ends_on:
            return "has expired"
        if cart.day < self.starts_on:
            return "is not valid yet"
        if cart.customer_group not in self.groups:
            return "is not available for your account"
        if cart.subtotal < self.min_subtotal:
            return f"needs a subtotal of at least {dollars(self.min_subtotal)}"
        return None

    def discount(self, subtotal: int) -> int:
        return _share(subtotal, self.amount * 100) if self.kind == "percent" else self.amount


class Tariff:
    """The store's price rules, shipping methods and tax rates, as the database holds them now."""

    def __init__(self, db: Database) -> None:
        self.rules = [_rule(db, row) for row in db.all("SELECT * FROM price_rules ORDER BY id")]
        self._methods: Mapping[str, Row] = {row.code: row for row in db.find("shipping_methods")}
        self._tax_rates: Mapping[str, int] = {row.region.casefold(): row.basis_points for row in db.find("tax_rates")}

    def totals(self, cart: Cart) -> Totals:
        """Every rule that applies by itself counts, and so does a valid coupon. Each works on the full subtotal."""
        candidates = [rule for rule in self.rules if rule.coupon is None or _is_named(rule, cart.coupon)]
        rules = [rule for rule in candidates if rule.obstacle(cart) is None]
        discounts = _discounts(rules, cart.subtotal)
        discount = sum(each.amount for each in discounts)
        goods = cart.subtotal - discount
        shipping = self._shipping_fee(cart.shipping_method, goods)
        tax = _share(goods, self._tax_rates.get((cart.region or "").casefold(), 0))
        coupon = next((rule.coupon for rule in rules if rule.coupon), None)
        return Totals(cart.subtotal, discount, shipping, tax, goods + shipping + tax, coupon, discounts)

    def coupon_problem(self, cart: Cart) -> str | None:
        """Why the cart's coupon would not be honoured, in words for the shopper."""
        obstacle = self._coupon_obstacle(cart)
        return obstacle and f"That coupon code {obstacle}."

    def coupon_notice(self, cart: Cart) -> str:
        """Says so if a coupon that the cart was given earlier is no longer honoured."""
        obstacle = cart.coupon and self._coupon_obstacle(cart)
        return f"Coupon {cart.coupon} no longer applies: it {obstacle}." if obstacle else ""

    def _coupon_obstacle(self, cart: Cart) -> str | None:
        rule = next((rule for rule in self.rules if _is_named(rule, cart.coupon)), None)
        return rule.obstacle(cart) if rule else "is not valid"

    def _shipping_fee(self, code: str | None, goods: int) -> int:
        if code is None:
            return 0
        method = self._methods[code]
        return 0 if method.free_from is not None and goods >= method.free_from else int(method.fee)


def shipping_methods(db: Database) -> list[Row]:
    """In the order in which the checkout offers them."""
    return db.all("SELECT * FROM shipping_methods ORDER BY position")


def portion(order: Row | Totals, earlier: int, subtotal: int, shipping: int = 0) -> Portion:
    """The discount and the tax that go with some of an order's goods, when others worth `earlier` have had theirs.

    Each is the difference of two running sums, so the portions of an order add up to it to the cent.
    """

    def share(amount: int) -> int:
        before, after = (
            (2 * amount * goods + order.subtotal) // (2 * order.subtotal or 1)
            for goods in (earlier, earlier + subtotal)
        )
        return int(after - before)

    return Portion(subtotal, share(order.discount), shipping, share(order.tax))


def discount_rows(discount: int, discounts: Iterable[Discount | Row]) -> list[tuple[str, int]]:
    """The labels and amounts to show. An invoice for part of an order has one row for its share of all the rules."""
    rows = [(f"Discount ({each.name})", each.amount) for each in discounts]
    if sum(amount for _, amount in rows) == discount:
        return rows
    return [("Discount", discount)] if discount else []


def _discounts(rules: Iterable[PriceRule], subtotal: int) -> tuple[Discount, ...]:
    """Together they take off no more than the subtotal. The coupon comes last, and so is the one that is cut short."""
    left = subtotal
    discounts = []
    for rule in sorted(rules, key=lambda rule: rule.coupon is not None):
        amount = min(left, rule.discount(subtotal))
        left -= amount
        discounts.append(Discount(rule.coupon or rule.name, rule.coupon is not None, amount))
    return tuple(discounts)


def _rule(db: Database, row: Row) -> PriceRule:
    return PriceRule(
        name=row.name,
        coupon=row.coupon or None,
        active=bool(row.active),
        kind=row.kind,
        amount=row.amount,
        min_subtotal=row.min_subtotal,
        starts_on=date.fromisoformat(row.starts_on) if row.starts_on else date.min,
        ends_on=date.fromisoformat(row.ends_on) if row.ends_on else date.max,
        groups=frozenset(db.column("SELECT customer_group FROM price_rule_groups WHERE rule_id = ?", row.id)),
    )


def _is_named(rule: PriceRule, coupon: str | None) -> bool:
    return rule.coupon is not None and rule.coupon.casefold() == (coupon or "").strip().casefold()


def _share(cents: int, basis_points: int) -> int:
    """Rounded half up to the cent."""
    return (cents * basis_points + 5_000) // 10_000
