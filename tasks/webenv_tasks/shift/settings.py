"""Settings: the values that routine requests are about. Each can be changed again, and put back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import product as pairs
from random import Random
from typing import ClassVar

from webenv.actions import Goto
from webenv.footprint import Footprint, Rows, Write
from webenv.grading import Check
from webenv.solution import Page, Steps
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Date, Deleted, Inserted, Kind, Money, Number, Permit, Unchanged, Updated
from webenv_sites.kit.money import dollars
from webenv_tasks.admin.order_steps import open_order
from webenv_tasks.admin.product_steps import open_product, variant_field
from webenv_tasks.admin.records import ALL_IN_STOCK, HOME, orders, plainly_named
from webenv_tasks.gitlab.records import issue_url
from webenv_tasks.gitlab.steps import called
from webenv_tasks.kit import all_hold, draw_several, read_table, spoken
from webenv_tasks.shift.desk import Desk
from webenv_tasks.shift.prose import words

ISSUE_LABELS = ("building", "equipment", "safety")
_PLAIN_GOODS = """
SELECT v.*, p.name FROM products p JOIN variants v ON v.product_id = p.id
WHERE enabled AND NOT on_sale AND in_stock AND restock_on IS NULL AND stock BETWEEN 12 AND 140
    AND price BETWEEN 2400 AND 4400 AND size IS NULL AND color IS NULL AND NOT instr(name, '"')
ORDER BY v.id
"""


@dataclass(frozen=True, eq=False)
class Setting(ABC):
    """One value of one record, as a whole number.

    Args:
        row: The record.
        morning: The value that the day starts with.
    """

    kind: ClassVar[str]
    site: ClassVar[str]
    steps: ClassVar[Sequence[int]] = ()
    """The amounts by which a value is corrected. A setting that is no quantity has none."""
    row: Row
    morning: int

    @property
    @abstractmethod
    def name(self) -> str:
        """What mail calls the record."""

    @property
    @abstractmethod
    def footprint(self) -> Footprint: ...

    @property
    def permits(self) -> Sequence[Check]:
        return ()

    def shown(self, value: int) -> str:
        """A value as mail gives it."""
        return str(value)

    def difference(self, amount: int) -> str:
        """A change of the value as mail gives it, such as `50 cents higher`."""
        return f"{self.shown(abs(amount))} {'higher' if amount > 0 else 'lower'}"

    def answer(self, value: int) -> Kind:
        """A value as a reply may give it."""
        return Number(value)

    @abstractmethod
    def another(self, rng: Random) -> int:
        """A value that somebody might ask for."""

    @abstractmethod
    def checks(self, value: int) -> Sequence[Check]: ...

    @abstractmethod
    def open(self, page: Page) -> Steps:
        """From any page to the record's."""

    @abstractmethod
    def enter(self, page: Page, value: int, evidence: Sequence[str]) -> Steps:
        """On the record's page, which shows another value."""


class _OfProduct(Setting):
    site = "admin"
    column: ClassVar[str]
    label: ClassVar[str]

    @property
    def name(self) -> str:
        return f'"{self.row.name}"'

    @property
    def footprint(self) -> Footprint:
        write = Write("shop.variants", {"id": self.row.id}, {self.column: self.morning})
        return Footprint([Rows("shop.products", self.row.product_id)], [write])

    def checks(self, value: int) -> Sequence[Check]:
        return [Updated("shop.variants", self.row.id, **{self.column: value})]

    def open(self, page: Page) -> Steps:
        yield Goto(HOME)
        yield from open_product(page, self.row)

    def enter(self, page: Page, value: int, evidence: Sequence[str]) -> Steps:
        box = variant_field(page, read_table(page, "Variants")[0], self.label)
        yield page.type(box, text=page.worked_out(self.shown(value), evidence=evidence), enter=True)


class Price(_OfProduct):
    kind = column = "price"
    label = "Price"
    steps = (-150, -60, -25, 30, 45, 80, 120)

    def shown(self, value: int) -> str:
        return dollars(value)

    def answer(self, value: int) -> Kind:
        return Money(value)

    def another(self, rng: Random) -> int:
        return self.morning // 10 * 10 + rng.choice((-1, 1)) * rng.randint(6, 60) * 10


class Stock(_OfProduct):
    kind = column = "stock"
    label = "Quantity"
    steps = (-3, -2, 4, 6, 8, 12)

    def another(self, rng: Random) -> int:
        return rng.choice([count for count in range(30, 96) if count != self.morning])


class Hold(Setting):
    """1 while the order is on hold."""

    kind = "hold"
    site = "admin"

    @property
    def name(self) -> str:
        return f"order {self.row.number}"

    @property
    def footprint(self) -> Footprint:
        write = Write("shop.orders", {"id": self.row.id}, {"status": "on_hold"})
        return Footprint([Rows("shop.orders", self.row.id)], [write])

    @property
    def permits(self) -> Sequence[Check]:
        return [Permit("shop.order_comments", order_id=self.row.id, notify_customer=0).only("inserted")]

    def another(self, rng: Random) -> int:
        return 1

    def checks(self, value: int) -> Sequence[Check]:
        return [Updated("shop.orders", self.row.id, status="on_hold" if value else self.row.status)]

    def open(self, page: Page) -> Steps:
        yield Goto(HOME)
        yield from open_order(page, self.row.number)

    def enter(self, page: Page, value: int, evidence: Sequence[str]) -> Steps:
        yield page.click("button", "Hold" if value else "Release")


@dataclass(frozen=True, eq=False)
class _OfIssue(Setting):
    site = "gitlab"
    url: str
    label: str

    @property
    def name(self) -> str:
        return f"issue #{self.row.number} ({self.url})"

    @property
    def permits(self) -> Sequence[Check]:
        return [Permit("gitlab.comments", issue_id=self.row.id).only("inserted")]

    def open(self, page: Page) -> Steps:
        yield Goto(self.url)


class Due(_OfIssue):
    """In days from today."""

    kind = "due"
    steps = (-3, -2, 2, 3, 5, 7)

    @property
    def footprint(self) -> Footprint:
        write = Write("gitlab.issues", {"id": self.row.id}, {"due_date": None})
        return Footprint([Rows("gitlab.issues", self.row.id)], [write])

    def shown(self, value: int) -> str:
        return spoken(TODAY + timedelta(value))

    def difference(self, amount: int) -> str:
        return f"{abs(amount)} days {'later' if amount > 0 else 'earlier'}"

    def answer(self, value: int) -> Kind:
        return Date(TODAY + timedelta(value))

    def another(self, rng: Random) -> int:
        return rng.choice([day for day in range(24, 75) if day != self.morning and weekday(day) < 5])

    def checks(self, value: int) -> Sequence[Check]:
        return [Updated("gitlab.issues", self.row.id, due_date=str(TODAY + timedelta(value)))]

    def enter(self, page: Page, value: int, evidence: Sequence[str]) -> Steps:
        yield page.click("button", "Edit due date")
        yield page.fill("Due date", page.worked_out(TODAY + timedelta(value), evidence=evidence))
        yield page.click("button", "Save due date")


def weekday(days_from_today: int) -> int:
    """Monday is 0."""
    return (TODAY.weekday() + days_from_today) % 7


@dataclass(frozen=True, eq=False)
class Assignee(_OfIssue):
    """The place in `team` of the issue's only assignee."""

    kind = "assignee"
    team: Sequence[Row]

    @property
    def footprint(self) -> Footprint:
        write = Write("gitlab.issue_assignees", {"issue_id": self.row.id})
        return Footprint([Rows("gitlab.issues", self.row.id)], [write])

    def shown(self, value: int) -> str:
        return str(self.team[value].name)

    def another(self, rng: Random) -> int:
        return rng.choice([place for place in range(len(self.team)) if place != self.morning])

    def checks(self, value: int) -> Sequence[Check]:
        first, wanted = ({"issue_id": self.row.id, "user_id": self.team[each].id} for each in (self.morning, value))
        if first == wanted:
            return [Unchanged("gitlab.issue_assignees", first)]
        return [Deleted("gitlab.issue_assignees", first), Inserted("gitlab.issue_assignees", **wanted)]

    def enter(self, page: Page, value: int, evidence: Sequence[str]) -> Steps:
        yield page.click("button", "Edit assignees")
        yield page.click(next(box for box in page.all("checkbox") if box.states.get("checked")))
        yield page.click("checkbox", called(page.worked_out(self.shown(value), evidence=evidence)))
        yield page.click("button", "Save assignees")


KINDS = (Price, Stock, Hold, Due, Assignee)


def draw_settings(world: World, rng: Random, desk: Desk, count: int) -> dict[str, list[Setting]]:
    """So many settings of each kind, each on a record of its own."""
    goods = world["shop"].all(_PLAIN_GOODS)
    rng.shuffle(goods)
    named = (each for each in goods if all_hold(world, plainly_named(world, each)))
    # Released, an order is processing if it has an invoice and else pending, so these go back to what they were.
    reversible = "status = iif(EXISTS (SELECT 1 FROM invoices WHERE order_id = o.id), 'processing', 'pending')"
    held = draw_several(rng, orders(world, f"{reversible} AND {ALL_IN_STOCK}", most=300), count)
    settings: list[Setting] = [
        *(Price(each, each.price) for _, each in zip(range(count), named, strict=False)),
        *(Stock(each, each.stock) for _, each in zip(range(count), named, strict=False)),
        *(Hold(order, 0) for order in held),
        *_plant_issues(world, rng, desk, count),
    ]
    return {kind.kind: [each for each in settings if isinstance(each, kind)] for kind in KINDS}


def _plant_issues(world: World, rng: Random, desk: Desk, count: int) -> list[Setting]:
    office = desk.office
    team = desk.team
    labels = {name: office.label(name) for name in ISSUE_LABELS}
    titles = draw_several(rng, pairs(words("office")["troubles"], words("office")["things"]), 2 * count)
    are_due = rng.sample([True, False] * count, 2 * count)
    settings: list[Setting] = []
    for place, ((trouble, thing), is_due) in enumerate(zip(titles, are_due, strict=True)):
        label = rng.choice(ISSUE_LABELS)
        text = rng.choice(words("office")["descriptions"])
        age = 90 - 85 * place // len(titles)
        issue = office.issue(rng.choice(team), trouble.format(thing), text, age=age, labels=[labels[label]])
        day = rng.choice([day for day in range(24, 75) if weekday(day) < 5])
        assignee = rng.randrange(len(team))
        world["gitlab"].update("issues", issue.id, due_date=str(TODAY + timedelta(day)))
        world["gitlab"].insert("issue_assignees", issue_id=issue.id, user_id=team[assignee].id)
        url = issue_url(office.project, issue)
        settings.append(Due(issue, day, url, label) if is_due else Assignee(issue, assignee, url, label, team))
    rng.shuffle(settings)
    return settings
