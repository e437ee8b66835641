"""Access for contractors, whose last days only a colleague can tell, by mail."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.events import Event
from webenv.premises import Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import After
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.gitlab import steps
from webenv_tasks.gitlab.checks import joined
from webenv_tasks.gitlab.expert_checks import in_project
from webenv_tasks.gitlab.expert_planting import introduced
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.gitlab.records import strangers
from webenv_tasks.kit import draw_several, require_shown, spoken
from webenv_tasks.mail import steps as mail
from webenv_tasks.mail.correspondents import Correspondent
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import colleagues, mailbox_of

SITES = ("gitlab", "mail")
WORDINGS = (
    "{name} sent a mail about agency people for {project} on Keelson. Please set up their access.",
    "Please give the agency people their access to {project} on Keelson. The details are in a mail from {name}.",
    "The mail from {name} about the agency people joining {project} on Keelson has not been dealt with. Could you?",
)
REQUEST = """Three people from the agency are joining {project}. As always with outsiders, each one's access must \
expire on the last day of their contract.

{who[0]} is to be a {roles[0]}, and is with us until {days[0]}.
{who[1]} is to be a {roles[1]}, and is with us until {days[1]}.
{who[2]} is to be a {roles[2]}.

The dates are from my notes, and I have none for the third. {clerk.name} ({clerk.address}) keeps the contracts, and is \
quick with mail. I am traveling and will not be reading mine."""
ANSWER = "The contract of {third} for {project} ends on {day}."
CORRECTION = "While I have the folder out: {second} signed for a different period than first planned, ending on {day}."


@template(family="cross-expert-contractors", kind="mutate", sites=SITES, tags=[EXPERT, ERRAND])
def admit_contractors(world: World, rng: Random) -> Task:
    """Invite three contractors. One's last day has to be asked for by mail, and the answer corrects another's."""
    names = ("store-relaunch", "loyalty-cards", "gift-finder", "returns-portal")
    space = plant_project(world, rng, names, "Work on the store that we share with an agency.")
    project = space.project
    user = mailbox_of(world, space.owner.username)
    sender, clerk = colleagues(world, rng, 2)
    keeper = Correspondent(user, clerk)
    people = strangers(world, rng, 3, space.owner)
    roles = rng.sample(["developer", "developer", "reporter"], 3)
    # Fridays, from late July on.
    *days, planned = (TODAY + timedelta(7 * week + 4 - TODAY.weekday()) for week in draw_several(rng, range(5, 27), 4))
    text = REQUEST.format(
        project=project.path,
        who=[introduced(person) for person in people],
        roles=[role.capitalize() for role in roles],
        days=[spoken(days[0]), spoken(planned)],
        clerk=clerk,
    )
    planter = Planter(world, rng, user)
    request = planter.begin(sender, f"Agency people for {project.name}", text, planter.moments(1, oldest=4)[0])
    cue = ANSWER.format(third=people[2].name, project=project.name, day=spoken(days[2]))
    reply = f"{cue}\n\n{CORRECTION.format(second=people[1].name, day=spoken(days[1]))}\n\n{clerk.first_name}"
    answer = Event(
        name=f"answer on the contracts for project {project.id}",
        on=[keeper.is_written_to],
        delay=3,
        write=partial(keeper.reply, body=reply, topic="Contracts"),
        cue=cue,
    )

    def solve(page: Page, last_days: Sequence[date] = days) -> Steps:
        yield TabFocus(1)
        yield from mail.search(page, project.name)
        yield from mail.open_thread(page, request.subject)
        require_shown(page, clerk.address)
        subject = page.worked_out(f"Contracts for {project.name}", evidence=[project.name])
        yield from keeper.ask(page, subject, f"When does the contract of {people[2].name} end?")
        yield TabFocus(0)
        yield from steps.open_project(page, project, "Members")
        yield from steps.invite(page, people[:1], roles[0], str(last_days[0]))
        yield TabFocus(1)
        yield from mail.search(page, project.name)
        yield from mail.open_thread(page, subject)
        require_shown(page, cue)
        yield TabFocus(0)
        for person, role, day in list(zip(people, roles, last_days, strict=True))[1:]:
            yield from steps.invite(page, [person], role, str(day))

    admitted = [
        joined("project_members", person, role, str(day), project_id=project.id)
        for person, role, day in zip(people, roles, days, strict=True)
    ]
    task = Task(
        goal=draw_goal(rng, WORDINGS, name=sender.name, project=project.path),
        start=tabs_of(SITES),
        events=[answer],
        checks=[admitted[0], After(answer, *admitted[1:])],
        permits=[keeper.permit, Correspondent(user, sender).permit],
        premises=[Require("the colleagues are other people", user.email not in (sender.address, clerk.address))],
        writes=[keeper.write],
        solution=solve,
        decoy=partial(solve, last_days=[days[0], planned, days[2]]),
    )
    return in_project(space, task)
