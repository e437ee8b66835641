"""What happened after an order was delivered: returns, and refunds of all or part of it."""

from collections.abc import Mapping
from datetime import datetime
from random import Random

from webenv.world.clock import START, stamp
from webenv_sites.kit.chance import Weighted, between, moment, pick, shuffled
from webenv_sites.kit.dates import DAY, HOUR
from webenv_sites.shop.pricing import portion
from webenv_sites.shop.seed.ledger import Ledger, Line, Record, Sale
from webenv_sites.shop.seed.sales_words import return_reason, sales_words, write_one
from webenv_sites.shop.seed.settings import store_words

Units = Mapping[Line, int]

_UNSELLABLE = ("Damaged in transit", "Faulty on arrival")
_ENDINGS = Weighted((("refunded", 82), ("rejected", 12), ("withdrawn", 6)))
_GESTURES = (300, 500, 500, 750, 1000)


class AfterSales:
    def __init__(self, rng: Random, ledger: Ledger) -> None:
        self._rng = rng
        self._ledger = ledger

    def refund_in_full(self, sale: Sale, delivered_at: datetime) -> datetime:
        """Most go through a return. It is over within 18 days, and the moment of the refund is returned."""
        rng, cause = self._rng, pick(self._rng, store_words()["refund_reasons"])
        units = {line: line.quantity for line in sale.lines}
        dates = self._dates(moment(rng, delivered_at + HOUR, delivered_at + 3 * DAY), longest_wait=3)
        request = self._return(sale, units, cause, "refunded", dates) if rng.random() < 0.75 else None
        self._refund(sale, dates[-1], cause, units, request, shipping=sale.totals.shipping)
        return dates[-1]

    def follow_up(self, sale: Sale, delivered_at: datetime) -> None:
        """A complete order may have a return, or get some money back without one. It is never paid back in full."""
        rng, chance = self._rng, self._rng.random()
        # The desk is behind with the latest returns, so that it has a queue.
        is_recent = delivered_at > START - 24 * DAY
        if chance < (0.24 if is_recent else 0.07):
            self._return_some(sale, moment(rng, delivered_at + HOUR, delivered_at + 12 * DAY), is_recent)
        elif chance > 0.975 and (now := moment(rng, delivered_at + HOUR, delivered_at + 6 * DAY)) < START:
            if sale.totals.shipping and rng.random() < 0.5:
                self._refund(sale, now, "Arrived too late", {}, shipping=sale.totals.shipping)
            elif sale.totals.total > 2 * max(_GESTURES):
                self._refund(sale, now, "Goodwill", {}, adjustment=pick(rng, _GESTURES))

    def _return_some(self, sale: Sale, asked_at: datetime, is_recent: bool) -> None:
        rng, cause = self._rng, pick(self._rng, store_words()["refund_reasons"])
        lines = shuffled(rng, sale.lines)[: pick(rng, (1, 1, 1, 2))]
        units = {line: between(rng, 1, line.quantity) for line in lines}
        dates, ending = self._dates(asked_at, longest_wait=14 if is_recent else 4), _ENDINGS.pick(rng)
        stages = ("requested", "approved", "received", "refunded") if ending == "refunded" else ("requested", ending)
        reached = [stage for stage, when in zip(stages, dates, strict=False) if when < START]
        is_all = sum(units.values()) == sum(line.quantity for line in sale.lines)
        if not reached or (is_all and reached[-1] == "refunded"):
            return
        request = self._return(sale, units, cause, reached[-1], dates[: len(reached)])
        if reached[-1] == "refunded":
            self._refund(sale, dates[-1], cause, units, request)

    def _dates(self, asked_at: datetime, longest_wait: int) -> list[datetime]:
        """When a return is asked for, decided, received and refunded."""
        dates = [asked_at]
        for least, most in ((2 * HOUR, longest_wait * DAY), (3 * DAY, 8 * DAY), (HOUR, 3 * DAY)):
            dates.append(moment(self._rng, dates[-1] + least, dates[-1] + most))
        return dates

    def _return(self, sale: Sale, units: Units, cause: str, status: str, dates: list[datetime]) -> Record:
        is_decided, is_received = status not in ("requested", "withdrawn"), status in ("received", "refunded")
        replies = sales_words()["return_replies"]["rejected" if status == "rejected" else "approved"]
        is_sellable = is_received and cause not in _UNSELLABLE
        return self._ledger.add(
            "returns",
            dates[0],
            [{"item_id": line.id, "quantity": n, "restocked": n * is_sellable} for line, n in units.items()],
            order_id=sale.id,
            status=status,
            reason=return_reason(self._rng, cause),
            reply=write_one(self._rng, replies, name=sale.plan.customer.person.first_name) if is_decided else "",
            created_at=stamp(dates[0]),
            decided_at=stamp(dates[1]) if is_decided else None,
            received_at=stamp(dates[2]) if is_received else None,
        )

    def _refund(
        self,
        sale: Sale,
        now: datetime,
        reason: str,
        units: Units,
        request: Record | None = None,
        *,
        shipping: int = 0,
        adjustment: int = 0,
    ) -> None:
        paid = portion(sale.totals, 0, sum(line.price * n for line, n in units.items()), shipping)
        lines = [{"item_id": line.id, "quantity": n} for line, n in units.items()]
        details = {"amount": paid.total + adjustment, "reason": reason, "created_at": stamp(now)}
        self._ledger.add("refunds", now, lines, request, order_id=sale.id, **details, **vars(paid))
