"""Sorting tickets by a rule that only the earlier ones show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from webenv.premises import Premise, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_tasks.gitlab import expert_steps, steps, ticket_steps
from webenv_tasks.gitlab.expert_checks import in_project, labelled
from webenv_tasks.gitlab.happenings import note, some_time_after
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import draw, draw_valid, require_shown
from webenv_tasks.kit.precedents import Case, Facts, OnlyRule, two_questions

WORDINGS = (
    "{name} gives each customer ticket in {project} a lane label, and is away. Do the new ones as {name} would.",
    "The new customer tickets in {project} have no lane label yet. Please label them the way {name} always has.",
    "Could you stand in for {name} in {project}? The waiting tickets each need a lane label, in line with past ones.",
)
LANES = {True: "lane: fast", False: "lane: normal"}
SUMMARIES = {
    ("calendar", "bug"): ("week view flickers", "tooltip is cut off"),
    ("calendar", "request"): ("wants week numbers", "wants a print view"),
    ("exports", "bug"): ("header row repeats", "file name is garbled"),
    ("exports", "request"): ("wants a totals row", "wants semicolons"),
    ("sign-in", "bug"): ("logo is stretched", "cursor skips a box"),
    ("sign-in", "request"): ("wants a welcome line", "wants its own colors"),
}
"""By area and kind. All are equally slight, so that nobody's sense of urgency competes with the precedents."""
_PLACES = ("Alder", "Birch", "Cedar", "Elm", "Hazel", "Juniper", "Larch", "Maple", "Rowan", "Spruce", "Yew")
_TRADES = ("Clinic", "Foods", "Freight", "School")
_REPORTERS = 2
_PRECEDENTS = 4
"""For each of the four ways in which a ticket can meet the rule's two conditions."""
_BOOKS_TRIED = 30
"""About one draw of tickets in seven has only one reading."""


@dataclass(frozen=True)
class Ticket:
    """All that the pages tell of a ticket, besides its customer and its place in time, and the lane that is right."""

    seats: int
    area: str
    kind: str
    summary: str
    reporter: int
    is_fast: bool
    is_new: bool = False

    @property
    def facts(self) -> Facts:
        texts = {name: str(getattr(self, name)) for name in ("area", "kind", "summary", "reporter")}
        return {"seats": self.seats, **texts}


def _draw_tickets(rng: Random) -> list[Ticket]:
    """The precedents, and then the new ones. Each of those lies between two precedents of its sort in size."""
    area = draw(rng, dict.fromkeys(area for area, _ in SUMMARIES))
    rules: list[tuple[str, Callable[[bool, bool], bool]]] = [
        ("bug", lambda is_big, has_label: is_big and has_label),
        ("bug", lambda is_big, has_label: is_big or has_label),
        (area, lambda is_big, has_label: is_big or has_label),
        (area, lambda is_big, has_label: is_big and not has_label),
    ]
    label, rule = draw(rng, rules)
    limit = draw(rng, (100, 150, 200, 300))
    sorts = [(is_big, has_label) for is_big in (True, False) for has_label in (True, False)]
    doubled = rng.sample(sorts, 2)
    tickets = []
    for is_big, has_label in sorts:
        count = 2 if (is_big, has_label) in doubled else 1
        sizes = range(limit + 10, 3 * limit, 5) if is_big else range(10, limit - 10, 5)
        group = []
        for seats in sorted(rng.sample(sizes, _PRECEDENTS + count)):
            labels = draw(rng, [labels for labels in SUMMARIES if (label in labels) == has_label])
            summary = draw(rng, SUMMARIES[labels])
            group.append(Ticket(seats, *labels, summary, rng.randrange(_REPORTERS), rule(is_big, has_label)))
        new = rng.sample(range(1, len(group) - 1), count)
        tickets += [replace(ticket, is_new=place in new) for place, ticket in enumerate(group)]
    return sorted(rng.sample(tickets, len(tickets)), key=lambda ticket: ticket.is_new)


def _premises(tickets: Sequence[Ticket]) -> list[Premise]:
    """The tickets come oldest first, so the new ones last."""
    cases = [Case({**ticket.facts, "place": place}, ticket.is_fast) for place, ticket in enumerate(tickets)]
    settled = sum(not ticket.is_new for ticket in tickets)
    return [OnlyRule(cases[:settled], cases[settled:], two_questions)]


@template(family="gitlab-expert-precedent", kind="mutate", tags=[EXPERT, ERRAND])
def label_by_precedent(world: World, rng: Random) -> Task:
    """Put new tickets in lanes by a rule of two conditions, which nobody wrote down."""
    tickets = draw_valid(world, rng, [_draw_tickets(rng) for _ in range(_BOOKS_TRIED)], _premises)
    names = ("customer-tickets", "support-inbox", "helpline-log", "account-care")
    space = plant_project(world, rng, names, "What customers of our booking service ask of us.")
    sorter, *reporters = space.team(rng, 1 + _REPORTERS)
    labels = {name: space.label(name) for name in dict.fromkeys(name for pair in SUMMARIES for name in pair)}
    lanes = {is_fast: space.label(name) for is_fast, name in LANES.items()}
    customers = rng.sample([f"{place} {trade}" for place in _PLACES for trade in _TRADES], len(tickets))
    issues: dict[Ticket, Row] = {}
    for place, (ticket, customer) in enumerate(zip(tickets, customers, strict=True)):
        given = [labels[ticket.area], labels[ticket.kind], *([] if ticket.is_new else [lanes[ticket.is_fast]])]
        issue = issues[ticket] = space.issue(
            reporters[ticket.reporter],
            f"{customer} ({ticket.seats} seats): {ticket.summary}",
            "Taken down from a call.",
            age=len(tickets) - place + (1 if ticket.is_new else 6),
            labels=given,
            closed=not ticket.is_new,
        )
        if not ticket.is_new:
            when = some_time_after(rng, issue.created_at)
            detail = f"added the label {LANES[ticket.is_fast]}"
            note(world, issue, sorter, "noted", min(when, issue.closed_at), detail=detail)
    new = [ticket for ticket in tickets if ticket.is_new]
    middle = sorted(ticket.seats for ticket in tickets)[len(tickets) // 2]

    def solve(page: Page, is_fast: Callable[[Ticket], bool] = lambda ticket: ticket.is_fast) -> Steps:
        yield from steps.open_project(page, space.project, "Issues")
        yield from ticket_steps.filter_tickets(page, "closed")
        require_shown(page, *(issue.title for ticket, issue in issues.items() if not ticket.is_new))
        for lane, name in LANES.items():
            chosen = [issues[ticket] for ticket in new if is_fast(ticket) == lane]
            yield from expert_steps.edit_together(page, chosen, "Add label", name)

    task = Task(
        goal=draw_goal(rng, WORDINGS, name=sorter.name, project=space.project.path),
        checks=[labelled(issues[ticket], lanes[ticket.is_fast]) for ticket in new],
        premises=[
            *_premises(tickets),
            Require("size alone misleads", any((ticket.seats >= middle) != ticket.is_fast for ticket in new)),
        ],
        solution=solve,
        decoy=partial(solve, is_fast=lambda ticket: ticket.seats >= middle),
    )
    return in_project(space, task)
