"""Questions on a repository's history and its contributors."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Given, Named, Premise, Ranked
from webenv.solution import Page, Steps, containing
from webenv.task import Redraw, Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, ListOf, Number, Record, Text
from webenv_sites.gitlab.git import Contributor
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.records import OPEN_TO_ALL, account_of, contributors, log, projects, regular
from webenv_tasks.gitlab.words import organizations
from webenv_tasks.kit import Period, day_of, days_around, draw, draw_several, is_impossible, month_of, spoken, year_of

MERGES_COUNT = "Merge commits count too."


def active_project(world: World, rng: Random) -> Row:
    return draw(rng, projects(world, f"{OPEN_TO_ALL} AND last_merge_request_number >= 7"))


def counting_task(
    world: World, rng: Random, project: Row, names: Sequence[str], period: Period, wordings: Sequence[str]
) -> Task:
    in_period = [commit for commit in log(world, project) if commit.authored_at in period]
    own = Counter(commit.author_name for commit in in_period if commit.author_name in names)

    def solve(page: Page, period: Period | None = period) -> Steps:
        yield from steps.open_project(page, project, "Commits")
        found = []
        for name in names:
            yield from code_steps.filter_commits(page, name, period)
            found.append(code_steps.commits_found(page))
        yield page.answer(str(sum(int(text.split()[0]) for text in found)), evidence=found)

    ever = sum(commit.author_name in names for commit in log(world, project))
    question = rng.choice(wordings).format(who=" and ".join(names), project=project.path, period=period)
    return Task(
        goal=f"{question} {MERGES_COUNT}",
        user=regular(world, rng).username,
        checks=[Answer(Number(own.total()))],
        premises=[
            *(Named("gitlab.users", name=name) for name in names),
            Given("each committed then, and at other times too", len(own) == len(names) and 1 < own.total() < ever),
        ],
        solution=solve,
        decoy=partial(solve, period=None),
    )


COUNT = (
    "How many commits did {who} make {period} that are on the main branch of {project}?",
    "In the history of the main branch of {project}, count the commits authored by {who} {period}.",
    "Looking at the main branch of {project}, what is the number of commits by {who} {period}?",
)
COUNT_TOGETHER = (
    "How many commits did {who} make in total {period} that are on the main branch of {project}?",
    "Add up the commits that {who} authored {period}, in the history of the main branch of {project}.",
    "On the main branch of {project}, what is the combined number of commits by {who} {period}?",
)


@template(family="gitlab-commit-counts", kind="answer")
def count_commits_on_day(world: World, rng: Random) -> Task:
    """Count one person's commits of one day."""
    project = active_project(world, rng)
    commit = draw(rng, log(world, project))
    day = day_of(commit.authored_at)
    return counting_task(world, rng, project, [commit.author_name], Period(day, day, f"on {spoken(day)}"), COUNT)


@template(family="gitlab-commit-counts", kind="answer")
def count_commits_in_period(world: World, rng: Random) -> Task:
    """Count one person's commits of a month, a year or a stretch of days."""
    project = active_project(world, rng)
    commit = draw(rng, log(world, project))
    when = commit.authored_at
    period = draw(rng, [month_of(when), year_of(when), days_around(rng, when, reach=120)])
    return counting_task(world, rng, project, [commit.author_name], period, COUNT)


@template(family="gitlab-commit-counts", kind="answer")
def count_commits_of_two(world: World, rng: Random) -> Task:
    """Add up two people's commits of a period."""
    project = active_project(world, rng)
    commits = log(world, project)
    period = days_around(rng, draw(rng, commits).authored_at, reach=150)
    names = draw_several(rng, sorted({commit.author_name for commit in commits if commit.authored_at in period}), 2)
    return counting_task(world, rng, project, names, period, COUNT_TOGETHER)


def ranking(world: World, project: Row, places: int = 1) -> tuple[list[Contributor], list[Premise]]:
    """Main's contributors, and the premises that their first places are the same with merge commits or without."""
    people = contributors(world, project)
    if len(people) <= places:
        raise Redraw("missing: a runner-up")
    plain = Counter(commit.author_email for commit in log(world, project) if not commit.merged_id)
    leaders = [person.email for person in people[:places]]
    return people, [
        Ranked((person.commits for person in people), places=places),
        Ranked(plain.values(), places=places),
        Given("merges do not decide it", leaders == [email for email, _ in plain.most_common(places)]),
    ]


def upset_project(world: World, rng: Random) -> Row:
    """Mostly one whose owner is not its top contributor, so that its path does not give the answer away."""
    for project in draw_several(rng, projects(world, f"{OPEN_TO_ALL} AND last_merge_request_number >= 4"), 3):
        if account_of(world, contributors(world, project)[0]).id != project.owner_id:
            break
    return project


TOP_EMAIL = (
    "What is the email address of the person with the {rank} commits on the main branch of {project}?",
    "Find who has made the {rank} commits to the main branch of {project}, and give me the email address they commit"
    " with.",
    "I want to write to whoever has the {rank} commits on main in {project}. Which email address do their commits"
    " carry?",
)


@template(family="gitlab-top-contributors", kind="answer")
def email_of_top_contributor(world: World, rng: Random) -> Task:
    """Read the mail address of the first or second contributor."""
    project, place = active_project(world, rng), rng.randrange(2)
    people, premises = ranking(world, project, place + 1)

    def solve(page: Page, place: int = place) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        email = code_steps.read_contributors(page)[place].email
        yield page.answer(email, evidence=[email])

    return Task(
        goal=rng.choice(TOP_EMAIL).format(project=project.path, rank=("most", "second most")[place]),
        user=regular(world, rng).username,
        checks=[Answer(Text(people[place].email), rivals=[person.email for person in people])],
        premises=premises,
        solution=solve,
        decoy=partial(solve, place=1 - place),
    )


TOP_THREE = (
    "Name the top three contributors to the main branch of {project} by number of commits, highest first.",
    "Who are the three people with the most commits on main in {project}? Give their full names, from first to third.",
    "Rank the authors of the main branch of {project} by commits, and list the names of the top three in order.",
)


@template(family="gitlab-top-contributors", kind="answer")
def top_three_contributors(world: World, rng: Random) -> Task:
    """List the leading contributors in order."""
    project = active_project(world, rng)
    people, premises = ranking(world, project, 3)

    def solve(page: Page, places: Sequence[int] = (0, 1, 2)) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        names = [code_steps.read_contributors(page)[place].name for place in places]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=rng.choice(TOP_THREE).format(project=project.path),
        user=regular(world, rng).username,
        checks=[Answer(ListOf([person.name for person in people[:3]]))],
        premises=premises,
        solution=solve,
        decoy=partial(solve, places=(0, 1, 3)),
    )


TOP_FOLLOWERS = (
    "Who has the most commits on the main branch of {project}, and how many followers do they have?",
    "Give me the full name and the follower count of the top contributor, by commits, to main in {project}.",
    "Find the person who committed most often to the main branch of {project}. I need their name, and how many people"
    " follow them.",
)


@template(family="gitlab-top-contributors", kind="answer")
def followers_of_top_contributor(world: World, rng: Random) -> Task:
    """Go from the top contributor to their profile, and read two facts."""
    project = upset_project(world, rng)
    people, premises = ranking(world, project)
    followers = len(world["gitlab"].find("follows", followed_id=account_of(world, people[0]).id))

    def solve(page: Page, place: int = 0) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        name = code_steps.read_contributors(page)[place].name
        yield page.click("link", name, within=page.find("table"))
        tab = page.find("link", containing("Followers ")).name
        yield page.answer(f"name: {name}, followers: {tab.split()[-1]}", evidence=[name, tab])

    return Task(
        goal=rng.choice(TOP_FOLLOWERS).format(project=project.path),
        user=regular(world, rng).username,
        checks=[Answer(Record(name=Text(people[0].name), followers=Number(followers)))],
        premises=premises,
        solution=solve,
        decoy=partial(solve, place=1),
    )


TOP_EMPLOYER = (
    "According to their profile, which organization does the person with the most commits on main in {project} belong"
    " to?",
    "Find the top contributor, by commits, to the main branch of {project}. What organization does their profile name?",
    "Whoever has committed most to the main branch of {project}: what organization is on their profile?",
)


@template(family="gitlab-top-contributors", kind="answer")
def organization_of_top_contributor(world: World, rng: Random) -> Task:
    """Read a fact from the top contributor's profile, which may not state it."""
    project, impossible = upset_project(world, rng), is_impossible(rng)
    people, premises = ranking(world, project)
    first, second = (account_of(world, person) for person in people[:2])
    employer, other = draw_several(rng, organizations(), 2)
    world["gitlab"].update("users", first.id, organization="" if impossible else employer)
    world["gitlab"].update("users", second.id, organization=other)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        yield page.click("link", code_steps.read_contributors(page)[place].name, within=page.find("table"))
        if not (found := steps.read_fact(page, "Organization")):
            yield page.give_up(evidence=[f"@{first.username}"])
        yield page.answer(found, evidence=[found])

    return Task(
        goal=rng.choice(TOP_EMPLOYER).format(project=project.path),
        user=regular(world, rng).username,
        checks=[Answer(Text(None if impossible else employer), rivals=[other])],
        premises=premises,
        solution=solve,
        decoy=partial(solve, place=1),
    )
