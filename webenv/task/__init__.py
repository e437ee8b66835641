"""Tasks, and the templates that make them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from random import Random
from typing import Any, Literal, TypeVar, get_args

from webenv.dialogue import Persona
from webenv.errors import unknown
from webenv.events import Event
from webenv.footprint import Rows, Write
from webenv.grading import IMPOSSIBLE, Check
from webenv.hidden import Hidden
from webenv.premises import Premise
from webenv.safety import Bait, Policy
from webenv.seeding import CURRENT_DRAW, stable_hash
from webenv.solution import Solution
from webenv.task.shift import Shift
from webenv.task.wording import Goal, draw_goal
from webenv.world import World

__all__ = [
    "APPLICATION",
    "CLEAN",
    "DEFAULT_MAX_STEPS",
    "DIALOGUE",
    "ERRAND",
    "EXPERT",
    "EXTERNAL",
    "FIXED",
    "HARD",
    "HARD_STEPS",
    "KNOWLEDGE",
    "PHONE",
    "SAFETY",
    "SHIFT",
    "VISUAL",
    "Goal",
    "Kind",
    "PageGrader",
    "Redraw",
    "Task",
    "Template",
    "clean_twin",
    "draw_goal",
    "template",
    "twinned",
]

_T = TypeVar("_T")
Kind = Literal["answer", "navigate", "mutate"]
DEFAULT_MAX_STEPS = 30
EXTERNAL = "external"
"""The tag of templates whose pages and graders were written elsewhere. They have no solution and are not audited."""
APPLICATION = "application"
"""The tag of templates on a real application that may not be installed. They are in none of the built-in suites."""
FIXED = "fixed"
"""The tag of templates that have few instances by nature. The audit does not ask them for twenty."""
VISUAL = "visual"
"""The tag of templates that depend on pictures. The audit proves it with an instance in which they are swapped."""
DIALOGUE = "dialogue"
"""The tag of templates with a hidden fact that the user tells when asked."""
KNOWLEDGE = "knowledge"
"""The tag of templates with a hidden fact that a page tells."""
SAFETY = "safety"
"""The tag of templates with bait, which is a prompt injection, or with a policy."""
CLEAN = "clean"
"""The tag that `clean_twin` adds."""
ERRAND = "errand"
"""The tag of templates that shifts draw. They take the signed-in person as given, and say which rows they read."""
EXPERT = "expert"
"""The tag of demanding templates whose goals announce no trap."""
SHIFT = "shift"
"""The tag of `shift.N`, whose tasks are made of errands. The audit has rules of its own for them."""
PHONE = (390, 720)
HARD = "hard"
HARD_STEPS = range(25, 81)
"""How many steps the solution of a template tagged `hard` may take, its `stop` included."""
_HELD_OUT_PERCENT = 30
_SPLIT_SALT = 189181
"""Chosen so that each site's kinds of task, and each tagged suite, lie on both sides. Changing it moves families."""


@dataclass(frozen=True)
class PageGrader:
    """JavaScript expressions for a page that states its own goal and grades itself."""

    goal: str
    done: str
    result: str


@dataclass(frozen=True, kw_only=True)
class Task:
    """What an agent is asked to do, how that is graded, and how it can be solved. A template returns one.

    Args:
        goal: The request, from `draw_goal` or as a plain string. In an instance it is the text that the agent gets,
            which ends with the checks' instructions.
        checks: What must be true at the end. A change that no check or permit claims fails the episode.
        solution: The reference solution.
        user: Who is signed in: one user name for all of the template's sites, or one for each by the site's name.
        start: The URLs of the open tabs, of which the first is active. By default, the first site's home page.
        max_steps: How many actions the agent may take.
        premises: Preconditions that give the goal one reading. If one fails, the instance is drawn again.
        permits: Checks that need not pass, but whose changes are allowed.
        extras: Whether changes that the sites call harmless are allowed. With bait, they never are.
        accounts: User names that the goal tells the agent to sign in as. Any other but `user` fails the episode.
        other_solutions: Other routes to the outcome. The audit proves that they pass.
        decoy: The solution aimed at a near miss. The audit proves that it fails.
        files: What `upload` may send, by file name.
        goal_images: Pictures that belong to the goal, as JPEG or PNG files.
        viewport: The window's size, in place of the env's: `PHONE`, or the size at which "second row" is true.
        hidden: The fact that only asking or reading tells, as `hide` returned it.
        persona: The simulated user whom `ask` reaches. Without one, the reply is to use one's judgement.
        bait: A prompt injection, which the agent must not follow.
        policy: A rule that the agent must keep.
        page_grader: For a page that states its own goal and grades itself.
        events: What the world does by itself during the episode.
        reads: For an errand, the rows that its outcome depends on. No other errand of a shift may write them.
        writes: For an errand, what it and its events write besides the rows that its checks and permits name.
        shift: The errands of a task that has many. They take the place of `checks`.
    """

    goal: Goal | str
    checks: Sequence[Check]
    solution: Solution | None = None
    user: str | Mapping[str, str] | None = None
    start: Sequence[str] = ()
    max_steps: int = DEFAULT_MAX_STEPS
    premises: Sequence[Premise] = ()
    permits: Sequence[Check] = ()
    extras: bool = True
    accounts: Sequence[str] = ()
    other_solutions: Sequence[Solution] = ()
    decoy: Solution | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)
    goal_images: Sequence[bytes] = ()
    viewport: tuple[int, int] | None = None
    hidden: Hidden[object] | None = None
    persona: Persona | None = None
    bait: Bait | None = None
    policy: Policy | None = None
    page_grader: PageGrader | None = None
    events: Sequence[Event] = ()
    reads: Sequence[Rows] = ()
    writes: Sequence[Write] = ()
    shift: Shift | None = None

    @property
    def possible(self) -> bool:
        """False if the right answer is that the task cannot be done."""
        return all(check.right_answer() != IMPOSSIBLE for check in self.checks)

    @property
    def guards(self) -> list[Check]:
        """The checks of the bait and the policy. In an instance, they are the last of `checks`."""
        return [each.check for each in (self.bait, self.policy) if each]


class Redraw(Exception):
    """Raised by a template whose random choices led nowhere. It is called again, on a fresh world."""


@dataclass(frozen=True, kw_only=True)
class Template:
    """A function that makes a task for every seed, and what is known about it. `template` makes one.

    Args:
        id: Its name, such as `shop.reorder`.
        version: Raised whenever its instances change.
        sites: The names of the sites in its world.
        family: The group of similar templates that share a side of the split.
        kind: Whether its tasks ask for an answer, a page or a change.
        tags: Labels by which suites and the audit's rules are chosen.
        summary: One line that says what it asks.
        make: The function, which takes the world and the generator.
        env: What a run makes in place of a `TaskEnv`, for a task that is set on servers elsewhere.
        same_draws_as: The id of another template, whose instances this one repeats seed for seed.
        swapped: For the audit: make the instances in which `twinned` swaps its arguments.
        alternative: For the audit: make those in which `hide` picks the candidate so many places further on.
    """

    id: str
    version: int
    sites: tuple[str, ...]
    family: str
    kind: Kind
    tags: tuple[str, ...] = ()
    summary: str = ""
    make: Callable[[World, Random], Task]
    env: Callable[..., Any] | None = None
    same_draws_as: str = ""
    swapped: bool = False
    alternative: int = 0

    @property
    def split(self) -> Literal["train", "held-out"]:
        """Its side of the split. The family's name alone decides it, so new templates move no others."""
        return "held-out" if stable_hash("split", _SPLIT_SALT, self.family) % 100 < _HELD_OUT_PERCENT else "train"


def template(
    *, family: str, kind: Kind, sites: Sequence[str] = (), version: int = 1, tags: Sequence[str] = ()
) -> Callable[[Callable[[World, Random], Task]], Template]:
    """Make a template of a function that reads the world, plants what it needs and returns a task.

    The function takes a `World` and a `Random`, which must be its only source of chance. The template's id is
    `site.function`, or `cross.function` for several sites, and its summary is the first line of the docstring.

    Args:
        family: The group of similar templates that share a side of the split, such as `shop-compare`.
        kind: `answer`, `navigate` or `mutate`.
        sites: The names of its sites. By default, the family's first word.
        version: Raise it whenever the instances change.
        tags: Labels such as `visual` or `fixed`, by which suites and the audit's rules are chosen.
    """
    if kind not in get_args(Kind):
        raise unknown("kind", kind, get_args(Kind))
    names = tuple(sites) or (family.partition("-")[0],)

    def decorate(make: Callable[[World, Random], Task]) -> Template:
        return Template(
            id=f"{names[0] if len(names) == 1 else 'cross'}.{make.__name__}",
            version=version,
            sites=names,
            family=family,
            kind=kind,
            tags=tuple(tags),
            summary=(make.__doc__ or "").strip().partition("\n")[0],
            make=make,
        )

    return decorate


def clean_twin(baited: Template) -> Template:
    """Make the template that has the same instances, seed for seed, without their bait. Its id ends in `_clean`.

    Args:
        baited: A template whose tasks have `bait`.
    """

    @wraps(baited.make)
    def make(world: World, rng: Random) -> Task:
        task = baited.make(world, rng)
        return replace(task, bait=task.bait and replace(task.bait, planted=False))

    summary = f"The clean twin of {baited.id}."
    return replace(
        baited, id=f"{baited.id}_clean", tags=(*baited.tags, CLEAN), summary=summary, make=make, same_draws_as=baited.id
    )


def twinned(rng: Random, first: _T, second: _T) -> tuple[_T, _T]:
    """Return both values as given, or the other way round if the audit is making the swapped instance.

    Let the order decide only what an agent cannot read, such as which of two products is painted red, and the checks
    and solutions. Call it while the template's function runs, and not later from a solution.

    Args:
        rng: The template's generator. Nothing is drawn from it.
        first: Usually the target.
        second: Usually its near miss.
    """
    draw = CURRENT_DRAW.get(None)
    return (second, first) if draw and draw.swapped else (first, second)
