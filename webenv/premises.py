"""What must be true of the world for a goal to have exactly one reading.

A template states its premises. A draw in which one fails is thrown away and drawn again.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from webenv.world import World


class Premise(Protocol):
    def objection(self, world: World) -> str | None:
        """Why the goal would be unclear or wrong in this world, or None."""


class Named:
    """The goal names a record, so exactly one row may bear the name: `Named("shop.products", name=name)`.

    Letter case does not tell namesakes apart.
    """

    ROWS_WANTED = 1

    def __init__(self, table: str, /, **columns: Any) -> None:
        self.table, self.columns = table, columns

    def objection(self, world: World) -> str | None:
        store, table = self.table.split(".")
        matching = " AND ".join(f'"{column}" IS ? COLLATE NOCASE' for column in self.columns)
        count = world[store].value(f'SELECT count(*) FROM "{table}" WHERE {matching}', *self.columns.values())
        if count == self.ROWS_WANTED:
            return None
        fault = "missing" if count == 0 else "namesake"
        return f"{fault}: {self.table} has {count} rows with {self.columns}, not {self.ROWS_WANTED}"


class Absent(Named):
    """The goal names a record that must not exist, as an impossible instance's may."""

    ROWS_WANTED = 0


class Ranked:
    """The goal picks by rank ("the cheapest", "the three latest"), so there may be no tie in those places.

    `values` are what all the candidates are ranked by, as the pages show it: days, if times are not shown.
    """

    def __init__(self, values: Iterable[Any], *, lowest: bool = False, places: int = 1) -> None:
        self.values, self.places = sorted(values, reverse=not lowest), places

    def objection(self, world: World) -> str | None:
        if len(self.values) < self.places:
            return f"missing: only {len(self.values)} candidates for {self.places} places"
        leaders = self.values[: self.places + 1]
        return f"tie: the leading values are {leaders}" if len(set(leaders)) < len(leaders) else None


@dataclass(frozen=True)
class Given:
    """Any other premise, with the words that say what it is."""

    statement: str
    holds: bool

    def objection(self, world: World) -> str | None:
        return None if self.holds else f"it is not so that {self.statement}"


class Settled:
    """Words of the goal that the audit would doubt, and why they have one reading all the same.

    `Settled("highest", "top", because="the price is asked for, so a tie changes nothing")`
    """

    def __init__(self, *words: str, because: str) -> None:
        self.words, self.because = words, because

    def objection(self, world: World) -> str | None:
        return None


@dataclass(frozen=True)
class GoalRule:
    """A pack's own rule for the audit: a goal in which `when` is found must also have `needs`. Both are patterns.

    The rules in a module's `GOAL_RULES` hold for the templates of that module and of those below it.
    """

    name: str
    when: str
    needs: str
    advice: str
