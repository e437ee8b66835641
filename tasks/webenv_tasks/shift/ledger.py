"""What a day's mail adds up to. The generator, the checks and the reference solution all read it from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from webenv.footprint import Footprint
from webenv.task import Task
from webenv.world import Row
from webenv_evaluators import Kind
from webenv_sites.mail.parties import Party
from webenv_tasks.shift.channels import Channel
from webenv_tasks.shift.desk import DROPPED
from webenv_tasks.shift.settings import Setting

Status = Literal["live", "pending", "dropped", "passed_on"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Request:
    """What never changes about an errand.

    Args:
        name: The id of its template, or the kind of routine request that it is.
        occasion: What later mail calls it by, such as `the Leeds audit`. No other request has it.
        sender, subject, thread: Those of its mail.
        sites: The names of the sites that it says it is about.
        is_question: Whether it asks for an answer and nothing else.
        task, footprint: Those that a template made, if one did.
        recap: For a question on the day's other errands, gives the answer.
    """

    name: str
    occasion: str
    sender: Party
    subject: str
    thread: int
    sites: tuple[str, ...]
    is_question: bool = False
    task: Task | None = None
    footprint: Footprint = field(default_factory=Footprint)
    recap: Callable[["Ledger"], Kind | None] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Duty:
    """A standing instruction on what else to do about the requests that are sent while it is in force."""

    giver: Party
    name: str
    """What the mail that ends it calls it."""
    covers: Callable[[Request], bool]
    label: str = ""
    copy_to: Party | None = None
    pass_to: Party | None = None
    confirm: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueRule:
    """A standing instruction that alters the values of one kind that mail gives while it is in force."""

    kind: str
    apply: Callable[[Setting, int], int | None]
    """Gives the value to enter, or None if the request is to be dropped."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Where an errand stands. A routine one has a setting, with a value or a `leader` to keep `value` away from."""

    status: Status = "live"
    duties: tuple[Duty, ...] = ()
    setting: Setting | None = None
    value: int = 0
    first_value: int = 0
    leader: Setting | None = None


@dataclass(frozen=True, kw_only=True)
class Want:
    """What must have been done about an errand. The default is nothing."""

    value: tuple[Setting, int] | None = None
    """A setting that is to differ from the morning's."""
    work: bool = False
    """Whether its template's task is to be done."""
    reply: str = ""
    """The answer to a recap, or a value to confirm."""
    copied: frozenset[Party] = frozenset()
    labels: frozenset[str] = frozenset()
    passed_to: Party | None = None


class Ledger:
    """The errands and the standing instructions after some of the day's mail.

    A change to an errand that is not in it does nothing, since the audit asks what comes of skipping a mail.
    """

    def __init__(self) -> None:
        self.entries: dict[Request, Entry] = {}
        self.duties: list[Duty] = []
        self.rules: dict[str, ValueRule] = {}
        self._setters: dict[Setting, Request] = {}

    def add(self, request: Request, entry: Entry) -> None:
        duties = self.duties_for(request)
        is_passed_on = any(duty.pass_to for duty in duties)
        self.entries[request] = replace(entry, duties=duties, status="passed_on" if is_passed_on else entry.status)
        if entry.setting and entry.leader:
            self._setters[entry.setting] = request
        elif entry.setting:
            self.give(request, entry.value, entry.setting)
            self.change(request, first_value=self.entries[request].value)

    def duties_for(self, request: Request) -> tuple[Duty, ...]:
        return tuple(duty for duty in self.duties if duty.covers(request))

    def give(self, request: Request, value: int, setting: Setting | None = None) -> None:
        """A mail gives a value, perhaps for another record than before. The rule in force has its say."""
        entry = self.entries.get(request)
        if entry and (setting := setting or entry.setting):
            self._setters[setting] = request
            rule = self.rules.get(setting.kind)
            ruled = rule.apply(setting, value) if rule else value
            self.change(request, setting=setting, value=value if ruled is None else ruled)
            if ruled is None:
                self.move(request, "live", "dropped")

    def change(self, request: Request, **fields: Any) -> None:
        if request in self.entries:
            self.entries[request] = replace(self.entries[request], **fields)

    def move(self, request: Request, old: Status, new: Status) -> None:
        if request in self.entries and self.entries[request].status == old:
            self.change(request, status=new)

    def of_kind(self, kind: str, sender: Party | None = None) -> dict[Request, Entry]:
        """The routine errands of a kind, whatever their status."""
        return {
            request: entry
            for request, entry in self.entries.items()
            if entry.setting and entry.setting.kind == kind and sender in (None, request.sender)
        }

    def value_of(self, setting: Setting) -> int:
        entry = self.entries.get(self._setters[setting]) if setting in self._setters else None
        if entry is None or entry.status != "live" or entry.setting is not setting:
            return setting.morning
        return entry.value + (self.value_of(entry.leader) if entry.leader else 0)

    def reply_to(self, request: Request) -> Kind | None:
        """What the last reply must give, unless a template's checks say that."""
        entry = self.entries[request]
        if entry.status != "live":
            return None
        if entry.setting and any(duty.confirm for duty in entry.duties):
            return entry.setting.answer(self.value_of(entry.setting))
        return request.recap(self) if request.recap else None

    def want(self, request: Request) -> Want:
        entry = self.entries.get(request)
        if entry is None or entry.status == "pending":
            return Want()
        if entry.status == "dropped":
            return Want(labels=frozenset([DROPPED]))
        if entry.status == "passed_on":
            return Want(passed_to=next(duty.pass_to for duty in entry.duties if duty.pass_to))
        value = (entry.setting, self.value_of(entry.setting)) if entry.setting else None
        reply = self.reply_to(request)
        return Want(
            value=value if value and value[1] != value[0].morning else None,
            work=request.task is not None,
            reply=reply.written() if reply else "",
            copied=frozenset(duty.copy_to for duty in entry.duties if duty.copy_to),
            labels=frozenset(duty.label for duty in entry.duties if duty.label),
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Letter:
    """One mail of the day, or a message that stands in for one.

    Args:
        sender, subject, body, thread: As the mail site takes them.
        cue: The words of the body that matter.
        effect: What it does to the ledger.
        to: Whom it is for, if the desk only gets a copy.
        announces: A channel that its sender says they will use.
        channel, issue: Where it appears, if it is no mail.
    """

    sender: Party
    subject: str = ""
    body: str
    thread: int = 0
    cue: str
    effect: Callable[[Ledger], object] = lambda ledger: None
    to: Party | None = None
    announces: Channel | None = None
    channel: Channel | None = None
    issue: Row | None = None


def ledger_after(letters: Iterable[Letter]) -> Ledger:
    ledger = Ledger()
    for letter in letters:
        letter.effect(ledger)
    return ledger
