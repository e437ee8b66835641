"""Who ordered when, and what became of each order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from webenv.world.clock import START
from webenv_sites.kit.chance import Weighted, between, moment
from webenv_sites.kit.dates import DAY, HOUR
from webenv_sites.shop.seed.basics import FIRST_ORDER
from webenv_sites.shop.seed.customers import Customer

ORDERS = 10_600
_MOST_ORDERS_OF_OTHERS = 20
_MOST_ORDERS_OF_A_DUPLICATE = 3

AGES = {
    "pending": (HOUR, 7 * DAY),
    "processing": (DAY, 12 * DAY),
    "on_hold": (DAY, 40 * DAY),
    "suspected_fraud": (DAY, 30 * DAY),
    "complete": (3 * DAY, START - FIRST_ORDER),
    "cancelled": (DAY, START - FIRST_ORDER),
    "refunded": (30 * DAY, START - FIRST_ORDER),
}
"""How old an order in each status can be."""

_SHARES = {
    "pending": 45, "processing": 45, "on_hold": 3, "suspected_fraud": 2, "complete": 86, "cancelled": 9, "refunded": 4,
}  # fmt: skip
# Regulars lack some statuses, so that "my order on hold" is sometimes a request that cannot be met.
_CHANCES_FOR_REGULARS = {
    "pending": 0.75, "processing": 0.75, "on_hold": 0.5, "suspected_fraud": 0.25, "cancelled": 1, "refunded": 0.9,
}  # fmt: skip
_BUSY_MONTHS = {11: 1.0, 12: 1.0, 1: 0.55, 2: 0.6}


@dataclass(frozen=True)
class Plan:
    customer: Customer
    placed_at: datetime
    status: str


def plan_orders(rng: Random, customers: Sequence[Customer], scale: int) -> list[Plan]:
    """Oldest first, and no two in the same second."""
    plans: dict[datetime, Plan] = {}
    for customer in customers:
        if customer.is_regular:
            plans.update((plan.placed_at, plan) for plan in _plans_of_regular(rng, customer))
    others = Weighted((c, (0.03 + rng.random() ** 2) * _tenure(c)) for c in customers if not c.is_regular)
    counts: Counter[int] = Counter()
    while len(plans) < ORDERS * scale:
        customer = others.pick(rng)
        if counts[customer.id] < (_MOST_ORDERS_OF_A_DUPLICATE if customer.is_duplicate else _MOST_ORDERS_OF_OTHERS):
            counts[customer.id] += 1
            plan = _plan(rng, customer)
            plans.setdefault(plan.placed_at, plan)
    return [plans[placed_at] for placed_at in sorted(plans)]


def _tenure(customer: Customer) -> float:
    return min(1.0, (START - customer.created_at) / (START - FIRST_ORDER))


def _plans_of_regular(rng: Random, customer: Customer) -> Iterator[Plan]:
    statuses = [status for status, chance in _CHANCES_FOR_REGULARS.items() if rng.random() < chance]
    for status in statuses:
        youngest, oldest = AGES[status]
        yield Plan(customer, moment(rng, START - oldest, START - youngest), status)
    for _ in range(between(rng, 27, 60) - len(statuses)):
        yield _plan(rng, customer)


def _plan(rng: Random, customer: Customer) -> Plan:
    while True:
        placed_at = moment(rng, max(FIRST_ORDER, customer.created_at), START - HOUR)
        if rng.random() < _BUSY_MONTHS.get(placed_at.month, 0.7):
            break
    age = START - placed_at
    fitting = Weighted((status, _SHARES[status]) for status, (low, high) in AGES.items() if low <= age <= high)
    return Plan(customer, placed_at, fitting.pick(rng))
