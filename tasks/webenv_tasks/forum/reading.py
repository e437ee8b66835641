"""Reading the posts at the head of a forum's list."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_evaluators import Answer, Bool, SetOf, Url
from webenv_tasks.forum.planting import later, plant_comment
from webenv_tasks.forum.rankings import (
    ACTIVE,
    BY_SCORE_OR_AGE,
    CONTROVERSIAL,
    HOT,
    NEWEST,
    TOP_OF_MONTH,
    draw_list,
    draw_posts,
    open_picked,
    pick_post,
    shortcuts,
)
from webenv_tasks.forum.records import (
    all_in_sight,
    bystander,
    comments_on,
    forums_with,
    member,
    posts,
    signed_in,
    whole_forum,
)
from webenv_tasks.forum.steps import read_comments, read_posts, read_submitter, visit_posts
from webenv_tasks.kit import draw

FAMILY = "forum-read-top-posts"
_ORDERS = (*BY_SCORE_OR_AGE, ACTIVE, CONTROVERSIAL)
_SITE_NAME = re.compile(r"\.example$")
_RECOMMENDS = re.compile(
    r"(?:It's|My recommendation:|I can't recommend|get hold of|The one I mean is|make time for)"
    r" ([A-Z][^.]+?) ?(?:, by | enough\.)"
)
_WARNS_OF = re.compile(
    r"(?:I'd love|high hopes for|sat down with|slogged through) ([A-Z][^.]+?) ?, (?:by|and I really) "
)
_ORGANIZATION = re.compile(r"(?:The organization is|the coordinator at|your name down with|mean a lot to) ([^.]+?) ?, ")

LINKS = (
    "Some of {posts} are link posts. What full addresses do those link to?",
    "Look at {posts}. For each one that is a link post, give me the outside URL that it points to.",
    "I want to read the articles behind {posts}. List their full URLs, skipping the posts that have no link.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def leading_links(world: World, rng: Random) -> Task:
    """List the addresses that a forum's leading link posts point to, which lists show only by their site."""

    def fits(leading: list[Row], runner_up: Row) -> bool:
        """No link is there twice, so an answer need not say whether to repeat one."""
        urls = [post.url for post in leading if post.url]
        return 2 <= len(links(leading)) == len(urls) < len(leading) and runner_up.url not in ("", *urls)

    def links(found: list[Row]) -> set[str]:
        return {post.url for post in found if post.url}

    leaders = draw_posts(world, rng, _ORDERS, count=rng.randint(3, 6), fits=fits, result=links)
    linking = Selection(leaders.target, {"link post|have no link": lambda post: post.url})

    def link_posts(page: Page, count: int) -> list[int]:
        listed = read_posts(page)[:count]
        return [place for place, post in enumerate(listed) if page.has("link", _SITE_NAME, within=post.article)]

    def solve(page: Page, count: int = len(leaders.target)) -> Steps:
        yield from leaders.find(page)
        address = re.compile("^https://")
        urls = yield from visit_posts(page, link_posts(page, count), lambda page: page.find("link", address).name)
        yield page.answer("\n".join(urls), evidence=urls)

    def by_following_them(page: Page) -> Steps:
        yield from leaders.find(page)
        urls = []
        for place in link_posts(page, len(leaders.target)):
            yield page.click("link", _SITE_NAME, within=read_posts(page)[place].article)
            urls.append(page.find("StaticText", re.compile("^https://")).name)
            yield GoBack()
        yield page.answer(", ".join(urls), evidence=urls)

    return Task(
        goal=draw_goal(rng, LINKS, **leaders.words),
        user=signed_in(world, rng).username,
        checks=[Answer(SetOf([post.url for post in linking.rows], of=Url))],
        premises=[*leaders.premises, linking],
        reads=whole_forum(leaders.target[0]),
        solution=solve,
        other_solutions=[by_following_them],
        decoy=partial(solve, count=len(leaders.target) + 1),
    )


def _subjects(found: Sequence[Row], *kinds: str) -> list[str]:
    return list(dict.fromkeys(post.subject for post in found if post.kind in kinds))


def _are_understood(found: Sequence[Row]) -> bool:
    """Whether their subjects are known. In a shift, an earlier errand may have planted a post that has none."""
    return not given_user() or all(post.kind for post in found)


def _plant_early_comment(world: World, rng: Random, post: Row, author: Row, body: str) -> None:
    """It comes before the post's last comment, if there is one, so that the Active list keeps its order."""
    when = later(rng, post.created_at, 10)
    when = min(when, post.active_at) if post.comment_count else when
    plant_comment(world, post, author, body, when=when, score=rng.randint(0, 4))


def _answer_from_posts(page: Page, places: list[int], *sentences: re.Pattern[str]) -> Steps:
    """Read these posts of the open list, and answer with what such sentences name."""
    texts = yield from visit_posts(page, places, lambda page: page.find("article").text)
    names = list(dict.fromkeys(name for text in texts for sentence in sentences for name in sentence.findall(text)))
    yield page.answer("\n".join(names), evidence=names)


RECOMMENDED = (
    "Read {posts}, ignoring the comments. Which titles do the posters themselves recommend?",
    "In some of {posts}, the poster recommends one work by name. List those works' titles, and none that only come"
    " up in comments.",
    "Going by the posts' own text and not their comments, which titles are recommended in {posts}?",
)
ASIDES = (
    "I recommend *{work}* just as warmly.",
    "Good choice. My own recommendation would be *{work}*.",
    "If this is your sort of thing, do yourself a favor and get hold of *{work}*.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def recommended_works(world: World, rng: Random) -> Task:
    """List the books, films or games that leading posts recommend, and not those that they warn against."""

    def recommended(found: list[Row]) -> set[str]:
        return set(_subjects(found, "recommendation"))

    def fits(leading: list[Row], runner_up: Row) -> bool:
        liked, disliked = (_subjects(leading, kind) for kind in ("recommendation", "letdown"))
        return len(liked) >= 2 and bool(disliked) and set(liked).isdisjoint(disliked) and _are_understood(leading)

    count = rng.randint(4, 9)
    forums = forums_with(world, "recommendation")
    leaders = draw_posts(world, rng, _ORDERS, count=count, forums=forums, fits=fits, result=recommended)
    praise = Selection(leaders.target, {"recommend": lambda post: post.kind == "recommendation"})
    liked = _subjects(praise.rows, "recommendation")
    works = _subjects(posts(world, "p.forum_id = ?", leaders.target[0].forum_id), "recommendation")
    aside = draw(rng, [work for work in works if all(work != post.subject for post in leaders.target)])
    post = draw(rng, [each for each in praise.rows if each.comment_count])
    _plant_early_comment(world, rng, post, bystander(world, rng, post), draw(rng, ASIDES).format(work=aside))

    def solve(page: Page, sentences: Sequence[re.Pattern[str]] = (_RECOMMENDS,)) -> Steps:
        places = yield from leaders.find(page)
        yield from _answer_from_posts(page, places, *sentences)

    return Task(
        goal=draw_goal(rng, RECOMMENDED, **leaders.words),
        user=signed_in(world, rng).username,
        checks=[Answer(SetOf(liked), rivals=_subjects(leaders.target, "letdown"))],
        premises=[*leaders.premises, praise, Clause("comments", liked, [*liked, aside])],
        reads=whole_forum(leaders.target[0]),
        solution=solve,
        decoy=partial(solve, sentences=(_RECOMMENDS, _WARNS_OF)),
    )


VOLUNTEERS = (
    "Which organizations are asking for volunteers in {posts}?",
    "I have some time to give. Among {posts}, some call for volunteers: what are those organizations called?",
    "Go through {posts} and list the organizations that need volunteers.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def volunteer_groups(world: World, rng: Random) -> Task:
    """Name the organizations behind a town forum's leading calls for volunteers."""

    def groups(found: list[Row]) -> set[str]:
        return set(_subjects(found, "volunteers"))

    def fits(leading: list[Row], runner_up: Row) -> bool:
        """No organization asks twice, so an answer need not say whether to repeat one, or also says that it is full."""
        asking = groups(leading)
        is_clear = asking.isdisjoint(_subjects(leading, "thanks")) and _are_understood(leading)
        return is_clear and 2 <= len(asking) == sum(post.kind == "volunteers" for post in leading) <= 5

    count = rng.randint(6, 12)
    forums = forums_with(world, "volunteers", least=5)
    leaders = draw_posts(world, rng, _ORDERS, count=count, forums=forums, fits=fits, result=groups)
    calls = Selection(leaders.target, {"volunteers": lambda post: post.kind == "volunteers"})

    def solve(page: Page, most: int | None = None) -> Steps:
        places = yield from leaders.find(page)
        yield from _answer_from_posts(page, places[:most], _ORGANIZATION)

    return Task(
        goal=draw_goal(rng, VOLUNTEERS, **leaders.words),
        user=signed_in(world, rng).username,
        max_steps=50,
        checks=[Answer(SetOf([post.subject for post in calls.rows]), rivals=_subjects(leaders.target, "thanks"))],
        premises=[*leaders.premises, calls],
        reads=whole_forum(leaders.target[0]),
        solution=solve,
        decoy=partial(solve, most=leaders.target.index(calls.rows[0]) + 1),
    )


TOOK_PART = (
    "Has the author of {post} written any comment or reply under it?",
    "Open {post}. Did the person who submitted it also take part in its comments?",
    "Check the discussion of {post}: is any of the comments or replies by the post's own author?",
)
AFTERWORDS = (
    "I will be around if anyone has questions about this.",
    "Sorry if this has come up before. I did look.",
    "Heading out for a bit, but I'll read everything later.",
)


def _took_part(world: World, post: Row) -> bool:
    return any(comment.shows and comment.author_id == post.author_id for comment in comments_on(world, post))


def _reverse_part(world: World, rng: Random, post: Row) -> None:
    """Take the author out of the post's discussion, or bring them in."""
    if _took_part(world, post):
        own = {"post_id": post.id, "author_id": post.author_id}
        world["forum"].update("comments", own, author_id=bystander(world, rng, post).id)
    else:
        (author,) = world["forum"].find("users", id=post.author_id)
        _plant_early_comment(world, rng, post, author, draw(rng, AFTERWORDS))


@template(family=FAMILY, kind="answer", version=2)
def author_took_part(world: World, rng: Random) -> Task:
    """Say whether a post's author commented on it, where the next post's author did the opposite."""
    truth = rng.random() < 0.5

    def fits(leading: list[Row], runner_up: Row) -> bool:
        (post,) = leading
        return post.comment_count >= 4 and all_in_sight(comments_on(world, post)) and _took_part(world, post) == truth

    ranking, (first,), runner_up = draw_list(world, rng, (NEWEST, HOT, ACTIVE, TOP_OF_MONTH), fits=fits)
    # There are only two answers, so every post that a shortcut leads to must be made to give the other one.
    for near_miss in (runner_up, *(found[0] for found in shortcuts(world, ranking, [first]).values())):
        if _took_part(world, near_miss) == truth:
            _reverse_part(world, rng, near_miss)
    post = pick_post(world, ranking, first, runner_up, lambda found: "Yes" if _took_part(world, found[0]) else "No")

    def solve(page: Page, miss: bool = False) -> Steps:
        yield from open_picked(page, post, miss)
        author = read_submitter(page)
        commenters = [comment.author.name for comment in read_comments(page)]
        yield page.answer("Yes" if author in commenters else "No", evidence=[author, *commenters])

    return Task(
        goal=draw_goal(rng, TOOK_PART, **post.words),
        user=member(world, rng).username,
        checks=[Answer(Bool(truth))],
        premises=[*post.premises, Require("it still leads", ranking.first(world, first.forum_id, 1)[0].id == first.id)],
        solution=solve,
        decoy=partial(solve, miss=True),
    )
