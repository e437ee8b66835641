"""Damage claims, to be settled by a practice that only the earlier ones show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from itertools import cycle, product
from random import Random

from webenv.footprint import Rows
from webenv.solution import Page, Steps
from webenv.task import Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Among, Inserted, Permit
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.expert_planting import TAGS, courtesies, plant_staff_page, rows_of
from webenv_tasks.admin.order_steps import open_order, refund_by_keyboard
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import having, open_row, search
from webenv_tasks.kit import day_of, days_ago, draw, require_shown, spoken
from webenv_tasks.kit.precedents import Case, Facts, OnlyRule, and_or
from webenv_tasks.shop.records import NOT_REFUNDED

SETTLE = (
    'Please settle the waiting claims on the back office\'s page "{title}" just as we settled the earlier ones there,'
    " and issue whatever refunds are due.",
    'Some claims are waiting on the page "{title}" in the back office. We never wrote our practice down, but we have'
    " been consistent. Decide them the same way, and refund what is due.",
    'Could you clear the waiting claims listed under "{title}", in the back office\'s pages? Treat them exactly like'
    " the settled ones, and pay out what comes of that.",
)
TITLE = "Damage claims"
REASON = "Damaged in transit"
_LINES = f"""
SELECT o.*, i.name AS item, i.price, s.carrier, s.delivered_at,
    substr(k.path, 1, instr(k.path, '/')) AS department
FROM orders o CROSS JOIN shipments s ON s.order_id = o.id CROSS JOIN order_items i ON i.order_id = o.id
    CROSS JOIN products p ON p.id = i.product_id CROSS JOIN categories k ON k.id = p.category_id
WHERE o.placed_at > '{days_ago(70)}' AND o.status = 'complete' AND o.discount = 0 AND {NOT_REFUNDED}
    AND NOT EXISTS (SELECT 1 FROM order_comments WHERE order_id = o.id)
    AND (SELECT count(*) FROM shipments WHERE order_id = o.id) = 1 AND s.delivered_at NOT NULL
    AND i.quantity = 1 AND i.price < o.total AND NOT instr(i.name, '|')
ORDER BY i.id
"""


@dataclass(frozen=True)
class Practice:
    """What is paid: the price up to `limit`, and else `percent` of it, if the claim is prompt and/or has a photo."""

    window: int
    needs_both: bool
    limit: int
    percent: int

    def accepts(self, is_prompt: bool, has_photo: bool) -> bool:
        return is_prompt and has_photo if self.needs_both else is_prompt or has_photo


@dataclass(frozen=True)
class Claim:
    """`line` is an order with one of its items, and `days` how long after the delivery the claim came."""

    line: Row
    days: int
    has_photo: bool
    practice: Practice

    @property
    def reported(self) -> date:
        return day_of(self.line.delivered_at) + timedelta(self.days)

    @property
    def is_paid(self) -> bool:
        return self.practice.accepts(self.days <= self.practice.window, self.has_photo)

    @property
    def is_cheap(self) -> bool:
        return bool(self.line.price <= self.practice.limit)

    @property
    def due(self) -> int:
        percent = 100 if self.is_cheap else self.practice.percent
        return (int(self.line.price) * percent + 50) // 100 if self.is_paid else 0

    @property
    def facts(self) -> Facts:
        line = self.line
        return {
            "days since delivery": self.days,
            "days since the order": (self.reported - day_of(line.placed_at)).days,
            "day of the claim": self.reported.toordinal(),
            "day of delivery": day_of(line.delivered_at).toordinal(),
            "photo": self.has_photo,
            **{name: line[name] for name in ("price", "subtotal", "total", "carrier", "shipping_method", "department")},
        }

    @property
    def row(self) -> str:
        line, photo = self.line, "Yes" if self.has_photo else "No"
        cells = (line.number, line.item, dollars(line.price), line.carrier, spoken(line.delivered_at))
        return f"| {' | '.join(cells)} | {spoken(self.reported)} | {photo} |"


Plan = tuple[int, bool, range]
"""A claim's days since delivery, whether it has a photo, and the prices that its item may have."""


def _plans(rng: Random, practice: Practice, paid: int, refused: int) -> Iterator[Plan]:
    """Claims of every sort in turn, none of them close to a threshold."""
    window, limit = practice.window, practice.limit
    prices = cycle((range(900, limit - 700), range(limit + 1000, 20000)))
    for count, decision in ((paid, True), (refused, False)):
        sorts = cycle([sort for sort in product((True, False), repeat=2) if practice.accepts(*sort) == decision])
        for _, (is_prompt, has_photo) in zip(range(count), sorts, strict=False):
            days = rng.randint(1, window - 1) if is_prompt else rng.randint(window + 2, window + 10)
            yield days, has_photo, next(prices)


def _borderline(practice: Practice) -> list[Plan]:
    """Claims just on either side of both thresholds."""
    window, photo, limit = practice.window, practice.needs_both, practice.limit
    under, over = range(limit - 600, limit), range(limit + 1, limit + 700)
    return [(window, photo, under), (window, photo, over), (window + 1, photo, under)]


def _claims(lines: list[Row], plans: Sequence[Plan], practice: Practice, ages: range) -> list[Claim]:
    """Take a line for each plan out of `lines`, such that the claim came so many days ago."""
    claims = []
    for days, has_photo, prices in plans:
        first, end = (str(TODAY - timedelta(days + age)) for age in (ages[-1], ages[0] - 1))
        line = next((x for x in lines if first <= x.delivered_at < end and x.price in prices), None)
        if line is None:
            raise Redraw("missing: no order fits a claim")
        lines.remove(line)
        claims.append(Claim(line, days, has_photo, practice))
    return sorted(claims, key=lambda claim: (claim.reported, claim.line.id))


def _log(settled: Sequence[Claim], waiting: Sequence[Claim]) -> str:
    heading = "| Order | Item | Price | Carrier | Delivered | Reported | Photo |"
    return "\n".join(
        [
            f"For staff only. What we pay is entered as an adjustment refund, with the reason {REASON}.\n",
            f"## Waiting\n\n{heading}\n{'|---' * 7}|",
            *(claim.row for claim in waiting),
            f"\n## Settled\n\n{heading} We paid |\n{'|---' * 8}|",
            *(f"{claim.row} {dollars(claim.due) if claim.due else 'Nothing'} |" for claim in settled),
        ]
    )


@template(family="admin-expert-claims", kind="mutate", tags=TAGS)
def settle_claims_by_precedent(world: World, rng: Random) -> Task:
    """Decide seven damage claims, and how much to pay, by a rule that only 20 settled ones show."""
    db = world["shop"]
    limit, percent = draw(rng, (3000, 4000, 5000)), draw(rng, (25, 40, 50, 60))
    practice = Practice(draw(rng, (5, 7, 10, 14)), rng.random() < 0.5, limit, percent)
    found = db.all(_LINES)
    lines = list({line.customer_id: line for line in rng.sample(found, len(found))}.values())
    waiting = _claims(lines, list(_plans(rng, practice, 4, 3)), practice, range(1, 8))
    settled = _claims(lines, [*_borderline(practice), *_plans(rng, practice, 9, 8)], practice, range(8, 46))
    for claim in (each for each in settled if each.is_paid):
        moment = f"{claim.reported + timedelta(1)} {rng.randint(10, 16)}:{rng.randint(10, 59)}:00"
        db.insert("refunds", order_id=claim.line.id, amount=claim.due, reason=REASON, created_at=moment)
    page_id = plant_staff_page(world, TITLE, _log(settled, waiting), days_ago(1, -420))
    paid = [claim for claim in waiting if claim.is_paid]

    def solve(page: Page, in_full: bool = False) -> Steps:
        yield from search(page, "Pages", TITLE)
        yield from open_row(page, having(Title=TITLE))
        require_shown(page, *(claim.row for claim in (*settled, *waiting)))
        for claim in paid:
            price = dollars(claim.line.price)
            yield from open_order(page, claim.line.number)
            amount = price if in_full else page.worked_out(dollars(claim.due), evidence=[price])
            yield from refund_by_keyboard(page, amount, REASON)

    # The precedents need not show which way a fraction of a cent goes.
    amounts = {x.line.id: x.due if x.is_cheap else Among([x.due, x.due - 1, x.due + 1]) for x in paid}
    whether = [[Case(x.facts, x.is_paid) for x in claims] for claims in (settled, waiting)]
    how_much = [[Case(x.facts, x.is_cheap) for x in claims if x.is_paid] for claims in (settled, waiting)]
    return Task(
        goal=draw_goal(rng, SETTLE, title=TITLE),
        user=staff(world, rng, "refunds"),
        max_steps=120,
        checks=[Inserted("shop.refunds", order_id=id, amount=cents, reason=REASON) for id, cents in amounts.items()],
        permits=[*courtesies(claim.line for claim in waiting), Permit("shop.pages", id=page_id).changing("body")],
        premises=[OnlyRule(whether[0], whether[1], and_or), OnlyRule(how_much[0], how_much[1])],
        reads=[Rows("shop.pages", page_id), rows_of("orders", (claim.line for claim in waiting))],
        solution=solve,
        decoy=partial(solve, in_full=True),
    )
