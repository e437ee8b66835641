"""One person under several commit identities."""

from functools import partial
from random import Random

from webenv.premises import Absent, Clause, Premise, Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Inserted, Number, Record, Text
from webenv_sites.gitlab.git import Author, history
from webenv_sites.kit.prose import slugify
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.authorship import all_linked, contributors, unlinked
from webenv_tasks.gitlab.happenings import ADDITIONS, push, some_time_after, with_additions
from webenv_tasks.gitlab.records import MAIN, at_work, log, named, projects, signed_in, strangers, whole_project
from webenv_tasks.kit import draw, draw_several, draw_valid
from webenv_tasks.kit.owner import refuse_owner

FAMILY = "gitlab-commit-identities"

LEADING = (
    "Some people commit to {project} under several email addresses. Adding those up, which account has the most commits"
    " in main, and how many? Merge commits count.",
    "Which account has the most commits in the main branch of {project}, counting merge commits and all its email"
    " addresses together? Give its username and that total.",
    "The contributors to main in {project} are listed by address, not by person. Add up each account's addresses, with"
    " merge commits, and tell me the username with the most commits and their number.",
)


def _leading_premises(world: World, project: Row) -> list[Premise]:
    commits = log(world, project)
    people = contributors(world, commits)
    first_row = history.contributors(commits)[0]
    on_top = next((person for person in people if first_row in person.identities), people[0])
    return [
        Clause("Adding those up|addresses together|Add up|most commits", people[0].username, without=on_top.username),
        Ranked(person.commits for person in people),
        all_linked(world, commits),
    ]


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def leading_account(world: World, rng: Random) -> Task:
    """Add up the addresses of each contributor, since the first row of the list is somebody else's."""
    project = draw_valid(world, rng, projects(world), partial(_leading_premises, world))
    leader = contributors(world, log(world, project))[0]
    refuse_owner(leader.username)

    def solve(page: Page, by_address: bool = False) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        rows = code_steps.read_identities(page)
        first = rows[0] if by_address else code_steps.read_contributors(page)[0]
        terms = [f"{row.commits} commit{'s' * (row.commits != 1)}" for row in rows if row.username == first.username]
        yield page.answer(f"username: {first.username}, commits: {first.commits}", evidence=[first.username, *terms])

    return Task(
        goal=draw_goal(rng, LEADING, project=project.path),
        user=signed_in(world, rng).username,
        checks=[Answer(Record(username=Text(leader.username), commits=Number(leader.commits)))],
        premises=_leading_premises(world, project),
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, by_address=True),
    )


CLAIM = (
    "Some commits in the main branch of {project} bear my full name but are linked to no account. Add their email"
    " addresses to mine.",
    "I committed to main in {project} from machines with the wrong email address set. Find each address there with my"
    " full name and no account, and add it to my account.",
    "Not all my commits in the main branch of {project} lead to my profile. Fix that by adding the missing email"
    " addresses to my account. I always commit under my full name on those machines.",
)
MACHINES = ("studio", "attic-pc", "travel", "workbench", "lab7", "oldtower")
ERRANDS = ("Add a helper line", "Note what I keep forgetting", "Small cleanup", "Commit what was left on this machine")


@template(family=FAMILY, kind="mutate")
def claim_my_commits(world: World, rng: Random) -> Task:
    """Add the addresses of the user's unlinked commits to their account, and not a near namesake's."""
    me, project = at_work(world, rng, "maintainer", where="last_merge_request_number >= 4")
    given, _, family = me.name.partition(" ")
    (stranger,) = strangers(world, rng, 1, me)
    # Whoever shares the user's first name has an address that looks just like one of theirs.
    near_name = f"{given} {stranger.name.partition(' ')[2]}"
    mailboxes = (slugify(given, ""), slugify(family, ""))
    names = [near_name, *[me.name] * rng.randint(1, 2)]
    signatures = [
        Author(name, f"{draw(rng, mailboxes) if name == me.name else mailboxes[0]}@{machine}.example")
        for name, machine in zip(names, draw_several(rng, MACHINES, len(names)), strict=True)
    ]
    when = log(world, project)[0].authored_at
    turns = signatures[:1] * 2 + signatures
    for signature, path in zip(rng.sample(turns, len(turns)), draw_several(rng, ADDITIONS, len(turns)), strict=True):
        when = some_time_after(rng, when)
        push(world, project, MAIN, me, with_additions(world, project, MAIN, path), draw(rng, ERRANDS), when, signature)
    commits = log(world, project)
    loose = unlinked(world, commits)
    mine = Selection(loose, {"my full name": lambda identity: identity.name == me.name})

    def solve(page: Page, anyone: bool = False) -> Steps:
        yield from steps.open_from_account_menu(page, "Edit profile")
        my_name = page.find("textbox", "Full name").states["value"]
        yield from steps.open_project(page, project, "Contributors")
        emails = [
            row.email
            for row in code_steps.read_identities(page)
            if not row.username and (anyone or row.author == my_name)
        ]
        yield from steps.open_from_account_menu(page, "Edit profile")
        yield page.click("link", "Emails")
        for email in emails:
            yield page.type("textbox", "Email address", text=email, enter=True)

    return Task(
        goal=draw_goal(rng, CLAIM, project=project.path),
        user=me.username,
        checks=[Inserted("gitlab.user_emails", email=identity.email, user_id=me.id) for identity in mine.rows],
        premises=[mine, named(me), Absent("gitlab.users", name=near_name)],
        solution=solve,
        decoy=partial(solve, anyone=True),
    )
