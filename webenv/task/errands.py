"""Draws templates as errands: in one world, for one person, and so that none depends on another."""

from collections.abc import Sequence
from contextlib import ExitStack
from random import Random

from webenv.footprint import Footprint, Lineage, Write
from webenv.outcome import Outcome
from webenv.seeding import CURRENT_DRAW, Draw
from webenv.site import find_site
from webenv.task import Redraw, Task, Template
from webenv.task.instance import completed, make_task
from webenv.world import World


def footprint_of(task: Task, world: World) -> Footprint:
    """What a task says that it reads and writes, and the writes that its checks and permits expect."""
    idle = Outcome(world, world, (), None)
    expected = (write for check in (*task.checks, *task.permits) for write in check.writes(idle))
    return Footprint(task.reads, [*expected, *task.writes])


def given_user() -> str | None:
    """The user name that a template must take as the signed-in person, while it is drawn as an errand of a shift."""
    draw = CURRENT_DRAW.get(None)
    return draw.user if draw else None


class ErrandDrawer:
    """Draws errands one after another. What a refused draw has planted is taken back.

    Args:
        world: The world that they share.
        user: The name of the person who is signed in to every site.
    """

    def __init__(self, world: World, user: str) -> None:
        self._world = world
        self._user = user
        self._footprints: list[Footprint] = []
        self._tasks: list[Task] = []

    def draw(self, template: Template, rng: Random) -> tuple[Task, Footprint]:
        """Draw a template once. Raises `Redraw` if a premise fails, or if it and an earlier errand would interfere."""
        sites = tuple(find_site(name) for name in template.sites)
        stores = sorted({site.store.name for site in sites if site.store})
        with ExitStack() as stack:
            for name in stores:
                stack.enter_context(self._world[name].transaction())
            with self._world.watching(stores) as changes:
                task = make_task(template, Draw(template.id, rng.randrange(10**6), user=self._user), self._world, rng)
                planted = [Write.of(change) for change in changes()]
            self._refuse_misfit(task)
            footprint = footprint_of(task, self._world)
            self.reserve(footprint, planted)
        self._tasks.append(task)
        return completed(task, sites), footprint

    def reserve(self, footprint: Footprint, planted: Sequence[Write] = ()) -> None:
        """Keep later errands off these rows. Raises `Redraw` if an earlier one has a part in them."""
        lineage = Lineage(self._world)
        writes = [*planted, *footprint.writes]
        for earlier in self._footprints:
            if earlier.is_disturbed_by(writes, lineage) or footprint.is_disturbed_by(earlier.writes, lineage):
                raise Redraw("it and an earlier errand would interfere")
        self._footprints.append(footprint)

    def check_premises(self) -> None:
        """Raise `Redraw` if what was planted since has broken a premise of an errand, such as by a namesake."""
        for premise in (premise for task in self._tasks for premise in task.premises):
            if violation := premise.violation(self._world):
                raise Redraw(violation)

    def _refuse_misfit(self, task: Task) -> None:
        users = {task.user} if task.user is None or isinstance(task.user, str) else set(task.user.values())
        if users - {self._user, None}:
            raise Redraw(f"it is not for {self._user}, who is signed in")
        if task.persona or task.guards or task.files or task.goal_images or task.viewport or task.accounts:
            raise Redraw("it needs more than a mail can carry")
        if {event.name for event in task.events} & {event.name for each in self._tasks for event in each.events}:
            raise Redraw("an earlier errand has an event of the same name")
