"""Posts that a goal describes by their place in a forum's list, such as "the 3 newest posts in f/books"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from random import Random

from webenv.clock import START, stamp
from webenv.premises import Premise, Ranked
from webenv.task import Redraw
from webenv.world import Row, World
from webenv_tasks.forum.records import open_forums, posts


@dataclass(frozen=True)
class Ranking:
    sort: str
    """The link that sorts the list this way."""
    column: str
    words: str
    period: str = ""
    days: int = 0

    @property
    def skips_pinned(self) -> bool:
        return self.sort == "Hot"

    def shown_value(self, post: Row) -> object:
        """Pages show times to the minute."""
        value = post[self.column]
        return value[:16] if isinstance(value, str) else value


def _top_of(period: str, days: int) -> Ranking:
    words = f"the {{count}}highest-scoring {{posts}} submitted to f/{{forum}} in the past {days} days"
    return Ranking("Top", "score", words, period, days)


NEWEST = Ranking("New", "created_at", "the {count}newest {posts} in f/{forum}")
TOP = Ranking("Top", "score", "the {count}highest-scoring {posts} of all time in f/{forum}")
TOP_OF_MONTH, TOP_OF_YEAR = _top_of("Past month", 30), _top_of("Past year", 365)
HOT = Ranking("Hot", "heat", "the first {count}unpinned {posts} on the Hot list of f/{forum}")
ACTIVE = Ranking("Active", "active_at", "the first {count}{posts} on the Active list of f/{forum}")
CONTROVERSIAL = Ranking(
    "Controversial", "controversy", "the first {count}{posts} on the all-time Controversial list of f/{forum}"
)
BY_SCORE = (TOP, TOP_OF_MONTH, TOP_OF_YEAR)
BY_SCORE_OR_AGE = (NEWEST, *BY_SCORE)


@dataclass(frozen=True)
class Leaders:
    """The first posts of one list. In a goal it reads as their description."""

    forum: Row
    ranking: Ranking
    posts: list[Row]
    runner_up: Row

    @property
    def post(self) -> Row:
        return self.posts[0]

    @property
    def premise(self) -> Premise:
        return Ranked(map(self.ranking.shown_value, [*self.posts, self.runner_up]), places=len(self.posts))

    def words(self, forum_name: str) -> str:
        count, noun = (f"{len(self.posts)} ", "posts") if len(self.posts) > 1 else ("", "post")
        return self.ranking.words.format(count=count, posts=noun, forum=forum_name)

    def __str__(self) -> str:
        return self.words(self.forum.name)


def draw_leaders(
    world: World,
    rng: Random,
    rankings: Sequence[Ranking],
    *,
    count: int = 1,
    forums: Iterable[Row] | None = None,
    fits: Callable[[Leaders], object] = lambda leaders: True,
) -> Leaders:
    """The first `count` posts of some forum's list, with no tie among them. Put their `premise` in the task."""
    lists = [(forum, ranking) for forum in (open_forums(world) if forums is None else forums) for ranking in rankings]
    for forum, ranking in rng.sample(lists, len(lists)):
        # The clock moves during an episode, and people count days differently: a day more or less may not matter.
        spans = (ranking.days + 1, ranking.days - 1) if ranking.days else (0,)
        readings = [_first(world, forum, ranking, days, count + 1) for days in spans]
        if len(readings[0]) > count and readings[0] == readings[-1]:
            leaders = Leaders(forum, ranking, readings[0][:count], readings[0][count])
            if leaders.premise.objection(world) is None and fits(leaders):
                return leaders
    raise Redraw("missing: no forum's list has such posts at its head")


def _first(world: World, forum: Row, ranking: Ranking, days: int, count: int) -> list[Row]:
    where = f"p.forum_id = ? AND p.created_at >= ? AND {'NOT p.pinned' if ranking.skips_pinned else '1'}"
    since = stamp(START - timedelta(days)) if days else ""
    return posts(world, where, forum.id, since, order=f"p.{ranking.column} DESC, p.id DESC", limit=count)
