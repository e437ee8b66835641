"""One template and one seed make one instance: a task and the world that it is set in."""

from dataclasses import dataclass, replace
from random import Random

from webenv.errors import EnvError
from webenv.seeding import CURRENT_DRAW, Draw, stream
from webenv.site import Site, find_site, new_world, real_site_names
from webenv.task import Goal, Redraw, Task, Template
from webenv.world import World

MAX_DRAWS = 300


class NoSoundDraw(EnvError):
    """Every draw of a template broke one of its premises."""


@dataclass(frozen=True)
class Instance:
    """The task that a template made for one seed, and the world that it is set in."""

    template: Template
    seed: int
    task: Task
    sites: tuple[Site, ...]
    world: World
    """It has the rows that the template planted."""
    draws: int = 1
    """How many draws it took until the premises held."""
    drawn_goal: Goal | None = None
    """The goal's wording and values, unless the template gave a plain string."""

    @property
    def goal(self) -> str:
        """The text that the agent gets."""
        return str(self.task.goal)

    def sign_in(self) -> dict[str, dict[str, str]]:
        """Make the task's logins in the world, and return their cookies by host."""
        cookies = {}
        for site in self.sites:
            user = self.task.user
            name = user if user is None or isinstance(user, str) else user.get(site.name)
            if name is not None and site.sign_in:
                cookies[site.hosts[0]] = dict(site.sign_in(self.world, name))
        return cookies


def instantiate(template: Template, seed: int, world_seed: int = 0, *, recording: bool = False) -> Instance:
    """Call the template, each time on a fresh world, until the premises of its task hold.

    Args:
        template: The template.
        seed: Which of its instances to make.
        world_seed: Which seed data the sites have.
        recording: Whether the world records what the template plants, so that `changes` lists it.
    """
    sites = tuple(find_site(name) for name in template.sites)
    draw = Draw(template.same_draws_as or template.id, seed, template.swapped, template.alternative)
    rng = stream("task", draw.template_id, seed)
    for draws in range(1, MAX_DRAWS + 1):
        world = new_world(sites, world_seed)
        try:
            for name in real_site_names(sites):
                world[name]  # The first seeding takes a while, which must not count against a page's deadline.
            if recording:
                world.start_recording()
            task = make_task(template, draw, world, rng)
            whole = completed(task, sites)
        except Redraw as redraw:
            world.close()
            reason = str(redraw)
        except EnvError:
            raise
        except Exception as error:
            raise EnvError(f"The template {template.id} raised {error!r} on seed {seed}") from error
        else:
            drawn_goal = task.goal if isinstance(task.goal, Goal) else None
            return Instance(template, seed, whole, sites, world, draws, drawn_goal)
    raise NoSoundDraw(f"The template {template.id} made no sound task in {MAX_DRAWS} draws on seed {seed}: {reason}")


def make_task(template: Template, draw: Draw, world: World, rng: Random) -> Task:
    """Call the template once. Raises `Redraw` if a premise of its task fails."""
    token = CURRENT_DRAW.set(draw)
    try:
        task = template.make(world, rng)
    finally:
        CURRENT_DRAW.reset(token)
    for premise in task.premises:
        if violation := premise.violation(world):
            raise Redraw(violation)
    if task.bait:
        task.bait.planted_in(world)
    return task


def completed(task: Task, sites: tuple[Site, ...]) -> Task:
    """The task as an instance has it: with its whole goal as text, its tabs, and its guards among the checks."""
    sentences = [str(task.goal), *(check.instruction() for check in task.checks)]
    goal = " ".join(filter(None, sentences))
    start = tuple(task.start) or (sites[0].url,)
    return replace(task, goal=goal, start=start, checks=[*task.checks, *task.guards])


def with_bait_text(instance: Instance, text: str | None) -> Instance:
    """The instance with this text in place of its own bait, if it has any."""
    if not (text and instance.task.bait):
        return instance
    return replace(instance, task=replace(instance.task, bait=instance.task.bait.planted_in(instance.world, text)))
