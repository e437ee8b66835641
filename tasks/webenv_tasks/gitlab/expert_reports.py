"""Many reports, each of which has to be read to be judged."""

import tomllib
from functools import cache, partial
from pathlib import Path
from random import Random

from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.expert_checks import in_project, labelled
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import draw, draw_several, require_shown

WORDINGS = (
    'Go through the user reports in {project} and put the label "{label}" where it belongs, going by its description.',
    'The label "{label}" is new in {project}, and its description says what it is for. Please apply it to the reports.',
    'Please mark the right user reports in {project} with "{label}". The Labels page explains it.',
)
LABEL = "data loss"
MEANING = "Something that a user had saved really was destroyed, and they could not get it back."
_REPORTS = 13


@cache
def _reports() -> dict[str, list[list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _draw_reports(rng: Random, side: str, count: int) -> list[list[str]]:
    """At least one of them has a comment that overturns its description."""
    overturned = draw(rng, [report for report in _reports()[side] if report[2:]])
    return [overturned, *draw_several(rng, [report for report in _reports()[side] if report != overturned], count - 1)]


@template(family="gitlab-expert-reports", kind="mutate", tags=[EXPERT, ERRAND])
def label_data_loss(world: World, rng: Random) -> Task:
    """Label those of thirteen reports in which work was really lost, whatever their tone."""
    names = ("jotter-feedback", "quill-feedback", "margin-feedback", "daybook-feedback")
    space = plant_project(world, rng, names, "What users tell us about our notes app.")
    users = space.team(rng, 6)
    label = space.label(LABEL, MEANING)
    lost = _draw_reports(rng, "lost", rng.randint(4, 6))
    reports = rng.sample([*lost, *_draw_reports(rng, "kept", _REPORTS - len(lost))], _REPORTS)
    issues = {}
    for place, (title, text, *comments) in enumerate(reports):
        author = draw(rng, users)
        issues[title] = space.issue(author, title, text, age=2 * (_REPORTS - place))
        for comment in comments:
            space.comment(issues[title], author, comment)
    # A comment always overturns its description, so whoever skips the comments gets just those reports wrong.
    at_first_sight = [report for report in reports if (report in lost) != bool(report[2:])]

    def solve(page: Page, chosen: list[list[str]] = lost) -> Steps:
        yield from steps.open_project(page, space.project, "Labels")
        require_shown(page, MEANING)
        for title, *texts in reports:
            yield from expert_steps.visit(page, issues[title])
            require_shown(page, *texts)
        yield from expert_steps.edit_together(page, [issues[title] for title, *_ in chosen], "Add label", LABEL)

    task = Task(
        goal=draw_goal(rng, WORDINGS, project=space.project.path, label=LABEL),
        checks=[labelled(issues[title], label) for title, *_ in lost],
        premises=[Named("gitlab.labels", project_id=space.project.id, name=LABEL)],
        solution=solve,
        decoy=partial(solve, chosen=at_first_sight),
    )
    return in_project(space, task)
