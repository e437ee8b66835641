"""The outcomes that several of the back office's templates ask for."""

from webenv.clock import TODAY
from webenv_evaluators import BLANK, Among, AtPage, Matcher, SameText
from webenv_tasks.admin.records import HOME
from webenv_tasks.kit import Period


def at_grid(path: str, period: Period | None = None, /, **filters: object) -> AtPage:
    """A list or a report with just these filters, in any order and on any of its pages."""
    days = {"from": str(period.first), "to": str(period.last)} if period else {}
    check = AtPage(f"{HOME}{path}", **days, **filters).ignoring("sort", "size", "page")
    # Without a last day, a range runs to today.
    return check.defaults(to=str(TODAY)) if period else check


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
