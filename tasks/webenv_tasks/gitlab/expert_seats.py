"""Requests for access that compete for a few paid seats."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.checks import assigned
from webenv_tasks.gitlab.expert_checks import closed, in_project, labelled, role_changed
from webenv_tasks.gitlab.expert_planting import introduced, write_readme
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import strangers
from webenv_tasks.kit import draw, press, require_shown

WORDINGS = (
    "Please deal with the access requests in {project}, as its README describes.",
    "Access requests have piled up in {project}. Could you work them off? The README has the procedure.",
    "Take care of the requests for access in the issues of {project}, following the README.",
)
README = """## Access

We pay for {seats} seats. Everybody whose role here is Developer or higher takes one, the owner too. Reporters and
guests are free. The site does not stop us from going over, but the bill would.

Requests come as issues. Take off whoever is leaving first. Free seats then go to the requests in the order in which
they were filed. Somebody for whom no seat is left is a Reporter for the time being, and that request stays open with
the label {label}. Close the other requests when you have done them.
"""
WAITING = "waiting"
_FOR_A_SEAT = (
    "{who} will be pushing branches with us and needs Developer.",
    "Please make {who} a Developer. This one really cannot wait.",
    "Could {who} have the Developer role? There is plenty to do.",
)


@dataclass(frozen=True)
class _Request:
    """A request about a person, with the role that they have and the one that is wanted. None is no membership."""

    person: Row
    role: str | None
    wanted: str | None
    text: str
    afterthought: str = ""


@template(family="gitlab-expert-seats", kind="mutate", tags=[EXPERT, ERRAND])
def share_out_seats(world: World, rng: Random) -> Task:
    """Work off six access requests with too few seats, where some requests need none and one frees one."""
    names = ("tariff-engine", "meter-portal", "grid-monitor", "outage-map")
    space = plant_project(world, rng, names, "Software for the town's power company.")
    lead, leaver, senior, reader, junior, first, second, *others = strangers(
        world, rng, rng.randint(9, 11), space.owner
    )
    seated = {lead.id: "maintainer"} | {person.id: "developer" for person in (leaver, senior, *others[1:])}
    for person in (lead, leaver, senior, junior, *others):
        space.admit(person, seated.get(person.id, "reporter"))
    spare = rng.randint(0, 1)
    write_readme(space, README.format(seats=1 + len(seated) + spare, label=WAITING))
    waiting = space.label(WAITING, "No seat is free.")

    contenders = [(junior, "reporter"), (first, None), (second, None)]
    requests = [
        _Request(person, role, "developer", text)
        for (person, role), text in zip(rng.sample(contenders, 3), rng.sample(_FOR_A_SEAT, 3), strict=True)
    ]
    unseated = requests[1 + spare :]
    second_thoughts = "It turns out that reading and triaging is all there is to do, so Reporter is enough."
    requests.insert(rng.randint(0, spare), _Request(reader, None, "reporter", draw(rng, _FOR_A_SEAT), second_thoughts))
    promotion = _Request(senior, "developer", "maintainer", "{who} takes over the releases, and needs Maintainer.")
    requests.insert(rng.randint(0, len(requests)), promotion)
    departure = _Request(leaver, "developer", None, "{who} has left the company, and should come off the project.")
    requests.insert(len(requests) - rng.randint(0, 1), departure)
    issues = []
    for place, request in enumerate(requests):
        text = request.text.format(who=introduced(request.person))
        issues.append(space.issue(lead, f"Access: {request.person.name}", text, age=9 - place))
        if request.afterthought:
            space.comment(issues[-1], lead, request.afterthought)

    def outcome(left_out: list[_Request]) -> list[tuple[_Request, Row, str | None]]:
        """Each request with its issue, and the role that it ends in."""
        pairs = zip(requests, issues, strict=True)
        return [(request, issue, "reporter" if request in left_out else request.wanted) for request, issue in pairs]

    def solve(page: Page, left_out: list[_Request] = unseated) -> Steps:
        yield from steps.open_project(page, space.project)
        for request, issue, _ in outcome(left_out):
            yield from expert_steps.visit(page, issue)
            require_shown(page, request.person.name, request.afterthought)
        yield from steps.open_section(page, "Members")
        yield from press(page, f"Remove: @{leaver.username}")
        for request, _, role in outcome(left_out):
            if request.role and role and role != request.role:
                yield from steps.set_role(page, request.person.name, role)
        for given in ("developer", "reporter"):
            if people := [each.person for each, _, role in outcome(left_out) if role == given and not each.role]:
                yield from steps.invite(page, people, given, typed=True)
        done = [issue for request, issue, _ in outcome(left_out) if request not in left_out]
        yield from expert_steps.edit_together(page, done, "Set status", "Closed")
        if left := [issue for issue in issues if issue not in done]:
            yield from expert_steps.edit_together(page, left, "Add label", WAITING)

    checks = []
    for request, issue, role in outcome(unseated):
        checks += role_changed(space.project, request.person, request.role, role)
        checks.append(labelled(issue, waiting) if request in unseated else closed(issue))
    task = Task(
        goal=draw_goal(rng, WORDINGS, project=space.project.path),
        checks=checks,
        permits=[assigned(issue, space.owner) for issue in issues],
        solution=solve,
        decoy=partial(solve, left_out=unseated[1:]),
    )
    return in_project(space, task)
