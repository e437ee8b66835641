"""Which issues a project has, and when. Commits name issues by number, so this is kept while the history is played."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from webenv.world.clock import START
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, say, words
from webenv_sites.gitlab.seed.mentions import Mentions
from webenv_sites.gitlab.seed.patches import Patch
from webenv_sites.kit.chance import moment, pick, shuffled
from webenv_sites.kit.dates import DAY, HOUR

_SOONEST_REPORT = 4 * DAY
"""A flaw is reported at most this long before it is mended."""


@dataclass(frozen=True)
class Idea:
    """An issue before it has a date. The texts are grammar patterns."""

    label: str
    facts: Mapping[str, str]
    title: str
    description: str
    reply: str
    other_words: tuple[str, ...] = ()
    """A title and a description that say the same."""

    @property
    def tone(self) -> str:
        return self.label if self.label in ("bug", "enhancement") else "other"

    def retold(self) -> "Idea":
        title, description = self.other_words
        return replace(self, title=title, description=description, other_words=(self.title, self.description))


@dataclass
class Issue:
    idea: Idea
    created_at: datetime
    closed_at: datetime | None = None
    number: int = 0
    original: "Issue | None" = None
    """The earlier one that it duplicates."""
    closer: User | None = None
    """Whoever brought its fix to main, with the merge request `via` or else with the commit `commit_id`."""
    via: str = ""
    commit_id: str | None = None
    is_closed_by_reference: bool = False


@dataclass(frozen=True)
class Fix:
    """How a change speaks of the issue that it solves."""

    issue: Issue
    words: str
    closes: bool


class Backlog:
    def __init__(self, rng: Random, project: Project, mentions: Mentions) -> None:
        self.mentions = mentions
        self._rng = rng
        self._project = project
        self._planned = sorted(_planned(rng, project), key=_creation)
        self._reported: list[Issue] = []

    def report(self, patch: Patch, now: datetime) -> Fix | None:
        """The flaw that a patch mends was reported shortly before. Reports keep their order, and so their numbers."""
        if not patch.report:
            return None
        earliest = max(self._project.busy_from, now - _SOONEST_REPORT, *map(_creation, self._reported[-1:]))
        facts = {**self._project.facts, "title": patch.report[0], "details": patch.report[1]}
        issue = Issue(Idea("bug", facts, "{title}", "{details}", "{bug_reply}"), moment(self._rng, earliest, now))
        self._reported.append(issue)
        issue.number = bisect_right(self._planned, issue.created_at, key=_creation) + len(self._reported)
        closes = self._rng.random() < 0.75
        return Fix(
            issue, say("{closing}" if closes else "{not_closing}", self._rng, {"number": str(issue.number)}), closes
        )

    def solve(self, fix: Fix, user: User, now: datetime, *, via: str = "", commit_id: str | None = None) -> None:
        """The fix has reached main. If it only mentions its issue, that is closed later by hand, or forgotten."""
        issue = fix.issue
        issue.closer = user
        issue.via = via
        issue.commit_id = commit_id
        issue.is_closed_by_reference = fix.closes
        by_hand = moment(self._rng, now + HOUR, now + 3 * DAY)
        if fix.closes:
            issue.closed_at = now + timedelta(seconds=1)
        elif by_hand < LATEST and self._rng.random() < 0.8:
            issue.closed_at = by_hand

    def related(self, patch: Patch, now: datetime) -> int | None:
        """The number of an open issue on the patch's subject. It is too old for a later report to change that."""
        settled = self._planned[: bisect_left(self._planned, now - _SOONEST_REPORT, key=_creation)]
        for place, issue in reversed(list(enumerate(settled))):
            is_open = issue.closed_at is None or issue.closed_at > now + DAY
            if is_open and "{thing" in issue.idea.title.lower() and issue.idea.facts["thing"] in patch.message:
                return self._number(place)
        return None

    def numbered(self) -> list[Issue]:
        """All of them, once the history is over."""
        for place, issue in enumerate(self._planned):
            issue.number = self._number(place)
        return sorted(self._planned + self._reported, key=lambda issue: issue.number)

    def _number(self, place: int) -> int:
        return place + 1 + bisect_left(self._reported, self._planned[place].created_at, key=_creation)


def _creation(issue: Issue) -> datetime:
    return issue.created_at


def _planned(rng: Random, project: Project) -> Iterator[Issue]:
    for idea in shuffled(rng, _ideas(rng, project))[: 11 + int(140 * project.size)]:
        since = project.busy_from if rng.random() < 0.7 else max(project.busy_from, START - 150 * DAY)
        issue = _dated(rng, idea.retold() if idea.other_words and rng.random() < 0.35 else idea, since)
        yield issue
        if idea.other_words and issue.created_at < LATEST - DAY and rng.random() < 0.08:
            again = _dated(rng, issue.idea.retold(), issue.created_at + HOUR, until=issue.closed_at)
            again.original = issue
            yield again


def _dated(rng: Random, idea: Idea, since: datetime, until: datetime | None = None) -> Issue:
    created_at = moment(rng, since, until or LATEST)
    closed_at = moment(rng, created_at + HOUR, created_at + pick(rng, (3, 20, 120)) * DAY)
    is_closed = closed_at < LATEST and rng.random() < (0.72 if created_at < START - 150 * DAY else 0.4)
    return Issue(idea, created_at, closed_at if is_closed else None)


def _ideas(rng: Random, project: Project) -> Iterator[Idea]:
    topics, own = project.topics(), words("issues")["own"]
    for group in words("issues")["groups"]:
        for title, description, reply, *other_words in group["issues"] if project.form in group["forms"] else ():
            for facts in topics if "{thing" in title.lower() else [pick(rng, topics)]:
                yield Idea(group["label"], facts, title, description, reply, tuple(other_words))
    if project.form != "site":
        for title in project.subject["bugs"]:
            yield Idea("bug", {**topics[0], "title": title}, *own["bug"])
        for wish in project.subject["wishes"]:
            yield Idea("enhancement", {**topics[0], "wish": wish}, *own["enhancement"])
