"""The check on a new row and the rows that hang on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from webenv.footprint import OF_NEW_ROW, Write
from webenv.grading import Claim, Finding, Target
from webenv.outcome import Outcome
from webenv.world import Change
from webenv_evaluators.combining import ManyWays, all_together
from webenv_evaluators.matchers import brief, contrast, in_words, listed
from webenv_evaluators.rows import PARENT, RowCheck, Updated, refers
from webenv_evaluators.table import Table


class Inserted(RowCheck, ManyWays):
    """One new row with these values. Its other columns must keep the defaults that its store declares.

        Inserted("shop.orders", Inserted("shop.order_items", product_id=3, quantity=1), customer_id=7)

    A nested `Inserted` is tied to the new row by its foreign key, and the new row may have no other rows in that
    table. `PARENT` names the tie where the schema has none or several, and in a nested `Updated`.
    """

    def __init__(self, table: str, /, *related: "Inserted | Updated", **columns: Any) -> None:
        if others := [check for check in related if not isinstance(check, Inserted | Updated)]:
            raise TypeError(f"Only Inserted and Updated can be nested in Inserted, not {others[0]!r}.")
        super().__init__(table, columns)
        self.related = related

    def __str__(self) -> str:
        related = f", and for it [{'; '.join(map(str, self.related))}]" if self.related else ""
        return f"a new row of {self.table}{in_words(self.columns)}{related}"

    def demanded_text(self) -> Sequence[str]:
        return [*super().demanded_text(), *(text for check in self.related for text in check.demanded_text())]

    def targets(self, outcome: Outcome) -> Sequence[Target]:
        nested = (target for check in self.related for target in check.targets(outcome))
        return [*Table(outcome, self.table).referred_to(self.exact), *nested]

    def writes(self, outcome: Outcome) -> Sequence[Write]:
        table = Table(outcome, self.table)
        writes = [Write(self.table, table.identifying(self.exact))]
        for check in self.related:
            own, *nested = check.writes(outcome)
            if isinstance(check, Inserted):
                ties = dict.fromkeys(_link(check, Table(outcome, check.table), table), OF_NEW_ROW)
                own = Write(own.table, {**own.where, **ties})
            writes += [own, *nested]
        return writes

    def ways(self, outcome: Outcome) -> Sequence[Finding]:
        table = self._table(outcome)
        misses = {change: self.misses(change.row).keys() for change in table.changes if change.kind == "inserted"}
        new = [change for change in misses if self.ties.isdisjoint(misses[change])]
        # A row with the wanted key is the one that was meant, however much else differs.
        new.sort(key=lambda change: (len(misses[change] & table.key_columns), len(misses[change])))
        ways = [way for change in new for way in self._ways_on(outcome, table, change)]
        return [way for way in ways if way.passed] or [*ways, self._absent(others=bool(new))]

    def _absent(self, others: bool) -> Finding:
        found = f"no {'other ' if others else ''}new row of {self.table}"
        wanted = {name: value for name, value in self.columns.items() if name not in self.ties}
        return Finding(False, str(self), found, difference=f"There is {found}{in_words(wanted)}.")

    def _table(self, outcome: Outcome) -> Table:
        """Also looks up all that nested checks name, so that a typo raises even if nothing was inserted."""
        table = Table(outcome, self.table, self.columns)
        for check in self.related:
            if isinstance(check, Inserted):
                _link(check, check._table(outcome), table)
            else:
                Table(outcome, check.table, check.columns).row(check.key)
        return table

    def _ways_on(self, outcome: Outcome, table: Table, change: Change) -> list[Finding]:
        own = self._own_finding(table, change)
        if not own.passed and not own.near_misses:
            return [own]
        choices: list[Sequence[Finding]] = [[own]]
        children: dict[Change, None] = {}
        for check in self.related:
            child = Table(outcome, check.table)
            link = _link(check, child, table)
            choices.append(check.given({column: change.row[key] for column, key in link.items()}).ways(outcome))
            if isinstance(check, Inserted):
                new = (other for other in child.changes if other.kind == "inserted")
                children |= dict.fromkeys(other for other in new if refers(other.row, link, change.row))
        return [self._without_extras(way, list(children)) for way in all_together(choices)]

    def _own_finding(self, table: Table, change: Change) -> Finding:
        """On the row's own columns. A row that has none of the wanted values is no near miss."""
        name, claims, uses = f"new row of {self.table}", (Claim(change),), frozenset([change])
        misses = self.misses(change.row)
        right = {column: brief(change.row[column]) for column in self.columns if column not in misses}
        if not misses:
            return Finding(True, "", f"a {name}{in_words(right)}", claims, uses=uses, examined=self.examined(change))
        key = {column: right[column] for column in table.key_columns if column in right.keys() - self.ties}
        difference = f"The {name}{in_words(key)} has {contrast(misses, self.columns)}."
        failure = Finding(False, str(self), f"a {name}{in_words(misses)}", uses=uses, difference=difference)
        return replace(failure, near_misses=claims) if right else failure

    def _without_extras(self, way: Finding, children: Sequence[Change]) -> Finding:
        extras = [child for child in children if child not in way.uses]
        if not extras:
            return replace(way, expected=str(self))
        near_misses = (*way.claims, *way.near_misses, *map(Claim, extras))
        if not way.passed:
            return replace(way, expected=str(self), near_misses=near_misses)
        described = [child.describe() for child in extras]
        found = listed(described, "that row, but for it also ")
        difference = f"The new row of {self.table} has more than was asked for: {listed(described, most=2)}."
        return Finding(False, str(self), found, uses=way.uses, difference=difference, near_misses=near_misses)


def _link(check: Inserted | Updated, child: Table, parent: Table) -> dict[str, str]:
    named = {column: parent.key_columns[0] for column, wanted in check.columns.items() if wanted is PARENT}
    if named or isinstance(check, Updated):
        return named
    links = [link for link in child.links_to(parent) if not link.keys() & check.columns.keys()]
    if len(links) != 1:
        raise ValueError(f"{child.address} has {len(links)} foreign keys to {parent.address}. Name one: column=PARENT.")
    return links[0]
