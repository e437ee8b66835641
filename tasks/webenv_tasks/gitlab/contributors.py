"""Questions on who has committed most to a project, apart from those who run it."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from random import Random

from webenv.footprint import Rows
from webenv.premises import Named, Premise, Ranked, Require, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, ListOf, Number, Record, Text
from webenv_sites.gitlab.git import Commit
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.authorship import EVERY_ADDRESS, all_linked, contributors
from webenv_tasks.gitlab.records import ACTIVE, every_commit, log, members, projects, signed_in, whole_project
from webenv_tasks.gitlab.words import history_of, organizations
from webenv_tasks.kit import Pick, StepsTo, draw_several, draw_valid, is_impossible
from webenv_tasks.kit.owner import refuse_owner

LEFT_OUT = (("Owner",), ("Maintainer", "Owner"))


def _ids_with_roles(world: World, project: Row, roles: Sequence[str]) -> set[int]:
    return {person.id for person in members(world, project, roles[0].lower())}


def _lead_in(world: World, commits: Sequence[Commit], left_out: set[int], leaders: Sequence[Row]) -> bool:
    """Whether the same people lead, in the same order and without a tie, if these commits are counted."""
    people = [person for person in contributors(world, commits) if person.id not in left_out]
    is_tied = Ranked((person.commits for person in people), places=len(leaders)).violation(world)
    return not is_tied and [person.id for person in people[: len(leaders)]] == [each.id for each in leaders]


def _premises(world: World, project: Row, roles: Sequence[str], places: int) -> list[Premise]:
    left_out = _ids_with_roles(world, project, roles)
    commits = log(world, project)
    everyone = contributors(world, commits)
    chosen = Selection(
        everyone,
        {"Leave out": lambda person: person.id not in left_out},
        result=lambda people: people[:places],
        rank="most|top|highest",
        presorted=True,
    )
    leaders = chosen.rows[:places]
    without_merges = [commit for commit in commits if not commit.merged_id]
    return [
        all_linked(world, commits),
        Require("the top contributor is left out", everyone[0].id in left_out),
        Require("there is a runner-up", len(chosen.rows) > places),
        Ranked((person.commits for person in chosen.rows), places=places),
        Require("merges do not decide it", _lead_in(world, without_merges, left_out, leaders)),
        chosen,
        *(Named("gitlab.users", name=person.name) for person in leaders),
    ]


def pick_contributors(
    world: World, rng: Random, places: int = 1
) -> tuple[Row, Pick[list[Row], list[code_steps.Contributor]]]:
    """A project, and the contributors to its `{history}`, most commits first, less those that `{leave_out}` excludes.

    The first `places` have no tie. The near miss leaves nobody out, and has another at the top. The way ends on the
    page of contributors.
    """
    options = product(projects(world, ACTIVE), LEFT_OUT)
    project, roles = draw_valid(world, rng, options, lambda option: _premises(world, *option, places))
    left_out = _ids_with_roles(world, project, roles)
    everyone = contributors(world, log(world, project))
    people = [person for person in everyone if person.id not in left_out]
    refuse_owner(*(person.username for person in people[:places]))
    anywhere = every_commit(world, project)
    only_main = not (_lead_in(world, anywhere, left_out, people[:places]) and all_linked(world, anywhere).holds)

    def find(page: Page, miss: bool = False) -> StepsTo[list[code_steps.Contributor]]:
        yield from steps.open_project(page, project, "Members")
        usernames = [member.username for member in steps.read_members(page) if member.role in roles]
        yield from steps.open_section(page, "Contributors")
        return [person for person in code_steps.read_contributors(page) if miss or person.username not in usernames]

    return project, Pick(
        target=people,
        near_miss=everyone,
        words={
            "history": history_of(project, only_main=only_main),
            "leave_out": f"Leave out anyone with the {' or the '.join(roles)} role in the project. {EVERY_ADDRESS}",
        },
        premises=_premises(world, project, roles, places),
        find=find,
    )


TOP_EMAIL = (
    "Take the person with the {rank} commits in {history}. Which email address is on most of those commits?"
    " {leave_out}",
    "Find the contributor with the {rank} commits in {history}, and give me the email address they commit with most"
    " often there. {leave_out}",
    "I want to write to whoever has the {rank} commits in {history}. Which email address do most of these carry?"
    " {leave_out}",
)


@template(family="gitlab-top-contributors", kind="answer", version=2, tags=[ERRAND])
def email_of_top_contributor(world: World, rng: Random) -> Task:
    """Read the mail address of the first or second contributor, apart from those who run the project."""
    place = rng.randrange(2)
    project, ranking = pick_contributors(world, rng, place + 1)
    usual, *others = ranking.target[place].identities
    is_clear = usual.commits > sum(other.commits for other in others)

    def solve(page: Page, miss: bool = False) -> Steps:
        email = (yield from ranking.find(page, miss))[place].email
        yield page.answer(email, evidence=[email])

    return Task(
        goal=draw_goal(rng, TOP_EMAIL, rank=("most", "second most")[place], **ranking.words),
        user=signed_in(world, rng).username,
        checks=[Answer(Text(usual.email), rivals=[person.identities[0].email for person in ranking.near_miss])],
        premises=[*ranking.premises, Require("one address is on most of their commits", is_clear)],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, miss=True),
    )


TOP_THREE = (
    "Name the top three contributors to {history} by number of commits, highest first. {leave_out}",
    "Who are the three people with the most commits in {history}? Give their full names, from first to third."
    " {leave_out}",
    "Rank the authors in {history} by commits, and list the names of the top three in order. {leave_out}",
)


@template(family="gitlab-top-contributors", kind="answer", version=2, tags=[ERRAND])
def top_three_contributors(world: World, rng: Random) -> Task:
    """List the leading contributors in order, apart from those who run the project."""
    project, ranking = pick_contributors(world, rng, 3)

    def solve(page: Page, miss: bool = False) -> Steps:
        people = yield from ranking.find(page, miss)
        names = [person.name for person in people[:3]]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=draw_goal(rng, TOP_THREE, **ranking.words),
        user=signed_in(world, rng).username,
        checks=[Answer(ListOf([person.name for person in ranking.target[:3]]))],
        premises=ranking.premises,
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, miss=True),
    )


TOP_FOLLOWERS = (
    "Who has the most commits in {history}, and how many followers do they have? {leave_out}",
    "Give me the full name and the follower count of the top contributor, by commits, to {history}. {leave_out}",
    "Find the person who committed most often to {history}. I need their name, and how many people follow them."
    " {leave_out}",
)


@template(family="gitlab-top-contributors", kind="answer", version=2, tags=[ERRAND])
def followers_of_top_contributor(world: World, rng: Random) -> Task:
    """Go from the top contributor, apart from those who run the project, to their profile, and read two facts."""
    project, ranking = pick_contributors(world, rng)
    leader = ranking.target[0]
    followers = len(world["gitlab"].find("follows", followed_id=leader.id))

    def solve(page: Page, miss: bool = False) -> Steps:
        name = (yield from ranking.find(page, miss))[0].name
        yield page.click("link", name, within=page.find("table"))
        tab = page.find("link", containing("Followers ")).name
        yield page.answer(f"name: {name}, followers: {tab.split()[-1]}", evidence=[name, tab])

    return Task(
        goal=draw_goal(rng, TOP_FOLLOWERS, **ranking.words),
        user=signed_in(world, rng).username,
        checks=[Answer(Record(name=Text(leader.name), followers=Number(followers)))],
        premises=ranking.premises,
        reads=[*whole_project(project), Rows("gitlab.follows", where=f"followed_id = {leader.id}")],
        solution=solve,
        decoy=partial(solve, miss=True),
    )


TOP_EMPLOYER = (
    "According to their profile, which organization does the person with the most commits in {history} belong to?"
    " {leave_out}",
    "Find the top contributor, by commits, to {history}. What organization does their profile name? {leave_out}",
    "Whoever has committed most to {history}: what organization is on their profile? {leave_out}",
)


@template(family="gitlab-top-contributors", kind="answer", version=2, tags=[ERRAND])
def organization_of_top_contributor(world: World, rng: Random) -> Task:
    """Read a fact from the profile of the top contributor, apart from those who run the project. It may be missing."""
    project, ranking = pick_contributors(world, rng)
    impossible = is_impossible(rng)
    employer, *others = draw_several(rng, organizations(), 3)
    leader = ranking.target[0]
    world["gitlab"].update("users", leader.id, organization="" if impossible else employer)
    for rival, other in zip((ranking.near_miss[0], ranking.target[1]), others, strict=True):
        refuse_owner(rival.username)
        world["gitlab"].update("users", rival.id, organization=other)

    def solve(page: Page, miss: bool = False) -> Steps:
        name = (yield from ranking.find(page, miss))[0].name
        yield page.click("link", name, within=page.find("table"))
        if not (found := steps.read_fact(page, "Organization")):
            yield page.give_up(evidence=[f"@{leader.username}"])
        yield page.answer(found, evidence=[found])

    return Task(
        goal=draw_goal(rng, TOP_EMPLOYER, **ranking.words),
        user=signed_in(world, rng).username,
        checks=[Answer(Text(None if impossible else employer), rivals=others)],
        premises=ranking.premises,
        reads=[*whole_project(project), Rows("gitlab.users", leader.id, columns=["organization"])],
        solution=solve,
        decoy=partial(solve, miss=True),
    )
