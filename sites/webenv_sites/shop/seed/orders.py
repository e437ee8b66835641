"""Orders: what was bought, what it cost, and where it went."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import Weighted, pick, shuffled
from webenv_sites.kit.dates import DAY
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_sites.shop.seed.catalog import Product, Variant, by_demand
from webenv_sites.shop.seed.customers import Customer
from webenv_sites.shop.seed.ledger import Line, Sale
from webenv_sites.shop.seed.order_history import Historian
from webenv_sites.shop.seed.order_plans import Plan, plan_orders
from webenv_sites.shop.seed.settings import store_words

_LINES = Weighted(((1, 38), (2, 29), (3, 18), (4, 10), (5, 5)))
_QUANTITIES = Weighted(((1, 72), (2, 19), (3, 6), (4, 3)))
_METHODS = Weighted((("standard", 74), ("express", 20), ("overnight", 6)))
_AWAITED_VARIANTS = 10
_BACK_ORDER_CHANCES = {"pending": 0.2, "processing": 0.2, "on_hold": 0.1}


def add_orders(
    db: Database, world_seed: int, customers: Sequence[Customer], products: Sequence[Product], scale: int
) -> None:
    rng = stream(world_seed, "shop", "orders")
    till = _Till(rng, Tariff(db), products, _awaited(rng, db, products))
    historian = Historian(stream(world_seed, "shop", "order history"), db)
    for order_id, plan in enumerate(plan_orders(rng, customers, scale), 1):
        till.add_order(order_id, plan, historian)
    till.batch.write(db)
    historian.ledger.write(db)


def _awaited(rng: Random, db: Database, products: Sequence[Product]) -> list[tuple[Product, Variant]]:
    """The few sold-out variants that people have ordered all the same, so that each has a queue."""
    due = set(
        db.column("SELECT id FROM variants WHERE restock_on NOT NULL AND in_stock AND stock = 0 AND price < 6000")
    )
    established = [each for each in products if each.enabled and each.design.created_at < START - 60 * DAY]
    offers = [(product, variant) for product in established for variant in product.variants if variant.id in due]
    return shuffled(rng, offers)[:_AWAITED_VARIANTS]


class _Till:
    def __init__(
        self, rng: Random, tariff: Tariff, products: Sequence[Product], awaited: Sequence[tuple[Product, Variant]]
    ) -> None:
        self.batch = Batch()
        self._awaited = awaited
        self._rng = rng
        self._tariff = tariff
        self._popular = by_demand(products)
        self._listed_at = [product.design.created_at for product in products]
        self._staples: defaultdict[int, list[Product]] = defaultdict(list)

    def add_order(self, order_id: int, plan: Plan, historian: Historian) -> None:
        rng, customer = self._rng, plan.customer
        lines = self._add_lines(order_id, plan)
        subtotal = sum(line.price * line.quantity for line in lines)
        home = customer.addresses[0]
        destination = home if rng.random() < 0.75 else pick(rng, customer.addresses)
        method = _METHODS.pick(rng)
        day = plan.placed_at.date()
        coupons = [rule.coupon for rule in self._tariff.rules if rule.starts_on <= day <= rule.ends_on]
        coupon = pick(rng, coupons) if rng.random() < 0.25 else None
        totals = self._tariff.totals(Cart(subtotal, day, customer.group, coupon, method, destination["region"]))
        is_gift = destination["name"] != home["name"] and rng.random() < 0.7
        gift_message = f"{pick(rng, store_words()['gift_messages'])} {customer.person.first_name}" if is_gift else ""
        self.batch.add(
            "orders",
            number=f"{order_id:09}",
            customer_id=customer.id,
            status=plan.status,
            placed_at=stamp(plan.placed_at),
            updated_at=stamp(historian.record(Sale(order_id, plan, method, totals, lines))),
            shipping_method=method,
            payment=pick(rng, customer.payments),
            gift_message=gift_message,
            **totals.columns,
        )
        for discount in totals.discount_rows(order_id):
            self.batch.add("order_discounts", **discount)
        self.batch.add("order_addresses", order_id=order_id, kind="shipping", **destination)
        self.batch.add("order_addresses", order_id=order_id, kind="billing", **home)

    def _basket(self, plan: Plan) -> list[Product]:
        """Different products that were on sale at the time. People come back for the same consumables."""
        rng, staples = self._rng, self._staples[plan.customer.id]
        listed = bisect(self._listed_at, plan.placed_at)
        size = _LINES.pick(rng)
        basket: dict[int, Product] = {}
        while len(basket) < size:
            product = pick(rng, staples) if staples and rng.random() < 0.12 else self._popular.pick(rng, listed)
            if product.enabled or plan.placed_at < START - 60 * DAY:
                basket[product.id] = product
        staples.extend(product for product in basket.values() if product.design.type.packs)
        return list(basket.values())

    def _add_lines(self, order_id: int, plan: Plan) -> list[Line]:
        rng, basket = self._rng, self._basket(plan)
        lines = [self._add_line(order_id, plan, product, pick(rng, product.variants)) for product in basket]
        if rng.random() < _BACK_ORDER_CHANCES.get(plan.status, 0):
            product, variant = pick(rng, self._awaited)
            if all(product.id != other.id for other in basket):
                lines.append(self._add_line(order_id, plan, product, variant, is_backordered=True))
        return lines

    def _add_line(
        self, order_id: int, plan: Plan, product: Product, variant: Variant, is_backordered: bool = False
    ) -> Line:
        price = _price_at(product, variant, plan.placed_at)
        quantity = _QUANTITIES.pick(self._rng) if price < 6_000 else 1
        if plan.customer.group != "General" and price < 6_000:
            quantity *= pick(self._rng, (1, 2, 3))
        line_id = self.batch.add(
            "order_items",
            order_id=order_id,
            product_id=product.id,
            variant_id=variant.id,
            name=product.name_at(plan.placed_at),
            sku=variant.sku,
            size=variant.size,
            color=variant.color,
            price=price,
            quantity=quantity,
            backordered=quantity * is_backordered,
        )
        return Line(line_id, price, quantity, is_backordered)


def _price_at(product: Product, variant: Variant, placed_at: datetime) -> int:
    """Today's sales began a month ago, and every third product has become dearer at some time."""
    if variant.list_price and placed_at < START - 30 * DAY:
        return variant.list_price
    if product.id % 3 == 0 and placed_at < START - (90 + product.id % 400) * DAY:
        return variant.price - variant.price // 1_200 * 100
    return variant.price
