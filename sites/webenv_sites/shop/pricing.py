"""What an order costs: discount, shipping, tax and total. Seeded orders and the checkout both come here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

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
class Totals:
    subtotal: int
    discount: int
    shipping: int
    tax: int
    total: int
    coupon: str | None
    """The coupon that was honoured, spelt as its rule spells it."""


@dataclass(frozen=True)
class PriceRule:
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
        discount = min(cart.subtotal, sum(rule.discount(cart.subtotal) for rule in rules))
        goods = cart.subtotal - discount
        shipping = self._shipping_fee(cart.shipping_method, goods)
        tax = _share(goods, self._tax_rates.get((cart.region or "").casefold(), 0))
        coupon = next((rule.coupon for rule in rules if rule.coupon), None)
        return Totals(cart.subtotal, discount, shipping, tax, goods + shipping + tax, coupon)

    def coupon_problem(self, cart: Cart) -> str | None:
        """Why the cart's coupon would not be honoured, in words for the shopper."""
        rule = next((rule for rule in self.rules if _is_named(rule, cart.coupon)), None)
        obstacle = rule.obstacle(cart) if rule else "is not valid"
        return obstacle and f"That coupon code {obstacle}."

    def _shipping_fee(self, code: str | None, goods: int) -> int:
        if code is None:
            return 0
        method = self._methods[code]
        return 0 if method.free_from is not None and goods >= method.free_from else int(method.fee)


def shipping_methods(db: Database) -> list[Row]:
    """In the order in which the checkout offers them."""
    return db.all("SELECT * FROM shipping_methods ORDER BY position")


def _rule(db: Database, row: Row) -> PriceRule:
    return PriceRule(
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
