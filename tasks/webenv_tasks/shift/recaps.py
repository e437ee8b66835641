"""Questions at the end of a day on what its routine errands have come to."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from webenv_evaluators import Id, Kind, Money, Number, SetOf
from webenv_sites.mail.parties import Party
from webenv_tasks.shift.ledger import Ledger
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.settings import Setting


class Recap(NamedTuple):
    name: str
    sender: Party
    site: str
    text: str
    answer: Callable[[Ledger], Kind | None]
    """Gives None if no errand counts."""


def open_recaps(office: Office) -> list[Recap]:
    """Those that have an answer and have not been asked."""
    asked = {request.name for request in office.ledger.entries}
    return [each for each in _recaps(office) if each.name not in asked and each.answer(office.ledger)]


def _recaps(office: Office) -> Iterator[Recap]:
    manager = office.desk.manager
    for number, sender in enumerate(office.senders("hold"), 1):
        yield Recap(f"recap.holds_{number}", sender, "admin", office.say("recap_hold"), partial(_held, sender))
    for kind, make in (("price", Money), ("stock", Number)):
        for number, sender in enumerate(office.senders(kind), 1):
            total = partial(_total, kind, sender, make)
            yield Recap(f"recap.{kind}_{number}", sender, "admin", office.say(f"recap_{kind}"), total)
    for place, person in enumerate(office.desk.team):
        text = office.say("recap_assignee", person=person.name, project=office.desk.office.project.path)
        yield Recap(f"recap.issues_{place + 1}", manager, "gitlab", text, partial(_assigned, place))


def _live(ledger: Ledger, kind: str, sender: Party | None = None) -> list[Setting]:
    entries = ledger.of_kind(kind, sender).values()
    return [entry.setting for entry in entries if entry.setting and entry.status == "live"]


def _total(kind: str, sender: Party, make: Callable[[int], Kind], ledger: Ledger) -> Kind | None:
    values = [ledger.value_of(setting) for setting in _live(ledger, kind, sender)]
    return make(sum(values)) if values else None


def _held(sender: Party, ledger: Ledger) -> Kind | None:
    numbers = [Id(setting.row.number) for setting in _live(ledger, "hold", sender)]
    return SetOf(numbers) if numbers else None


def _assigned(place: int, ledger: Ledger) -> Kind | None:
    theirs = [Id(str(each.row.number)) for each in _live(ledger, "assignee") if ledger.value_of(each) == place]
    return SetOf(theirs) if theirs else None
