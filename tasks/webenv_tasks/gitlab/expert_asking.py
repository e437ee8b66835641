"""Reports to sort, one of which lacks a fact that only its author knows."""

from functools import partial
from random import Random

from webenv.events import Event
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Change, World
from webenv_evaluators import After, Updated
from webenv_tasks.gitlab import expert_steps, steps, ticket_steps
from webenv_tasks.gitlab.expert_checks import in_project
from webenv_tasks.gitlab.expert_planting import BUGS, comment_now, write_readme
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import draw, draw_several, reload_until, require_shown

WORDINGS = (
    "Please put each of the new fault reports in {project} into its milestone, as the README describes.",
    "The fault reports in {project} have no milestones yet. Could you sort them in? The README says how.",
    "Give every waiting fault report in {project} the right milestone, following the README.",
)
README = """## Sorting reports

Each site has kiosks of one model, and each model has a milestone. A report goes into the milestone of the model on
which the fault was seen.

{sites}

Staff move between the sites from day to day, so only whoever wrote a report knows where it was. If a report does not
say, its author will answer a comment within minutes.
"""
SITES = ("Airport", "Harbor", "Museum", "Stadium", "University", "Zoo")
MODELS = ("Finch", "Heron", "Osprey", "Plover", "Tern")
SEEN_AT = ("I saw it at the {site}.", "This was during my shift at the {site}.", "A visitor at the {site} showed me.")
CORRECTION = "I mixed up my days. That was at the {site}."
ANSWERS = (
    "That was at the {site}. Today I am at the {other}, where all is well.",
    "I am at the {other} right now, but I saw this at the {site}.",
)


@template(family="gitlab-expert-ask-reporter", kind="mutate", tags=[EXPERT, ERRAND])
def sort_fault_reports(world: World, rng: Random) -> Task:
    """Put four reports into milestones. One does not say where the fault was, and its author answers a comment."""
    names = ("kiosk-faults", "kiosk-care", "kiosk-fleet", "kiosk-repairs")
    space = plant_project(world, rng, names, "Faults of the ticket kiosks that we run around town.")
    vague, *staff = space.team(rng, 4)
    sites = draw_several(rng, SITES, len(MODELS))
    models = dict(zip(sites, MODELS, strict=True))
    write_readme(space, README.format(sites="\n".join(f"- {site}: {models[site]}" for site in sorted(sites))))
    milestones = {site: space.milestone(f"{model} update") for site, model in models.items()}
    old_bug, *bugs = draw_several(rng, BUGS, 5)
    site, other = draw_several(rng, sites, 2)
    old = space.issue(vague, old_bug.title, f"{old_bug.report} {SEEN_AT[0].format(site=other)}", age=30, closed=True)
    world["gitlab"].update("issues", old.id, milestone_id=milestones[other].id)

    told = []
    for place, (author, bug) in enumerate(zip(rng.sample([vague, *staff], 4), bugs, strict=True)):
        if author == vague:
            unclear = space.issue(author, bug.title, f"{bug.report} Two visitors complained.", age=6 - place)
            continue
        seen, mistaken = draw_several(rng, sites, 2)
        where = draw(rng, SEEN_AT).format(site=mistaken if author == staff[0] else seen)
        issue = space.issue(author, bug.title, f"{bug.report} {where}", age=6 - place)
        if author == staff[0]:
            space.comment(issue, author, CORRECTION.format(site=seen))
        told.append((issue, seen))

    def asks(change: Change) -> bool:
        """A comment on the report, or one anywhere that mentions its author."""
        if (change.store, change.table) != ("gitlab", "comments"):
            return False
        return bool(change.row.issue_id == unclear.id or f"@{vague.username}".casefold() in change.row.body.casefold())

    text = draw(rng, ANSWERS).format(site=site, other=other)
    answer = Event(
        name=f"answer on issue {unclear.id}",
        on=[asks],
        delay=2,
        write=lambda world: comment_now(world, unclear, vague, text),
        cue=text,
    )

    def sort_the_clear_ones(page: Page) -> Steps:
        for issue, seen in told:
            yield from expert_steps.visit(page, issue)
            require_shown(page, seen)
            yield from expert_steps.set_milestone(page, milestones[seen].title)

    def solve(page: Page, *, asks_first: bool = True, taken_for: str = site) -> Steps:
        yield from steps.open_project(page, space.project)
        if not asks_first:
            yield from sort_the_clear_ones(page)
        yield from expert_steps.visit(page, unclear)
        yield from ticket_steps.comment(page, page.worked_out("At which site was this?", evidence=[unclear.title]))
        if asks_first:
            yield from sort_the_clear_ones(page)
            yield from expert_steps.visit(page, unclear)
        yield from reload_until(page, text)
        yield from expert_steps.set_milestone(page, milestones[taken_for].title)

    task = Task(
        goal=draw_goal(rng, WORDINGS, project=space.project.path),
        events=[answer],
        checks=[
            After(answer, Updated("gitlab.issues", unclear.id, milestone_id=milestones[site].id)),
            *(Updated("gitlab.issues", issue.id, milestone_id=milestones[seen].id) for issue, seen in told),
        ],
        solution=solve,
        other_solutions=[partial(solve, asks_first=False)],
        decoy=partial(solve, taken_for=other),
    )
    return in_project(space, task)
