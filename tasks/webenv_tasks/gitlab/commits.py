"""Counting the commits in a repository's history."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import partial
from random import Random

from webenv.premises import Clause, Named, Premise, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number
from webenv_sites.gitlab.git import Commit
from webenv_sites.gitlab.identities import accounts_of
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.authorship import EVERY_ADDRESS
from webenv_tasks.gitlab.records import ACTIVE, every_commit, log, projects, signed_in, whole_project
from webenv_tasks.gitlab.words import history_of
from webenv_tasks.kit import Period, day_of, days_between, draw, draw_several, month_of, spoken, year_of
from webenv_tasks.kit.owner import refuse_owner

MERGES_COUNT = "Merge commits count too."
COUNTS_ON_A_DAY = range(2, 8)


class Log:
    """Some commits, and whose they are."""

    def __init__(self, world: World, commits: Sequence[Commit]) -> None:
        self.commits = commits
        self._accounts = accounts_of(world["gitlab"], (commit.author_email for commit in commits))

    def name_of(self, commit: Commit) -> str:
        """That of its account, and empty if it has none."""
        account = self._accounts.get(commit.author_email)
        return str(account.name) if account else ""

    def counted(self, names: Sequence[str], period: Period) -> Selection[Commit]:
        conditions = {
            " and ".join(names): lambda commit: self.name_of(commit) in names,
            str(period): lambda commit: commit.authored_at in period,
        }
        return Selection(self.commits, conditions, result=len)

    def has_doubtful(self, names: Sequence[str], period: Period) -> bool:
        """Whether a commit of that period bears one of the names, but is linked to no account."""
        unlinked = (commit for commit in self.commits if not self.name_of(commit))
        return any(commit.author_name in names and commit.authored_at in period for commit in unlinked)

    def per_day(self) -> dict[date, Counter[str]]:
        """How many commits each account has on each day."""
        days: dict[date, Counter[str]] = defaultdict(Counter)
        for commit in filter(self.name_of, self.commits):
            days[day_of(commit.authored_at)][self.name_of(commit)] += 1
        return days

    def working_days(self) -> dict[str, list[date]]:
        """The days on which each account committed, in order, less its first and its last."""
        days = defaultdict(list)
        for day, names in sorted(self.per_day().items()):
            for name in names:
                days[name].append(day)
        return {name: own[1:-1] for name, own in days.items() if len(own) > 2}


def counting_premises(on_main: Log, names: Sequence[str], period: Period) -> list[Premise]:
    meant = on_main.counted(names, period)
    without = {name: sum(on_main.name_of(commit) != name for commit in meant.rows) for name in names}
    return [
        meant,
        Require("the site links all that bears these names", not on_main.has_doubtful(names, period)),
        *(Clause(name, right=meant.result, without=without[name]) for name in names),
        *(Named("gitlab.users", name=name) for name in names),
    ]


def stretch(rng: Random, days: Sequence[date]) -> Period:
    """From one working day to another, so that there are commits on each bound and beyond it."""
    first, last = sorted(draw_several(rng, days, 2))
    return days_between(first, last)


def counting_task(
    world: World, rng: Random, project: Row, names: Sequence[str], period: Period, wordings: Sequence[str]
) -> Task:
    refuse_owner(*(person.username for name in names for person in world["gitlab"].find("users", name=name)))
    on_main = Log(world, log(world, project))
    meant = on_main.counted(names, period)

    def solve(page: Page, period: Period | None = period) -> Steps:
        yield from steps.open_project(page, project, "Contributors")
        emails = [identity.email for identity in code_steps.read_identities(page) if identity.name in names]
        yield from steps.open_section(page, "Commits")
        found = []
        for email in emails:
            yield from code_steps.filter_commits(page, email, period)
            found.append(code_steps.commits_found(page))
        yield page.answer(str(sum(int(text.split()[0]) for text in found)), evidence=found)

    anywhere = Log(world, every_commit(world, project))
    only_main = anywhere.counted(names, period).rows != meant.rows or anywhere.has_doubtful(names, period)
    history = history_of(project, only_main=only_main)
    goal = draw_goal(rng, wordings, who=" and ".join(names), history=history, period=period)
    if any(commit.merged_id for commit in meant.rows):
        goal = goal.then(MERGES_COUNT)
    if any(commit.author_name not in names for commit in meant.rows):
        goal = goal.then(EVERY_ADDRESS)
    return Task(
        goal=goal,
        user=signed_in(world, rng).username,
        checks=[Answer(Number(len(meant.rows)))],
        premises=counting_premises(on_main, names, period),
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, period=None),
    )


COUNT = (
    "How many commits in {history} did {who} make {period}?",
    "In the history of {history}, count the commits authored by {who} {period}.",
    "Looking at {history}, what is the number of commits by {who} {period}?",
)
COUNT_TOGETHER = (
    "How many commits in {history} did {who} make in total {period}?",
    "Add up the commits that {who} authored {period}, in the history of {history}.",
    "In {history}, what is the combined number of commits by {who} {period}?",
)


@template(family="gitlab-commit-counts", kind="answer", version=2, tags=[ERRAND])
def count_commits_on_day(world: World, rng: Random) -> Task:
    """Count one person's commits of a day on which someone else committed too."""
    # The answer is drawn first, since most days that fit have the same small one.
    count = draw(rng, COUNTS_ON_A_DAY)
    for project in draw_several(rng, projects(world, ACTIVE), 8):
        on_main = Log(world, log(world, project))
        options = [
            ([name], Period(day, day, f"on {spoken(day)}"))
            for day, counts in on_main.per_day().items()
            for name in sorted(counts)
            if len(counts) > 1 and counts[name] == count
        ]
        if options:
            return counting_task(world, rng, project, *draw(rng, options), COUNT)
    raise Redraw(f"missing: a day with {count} commits by one person")


@template(family="gitlab-commit-counts", kind="answer", version=2, tags=[ERRAND])
def count_commits_in_period(world: World, rng: Random) -> Task:
    """Count one person's commits of a month, a year or a stretch of days."""
    project = draw(rng, projects(world, ACTIVE))
    name, days = draw(rng, Log(world, log(world, project)).working_days().items())
    day = draw(rng, days)
    period = draw(rng, [month_of(day), year_of(day), stretch(rng, days)])
    return counting_task(world, rng, project, [name], period, COUNT)


@template(family="gitlab-commit-counts", kind="answer", version=2, tags=[ERRAND])
def count_commits_of_two(world: World, rng: Random) -> Task:
    """Add up two people's commits of a period."""
    project = draw(rng, projects(world, ACTIVE))
    days = Log(world, log(world, project)).working_days()
    names = draw_several(rng, days, 2)
    period = stretch(rng, sorted({day for name in names for day in days[name]}))
    return counting_task(world, rng, project, names, period, COUNT_TOGETHER)
