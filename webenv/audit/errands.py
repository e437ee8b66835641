"""The rule `footprint`: an errand must say which rows it reads and writes, or a shift cannot keep others off them."""

from webenv.audit.problem import Problems
from webenv.footprint import Footprint
from webenv.outcome import Outcome
from webenv.task.errands import footprint_of
from webenv.task.instance import Instance
from webenv.task.shift import Errand
from webenv.task.shift_grading import Owners

RULE = "footprint"


def reading_problems(instance: Instance) -> Problems:
    """It can tell only that a store is not read at all. Playing errands side by side shows what else is missing."""
    task = instance.task
    read = {rows.table.partition(".")[0] for rows in task.reads}
    for site in instance.sites:
        # Nothing is written on a site that has no accounts, and a shift keeps its own mail apart.
        if site.store and site.sign_in and site.name != "mail" and site.store.name not in read:
            yield RULE, f"The errand reads no rows of {site.store.name}. Name those that it depends on in `reads`."


def writing_problems(instance: Instance, solved: Outcome) -> Problems:
    footprint = footprint_of(instance.task, instance.world)
    only_writes = Errand(id="it", title="", footprint=Footprint(writes=footprint.writes), stages=())
    owners = Owners([only_writes], solved)
    for change in solved.changes:
        if not owners.of(change):
            advice = "Add a `Write` to `writes`, with the keys or references that are known beforehand."
            yield RULE, f"No check names this change of the solution's: {change.describe()}. {advice}"
            return
