"""What happened after an order was placed: its events, invoices, shipments and comments."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import between, moment, pick
from webenv_sites.kit.dates import DAY, HOUR, MINUTE
from webenv_sites.shop.pricing import portion
from webenv_sites.shop.seed.after_sales import AfterSales
from webenv_sites.shop.seed.ledger import Ledger, Line, Sale
from webenv_sites.shop.seed.sales_words import sales_words, write_one
from webenv_sites.shop.seed.settings import desk_staff, store_words

_COMMENT_CHANCES = {
    "pending": 0.2, "processing": 0.3, "on_hold": 1, "suspected_fraud": 1, "complete": 0.08, "cancelled": 0.7,
    "refunded": 0.8, "back_order": 0.5, "split": 0.4,
}  # fmt: skip


class Historian:
    """Its delays fit within the youngest ages of `order_plans.AGES`, so that nothing happens in the future."""

    def __init__(self, rng: Random, db: Database) -> None:
        self.ledger = Ledger()
        self._rng = rng
        self._after_sales = AfterSales(rng, self.ledger)
        self._staff = desk_staff(db)
        self._transit_days = {method.code: method.days for method in db.find("shipping_methods")}

    def record(self, sale: Sale) -> datetime:
        """Returns when the order's status last changed."""
        status = sale.plan.status
        now = self._event(sale, "pending", sale.plan.placed_at)
        if status in ("on_hold", "suspected_fraud", "cancelled"):
            now = self._event(sale, status, self._after(now, 5 * MINUTE, 20 * HOUR))
        elif status != "pending":
            now = self._event(sale, "processing", self._after(now, 10 * MINUTE, 20 * HOUR))
            if status == "processing":
                self._begin(sale, now)
            else:
                now = self._fulfil(sale, now)
        self._comment(sale, status, now)
        if any(line.is_backordered for line in sale.lines):
            self._comment(sale, "back_order", now)
        return now

    def _begin(self, sale: Sale, now: datetime) -> None:
        """Of an order that is still being processed, a part may have left. Some are charged only for that part."""
        rng, ready = self._rng, [line for line in sale.lines if not line.is_backordered]
        is_waiting = len(ready) < len(sale.lines)
        first = ready if is_waiting else ready[:-1]
        self._invoice(sale, now, first if is_waiting and rng.random() < 0.4 else ())
        shipped_at = self._after(now, 2 * HOUR, 2 * DAY)
        if first and shipped_at < START and rng.random() < (0.6 if is_waiting else 0.2):
            self._ship(sale, shipped_at, first)

    def _fulfil(self, sale: Sale, now: datetime) -> datetime:
        rng = self._rng
        shipped_at = self._after(now, 2 * HOUR, DAY * (2 if sale.method == "standard" else 1))
        may_split = sale.plan.status == "complete" and len(sale.lines) > 1 and shipped_at < START - 6 * DAY
        if may_split and rng.random() < 0.1:
            shipped_at, delivered_at = self._send_in_two(sale, now, shipped_at)
        else:
            self._invoice(sale, now)
            delivered_at = self._ship(sale, shipped_at)
        self._event(sale, "complete", shipped_at)
        if sale.plan.status == "refunded":
            return self._event(sale, "refunded", self._after_sales.refund_in_full(sale, delivered_at))
        self._after_sales.follow_up(sale, delivered_at)
        return shipped_at

    def _send_in_two(self, sale: Sale, paid_at: datetime, first_at: datetime) -> tuple[datetime, datetime]:
        """Returns when the second parcel left, and when both had arrived."""
        rng = self._rng
        later = [line for line in sale.lines if rng.random() < 0.4][: len(sale.lines) - 1] or [pick(rng, sale.lines)]
        first = [line for line in sale.lines if line not in later]
        second_at = self._after(first_at, DAY, 6 * DAY)
        if rng.random() < 0.3:
            self._invoice(sale, paid_at, first)
            self._invoice(sale, second_at - HOUR, later, earlier=first)
        else:
            self._invoice(sale, paid_at)
        self._comment(sale, "split", first_at)
        return second_at, max(self._ship(sale, first_at, first), self._ship(sale, second_at, later))

    def _invoice(self, sale: Sale, now: datetime, lines: Sequence[Line] = (), earlier: Sequence[Line] = ()) -> None:
        charged = portion(
            sale.totals, _worth(earlier), _worth(lines or sale.lines), sale.totals.shipping * (not earlier)
        )
        amounts = {**vars(charged), "total": charged.total}
        self.ledger.add("invoices", now, _whole(lines), order_id=sale.id, created_at=stamp(now), **amounts)

    def _ship(self, sale: Sale, shipped_at: datetime, lines: Sequence[Line] = ()) -> datetime:
        rng = self._rng
        carrier, prefix = pick(rng, store_words()["carriers"])
        due = shipped_at.replace(hour=0, minute=0, second=0) + self._transit_days[sale.method] * DAY
        delivered_at = self._after(due + (rng.random() < 0.12) * DAY, 9 * HOUR, 19 * HOUR)
        self.ledger.add(
            "shipments",
            shipped_at,
            _whole(lines),
            order_id=sale.id,
            carrier=carrier,
            tracking_number=f"{prefix}{between(rng, 10**10, 10**11 - 1)}",
            shipped_at=stamp(shipped_at),
            delivered_at=stamp(delivered_at) if delivered_at < START else None,
        )
        return delivered_at

    def _comment(self, sale: Sale, topic: str, since: datetime) -> None:
        rng = self._rng
        if rng.random() >= _COMMENT_CHANCES[topic]:
            return
        patterns = sales_words()["comments"][topic]
        audience, now = pick(rng, list(patterns)), moment(rng, since, min(since + 5 * HOUR, START))
        self.ledger.add(
            "order_comments",
            now,
            order_id=sale.id,
            staff_id=pick(rng, self._staff),
            body=write_one(rng, patterns[audience], name=sale.plan.customer.person.first_name),
            notify_customer=audience == "to_customer",
            created_at=stamp(now),
        )

    def _event(self, sale: Sale, status: str, now: datetime) -> datetime:
        self.ledger.add("order_events", now, order_id=sale.id, status=status, created_at=stamp(now))
        return now

    def _after(self, start: datetime, least: timedelta, most: timedelta) -> datetime:
        return moment(self._rng, start + least, start + most)


def _worth(lines: Sequence[Line]) -> int:
    return sum(line.price * line.quantity for line in lines)


def _whole(lines: Sequence[Line]) -> list[dict[str, int]]:
    return [{"item_id": line.id, "quantity": line.quantity} for line in lines]
