"""Merge requests on which the reviewer decides while the agent is at work."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from random import Random

from webenv.events import Event
from webenv.footprint import Write
from webenv.outcome import Outcome
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_evaluators import After, Custom, Updated
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.expert_checks import in_project, may_tidy_up, mended_on_main, merged
from webenv_tasks.gitlab.expert_planting import BUGS, push_fix
from webenv_tasks.gitlab.happenings import add_approval, add_comment, approve, note, push
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import head, repository
from webenv_tasks.kit import draw, draw_several, reload_until

WORDINGS = (
    "{name} is reviewing the merge requests of {project} right now. Please see each one through as {name} decides.",
    "In the next few minutes {name} will give a verdict on each merge request in {project}. Please carry those out.",
    "Could you follow up on the merge requests in {project}? {name} is going through them now, and has the last word.",
)
VERDICTS = {
    "passed": ("Nothing to add. This can go in.", "I tried it, and it does the job. Please merge."),
    "revised": (
        "Almost. The setting needs a line that says why it is there. I will look again as soon as that is pushed.",
        "One thing first: please explain the setting in a comment. I am staying on to check it.",
    ),
    "refused": (
        "Neatly done, but the new firmware does this by itself, so we will never need it. Please close it.",
        "The code is fine, but the libraries have asked us to keep things as they are. Close this one, please.",
    ),
    "held": (
        "Good work, but it must not go in until the move in August. Leave it open until then.",
        "I like it. It has to wait for next month's server upgrade, though, so keep it open.",
    ),
}
PROMISE = "On it. Give me a minute."
SECOND_VERDICT = "That is what I was after. It can go in now."


@template(family="gitlab-expert-live-review", kind="mutate", tags=[EXPERT, ERRAND])
def follow_live_review(world: World, rng: Random) -> Task:
    """Wait for four verdicts and carry them out. One request needs another commit and a second look first."""
    names = ("loan-desk", "book-return", "reading-room", "branch-catalog")
    space = plant_project(world, rng, names, "The self-service desks of the town's libraries.")
    project = space.project
    reviewer, author, bystander = space.team(rng, 3)
    bugs = dict(zip(rng.sample(list(VERDICTS), len(VERDICTS)), draw_several(rng, BUGS, len(VERDICTS)), strict=True))
    requests = {}
    for place, (fate, bug) in enumerate(bugs.items()):
        push_fix(space, author, f"fix-{bug.slug}", [bug], age=9 - place)
        request = space.merge_request(
            author, bug.remedy, f"{bug.title}. {bug.report}", f"fix-{bug.slug}", age=9 - place
        )
        world["gitlab"].insert("merge_request_reviewers", merge_request_id=request.id, user_id=reviewer.id)
        requests[fate] = request
    for fate in draw_several(rng, VERDICTS, 2):
        approve(world, rng, project, requests[fate], bystander)
    verdicts = {fate: draw(rng, texts) for fate, texts in VERDICTS.items()}
    passed, revised, refused = requests["passed"], requests["revised"], requests["refused"]
    explained = replace(bugs["revised"], setting=f"# {bugs['revised'].title} without this.\n{bugs['revised'].setting}")

    def is_pending(world: World, request: Row) -> bool:
        """Whether the agent has left it to be reviewed."""
        states = [row.state for row in world["gitlab"].find("merge_requests", id=request.id)]
        return states not in ([], ["merged"]) and bool(repository(world, project).head(request.source_branch))

    def review(world: World) -> None:
        now = stamp(world.clock.now)
        for fate, request in requests.items():
            if is_pending(world, request):
                add_comment(world, request, reviewer, verdicts[fate], now)
                if request == passed:
                    add_approval(world, project, request, reviewer, now)
                if request == revised:
                    add_comment(world, request, author, PROMISE, now)

    def revise(world: World) -> None:
        now = stamp(world.clock.now)
        if not is_pending(world, revised):
            return
        [(path, text)] = explained.fix.items()
        # Git refuses a commit that changes nothing, as it would if the agent had written the same line.
        if repository(world, project).read(head(world, project, revised.source_branch), path) != text.encode():
            earlier = stamp(world.clock.now - timedelta(seconds=1))
            commit_id = push(world, project, revised.source_branch, author, explained.fix, "Add the reason", earlier)
            note(world, revised, author, "added_commits", earlier, detail=commit_id)
        add_comment(world, revised, reviewer, SECOND_VERDICT, now)
        add_approval(world, project, revised, reviewer, now)

    first_look = Event(name=f"review in project {project.id}", delay=7, write=review, cue=verdicts["passed"])
    second_look = Event(
        name=f"second review in project {project.id}", after=first_look.name, delay=9, write=revise, cue=SECOND_VERDICT
    )

    def has_approvals(outcome: Outcome) -> bool:
        approvals = partial(outcome.after["gitlab"].find, "approvals", user_id=reviewer.id)
        return all(approvals(merge_request_id=request.id) for request in (passed, revised))

    def solve(page: Page, merged_on: str = SECOND_VERDICT) -> Steps:
        yield from steps.open_project(page, project)
        for fate in ("revised", "passed", "refused", "held"):
            yield from expert_steps.visit(page, requests[fate], "Merge requests")
            yield from reload_until(page, merged_on if fate == "revised" else verdicts[fate])
            if fate != "held":
                yield page.click("button", "Close merge request" if fate == "refused" else "Merge")

    task = Task(
        goal=draw_goal(rng, WORDINGS, name=reviewer.name, project=project.path),
        events=[first_look, second_look],
        checks=[
            After(first_look, merged(passed), Updated("gitlab.merge_requests", refused.id, state="closed")),
            After(second_look, merged(revised), mended_on_main(project, [bugs["passed"], explained])),
            Custom(f"nothing to be merged before {reviewer.name} had approved it", has_approvals),
        ],
        permits=may_tidy_up([passed, revised, refused], space.owner),
        writes=[
            Write("gitlab.branches", {"project_id": project.id}),
            *(Write("gitlab.approvals", {"merge_request_id": request.id}) for request in (passed, revised)),
        ],
        solution=solve,
        decoy=partial(solve, merged_on=PROMISE),
    )
    return in_project(space, task)
