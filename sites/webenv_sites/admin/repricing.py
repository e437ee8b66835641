"""One change that is made to many prices: a new price, or a rise or a cut by an amount or a percentage."""

from dataclasses import dataclass

from webenv_sites.kit import Fields, Form
from webenv_sites.kit.fields import Choice, Invalid, Money

_CHANGES = {
    "set": "Set to",
    "raise": "Raise by an amount",
    "lower": "Lower by an amount",
    "raise-percent": "Raise by a percentage",
    "lower-percent": "Lower by a percentage",
}
_WHOLE = 100 * 100


@dataclass(frozen=True, kw_only=True)
class _Figure(Money):
    """Dollars or percent. Its value is in hundredths of either."""

    def parse(self, entered: str) -> int:
        try:
            return super().parse(entered.removesuffix("%"))
        except Invalid:
            raise Invalid(f"Enter a number from 0.01 to {self.most // 100:,}, such as 5 or 12.50.") from None


PRICE_FIELDS: Fields = {
    "change": Choice("Price change", options=_CHANGES, required=False, blank="Leave as it is"),
    "amount": _Figure(
        "Amount or percentage",
        required=False,
        least=1,
        most=10_000_000,
        hint="Prices are rounded to whole cents, and half a cent goes up.",
    ),
}


def check_price_change(form: Form) -> None:
    """Reject one of the two fields that is not matched by the other."""
    if form["change"] and form["amount"] is None:
        form.reject("amount", "Enter a figure for the price change.")
    if form["amount"] and not form["change"]:
        form.reject("change", "Choose how the price is to change.")
    if form.entered["amount"].endswith("%") and not (form["change"] or "").endswith("percent"):
        form.reject("change", "Choose a change by a percentage, or leave out the % sign.")


def new_price(form: Form, price: int) -> int:
    if not form["change"]:
        return price
    way, _, in_percent = form["change"].partition("-")
    step: int = -form["amount"] if way == "lower" else form["amount"]
    if in_percent:
        return (price * (_WHOLE + step) + _WHOLE // 2) // _WHOLE
    return step if way == "set" else price + step
