"""The form for a refund, which is of any of an order's lines or of those of a return."""

from webenv.world import Row
from webenv_sites.kit import Fields, Visit
from webenv_sites.kit.fields import Checkbox, Choice, Money
from webenv_sites.kit.money import dollars
from webenv_sites.shop import billing
from webenv_sites.shop.billing import Refund
from webenv_sites.shop.catalogue import full_name
from webenv_sites.shop.line_forms import LineFields
from webenv_sites.shop.order_lines import order_lines, record_lines
from webenv_sites.shop.seed.settings import store_words

REFUND_REASONS: list[str] = [*store_words()["refund_reasons"], "Goodwill"]


class RefundForm:
    """With `everything` it starts with all that can be paid back. The lines of a return, `request`, are fixed."""

    def __init__(self, visit: Visit, order: Row, *, everything: bool = False, request: Row | None = None) -> None:
        self._db, self._order, self.request = visit.db, order, request
        self.left = billing.refundable(visit.db, order)
        self.returned = record_lines(visit.db, "return", request) if request else []
        self.picker = LineFields("Refund", [] if request else order_lines(visit.db, order.id), "to_refund")
        self.picker.refuse_if_outdated(visit.posted)
        self.form = visit.form(self._fields(), self._everything() if everything else None)
        self.refund = self._read()
        self.portion = billing.refund_portion(visit.db, order, self.refund)
        self.amount = self.portion.total + self.refund.adjustment
        is_preview = bool(visit.posted.get("preview"))
        if is_preview:
            self.form.ignore("reason")
        if self.form.accepted:
            self._check_amount(may_be_nothing=is_preview)
        self.is_final = self.form.accepted and not is_preview

    @staticmethod
    def restock_field(line: Row) -> str:
        return f"restock-{line.variant_id}"

    def _fields(self) -> Fields:
        lines, shipping = self.picker.lines.values(), self.left.shipping
        return {
            **self.picker.fields,
            **{self.restock_field(line): Checkbox(f"Return to stock: {full_name(line)}") for line in lines},
            "shipping": _money("Refund shipping", f"Up to {dollars(shipping)}.", most=shipping),
            "adjustment": _money("Adjustment refund", "Any amount that is not for goods."),
            "fee": _money("Adjustment fee", "Kept back from the refund."),
            "reason": Choice("Reason", options=REFUND_REASONS),
        }

    def _everything(self) -> dict[str, int]:
        """Earlier adjustments are evened out. What an open return will get is left for it."""
        lines = self.picker.all_lines
        unrefunded = {line.id: line.invoiced - line.refunded for line in lines}
        parts = billing.refund_portion(self._db, self._order, Refund("", unrefunded, self.left.shipping))
        rest = self.left.total - parts.total
        sums = {"shipping": self.left.shipping, "adjustment": max(rest, 0), "fee": max(-rest, 0)}
        return self.picker.everything | sums

    def _read(self) -> Refund:
        form = self.form
        return Refund(
            reason=form["reason"] or "",
            quantities={line.item_id: line.quantity for line in self.returned} or self.picker.chosen(form),
            shipping=form["shipping"],
            adjustment=form["adjustment"] - form["fee"],
            restock=[line.id for line in self.picker.lines.values() if form[self.restock_field(line)]],
            return_id=self.request.id if self.request else None,
        )

    def _check_amount(self, *, may_be_nothing: bool) -> None:
        form = self.form
        if self.amount > self.left.total:
            excess = f"This comes to {dollars(self.amount)}, but only {dollars(self.left.total)} is left to refund."
            form.reject("adjustment" if form["adjustment"] else "fee", excess)
        elif self.amount == self.left.total and self._has_other_returns():
            form.reject("adjustment", "This leaves nothing for the order's open return. Refund or reject that first.")
        elif self.amount <= 0 and form["fee"]:
            form.reject("fee", "This fee leaves nothing to refund.")
        elif self.amount <= 0 and not may_be_nothing:
            form.reject("adjustment", "Enter a quantity or an amount to refund.")

    def _has_other_returns(self) -> bool:
        coming_back = sum(line.coming_back for line in order_lines(self._db, self._order.id))
        return bool(coming_back > sum(line.quantity for line in self.returned))


def _money(label: str, hint: str, most: int = Money.most) -> Money:
    return Money(label, required=False, default=0, most=most, hint=hint)
