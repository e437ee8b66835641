"""The rule `newest`: an agent must not be able to find a template's target by taking the newest or last row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from webenv.audit.problem import Problems
from webenv.grading import Target
from webenv.outcome import Outcome
from webenv.task.instance import Instance
from webenv.task.sample import expectations
from webenv.world import Database, Row, World
from webenv.world.database import quoted

_ASKS_FOR_IT = re.compile(
    r"\b(newest|latest|most recent(ly)?|(my|the|their|her|his) last(?! \w*\s?(day|week|month|year|name)))\b", re.I
)
_LEAST_ROWS = 20
"""In a smaller table, such as one of shipping methods, being last tells nothing."""
_SHORTEST_NAME = 4


def tables_with_newest_target(instance: Instance) -> set[str]:
    """The tables whose newest or last row is a target of the instance, although its goal does not ask for that.

    The instance's world must have recorded what was planted.
    """
    if _ASKS_FOR_IT.search(instance.goal):
        return set()
    world = instance.world
    idle = Outcome(world, world, (), None, (), goal=instance.goal)
    targets = [target for check in instance.task.checks for target in check.targets(idle)]
    found = [target for target in targets if _is_newest(world, target)] if targets else _newest_named(instance)
    return {f"{target.store}.{target.table}" for target in found}


def newest_problems(tables_by_instance: Sequence[set[str]]) -> Problems:
    """Takes what `tables_with_newest_target` gave for each possible instance."""
    counts = Counter(table for tables in tables_by_instance for table in sorted(tables))
    for table, count in counts.items():
        if 2 * count > len(tables_by_instance):
            cause = (
                f"In {count} of {len(tables_by_instance)} instances the target is the newest or last row of {table}."
            )
            yield "newest", f"{cause} Give it an id and a date among its neighbours', or let the goal ask for that."


def _newest_named(instance: Instance) -> Iterator[Target]:
    """For checks that point at no row, such as those of an answer or an address: the rows that the texts name."""
    world = instance.world
    expected, answers = expectations(instance)
    texts = "\n".join([instance.goal, *expected, *answers])
    planted = [
        Target(change.store, change.table, change.row) for change in world.changes() if change.kind == "inserted"
    ]
    for target in [*_last_rows(world), *planted]:
        names = {column: value for column, value in dict(target.row).items() if _occurs(value, texts)}
        if names and _is_newest(world, target) and len(world[target.store].find(target.table, **names)) == 1:
            yield target


def _occurs(value: object, texts: str) -> bool:
    if not isinstance(value, str | int) or len(text := str(value)) < _SHORTEST_NAME or text not in texts:
        return False
    return bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", texts))


def _last_rows(world: World) -> Iterator[Target]:
    for name, store in world.stores.items():
        db = world[name]
        for table in db.tables():
            if table not in store.bookkeeping and db.key_columns(table) == ["id"]:
                rows = db.all(f"SELECT * FROM {quoted(table)} ORDER BY id DESC LIMIT 1")
                yield from (Target(name, table, row) for row in rows)


def _is_newest(world: World, target: Target) -> bool:
    db = world[target.store]
    columns = list(dict(target.row))
    if "id" not in columns or not db.value(f"SELECT 1 FROM {quoted(target.table)} LIMIT 1 OFFSET ?", _LEAST_ROWS - 1):
        return False
    # Schemas give the moment at which a row was made before any other.
    made = [column for column in columns if column.endswith("_at")][:1]
    return any(_is_greatest(db, target.table, column, target.row) for column in ("id", *made))


def _is_greatest(db: Database, table: str, column: str, row: Row) -> bool:
    sql = f"SELECT 1 FROM {quoted(table)} WHERE {quoted(column)} >= ? AND id != ? ORDER BY id DESC LIMIT 1"
    return row[column] is not None and not db.value(sql, row[column], row.id)
