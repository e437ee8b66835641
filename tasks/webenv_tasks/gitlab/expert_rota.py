"""A rota whose author is still changing it."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.events import Event
from webenv.footprint import UNKNOWN, Write
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY, stamp
from webenv_evaluators import After
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.expert_checks import in_project, passed_on
from webenv_tasks.gitlab.expert_planting import assign, comment_now
from webenv_tasks.gitlab.happenings import add_comment, reword
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import minutes_ago, reload_until, spoken
from webenv_tasks.kit.permits import may_annotate

WORDINGS = (
    "{name} is just finishing the on-call rota in #{number} of {project}. Please make the weekly issues match it.",
    "The weekly on-call issues in {project} should go to the people on the rota that {name} is finishing in #{number}.",
    "In {project}, bring the weekly on-call issues in line with the rota in #{number}. {name} is about to finalize it.",
)
TITLE = "Summer on-call rota"
PREAMBLE = "Each week has an issue, whose only assignee is the person on call. This issue stays open for reference."
UNDER_WAY = "Some of this is about to change. I will say here when it is final, in a few minutes."
NEARLY = "I have reworked the list above. One answer is still to come, so give me another minute."
FINAL = "One last change, which I cannot make above from my phone: {one} and {other} swap weeks. With that it is final."
_WEEKS = 5


@template(family="gitlab-expert-rota", kind="mutate", tags=[EXPERT, ERRAND])
def apply_final_rota(world: World, rng: Random) -> Task:
    """Assign weekly duties from an issue that is edited, and then amended in a comment, while the agent looks on."""
    names = ("night-watch", "pager-duties", "ops-calendar", "standby-team")
    space = plant_project(world, rng, names, "Who looks after the servers, and when.")
    lead, newcomer, *draft = space.team(rng, 2 + _WEEKS)
    weeks = [spoken(TODAY + timedelta(7 * week - TODAY.weekday())) for week in range(2, 2 + _WEEKS)]

    def listed(people: list[Row]) -> str:
        lines = (f"- Week of {week}: {person.name}" for week, person in zip(weeks, people, strict=True))
        return "\n".join([PREAMBLE, "", *lines])

    rota = space.issue(lead, f"Draft: {TITLE}", listed(draft), age=8)
    duties = [space.issue(lead, f"On call in the week of {week}", f"See #{rota.number}.", age=7) for week in weeks]
    for duty, person in zip(duties, draft, strict=True):
        assign(world, duty, person, by=lead, when=duty.created_at)
    add_comment(world, rota, lead, UNDER_WAY, minutes_ago(2))

    vacated, taken, swapped = rng.sample(range(_WEEKS), 3)
    reworked = list(draft)
    reworked[vacated], reworked[taken] = newcomer, draft[vacated]
    final = list(reworked)
    final[vacated], final[swapped] = reworked[swapped], reworked[vacated]
    last_word = FINAL.format(one=reworked[swapped].name, other=reworked[vacated].name)

    def edit(column: str, text: str, remark: str, world: World) -> None:
        if world["gitlab"].find("issues", id=rota.id):
            reword(world, rota, lead, column, text, stamp(world.clock.now))
        comment_now(world, rota, lead, remark)

    rework = Event(
        name=f"edit of issue {rota.id}",
        delay=6,
        write=partial(edit, "description", listed(reworked), NEARLY),
        cue=NEARLY,
    )
    finish = Event(
        name=f"last word on issue {rota.id}",
        after=rework.name,
        delay=6,
        write=partial(edit, "title", TITLE, last_word),
        cue=last_word,
    )

    def solve(page: Page, awaited: str = last_word, people: list[Row] = final) -> Steps:
        yield from steps.open_project(page, space.project)
        yield from expert_steps.visit(page, rota)
        yield from reload_until(page, awaited)
        for duty, old, new in zip(duties, draft, people, strict=True):
            if old != new:
                yield from expert_steps.edit_together(page, [duty], "Set assignee", steps.handle(new))

    turns = zip(duties, draft, final, strict=True)
    changes = [check for duty, old, new in turns for check in passed_on(duty, [old], [new])]
    task = Task(
        goal=draw_goal(rng, WORDINGS, name=lead.name, number=rota.number, project=space.project.path),
        events=[rework, finish],
        checks=[After(rework, After(finish, *changes))],
        permits=[may_annotate("gitlab.issues", rota, "description")],
        writes=[Write("gitlab.issues", {"id": rota.id}, {"title": UNKNOWN, "description": UNKNOWN})],
        solution=solve,
        decoy=partial(solve, awaited=NEARLY, people=reworked),
    )
    return in_project(space, task)
