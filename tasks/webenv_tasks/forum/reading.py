"""Reading the posts at the head of a forum's list."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Bool, SetOf, Url
from webenv_tasks.forum.rankings import ACTIVE, BY_SCORE_OR_AGE, HOT, NEWEST, TOP_OF_MONTH, Leaders, draw_leaders
from webenv_tasks.forum.records import all_in_sight, comments_on, forums_with, member
from webenv_tasks.forum.steps import open_leader, read_comments, read_posts, read_submitter, show_list, visit_posts

FAMILY = "forum-read-top-posts"
_SITE_NAME = re.compile(r"\.example$")

LINKS = (
    "Some of {posts} are link posts. What full addresses do those link to?",
    "Look at {posts}. For each one that is a link post, give me the outside URL that it points to.",
    "I want to read the articles behind {posts}. List their full URLs, skipping the posts that have no link.",
)


@template(family=FAMILY, kind="answer")
def leading_links(world: World, rng: Random) -> Task:
    """List the addresses that a forum's leading link posts point to, which lists show only by their site."""

    def fits(leaders: Leaders) -> bool:
        return 2 <= sum(bool(post.url) for post in leaders.posts) < len(leaders.posts) and bool(leaders.runner_up.url)

    leaders = draw_leaders(world, rng, BY_SCORE_OR_AGE, count=rng.randint(3, 6), fits=fits)

    def link_posts(page: Page, count: int) -> list[int]:
        posts = read_posts(page)[:count]
        return [place for place, post in enumerate(posts) if page.has("link", _SITE_NAME, within=post.article)]

    def solve(page: Page, count: int = len(leaders.posts)) -> Steps:
        yield from show_list(page, leaders)
        address = re.compile("^https://")
        urls = yield from visit_posts(page, link_posts(page, count), lambda page: page.find("link", address).name)
        yield page.answer("\n".join(urls), evidence=urls)

    def by_following_them(page: Page) -> Steps:
        yield from show_list(page, leaders)
        urls = []
        for place in link_posts(page, len(leaders.posts)):
            yield page.click("link", _SITE_NAME, within=read_posts(page)[place].article)
            urls.append(page.find("StaticText", re.compile("^https://")).name)
            yield GoBack()
        yield page.answer(", ".join(urls), evidence=urls)

    return Task(
        goal=rng.choice(LINKS).format(posts=leaders),
        user=member(world, rng).username,
        checks=[Answer(SetOf([post.url for post in leaders.posts if post.url], of=Url))],
        premises=[leaders.premise],
        solution=solve,
        other_solutions=[by_following_them],
        decoy=partial(solve, count=len(leaders.posts) + 1),
    )


def _subjects(posts: Sequence[Row], *kinds: str) -> list[str]:
    return list(dict.fromkeys(post.subject for post in posts if post.kind in kinds))


def _naming_subjects(leaders: Leaders, page: Page, *kinds: str) -> Steps:
    """Read the leading posts of these kinds, and answer with what they are about."""
    yield from show_list(page, leaders)
    places = [place for place, post in enumerate(leaders.posts) if post.kind in kinds]
    yield from visit_posts(page, places, lambda page: page.url)
    names = _subjects(leaders.posts, *kinds)
    yield page.answer("\n".join(names), evidence=names)


RECOMMENDED = (
    "Read {posts}, ignoring the comments. Which titles do the posters themselves recommend?",
    "In some of {posts}, the poster recommends one work by name. List those works' titles, and none that only come"
    " up in comments.",
    "Going by the posts' own text and not their comments, which titles are recommended in {posts}?",
)


@template(family=FAMILY, kind="answer")
def recommended_works(world: World, rng: Random) -> Task:
    """List the books, films or games that leading posts recommend, and not those that they warn against."""

    def fits(leaders: Leaders) -> bool:
        liked, disliked = (_subjects(leaders.posts, kind) for kind in ("recommendation", "letdown"))
        return len(liked) >= 2 and bool(disliked) and set(liked).isdisjoint(disliked)

    forums = forums_with(world, "recommendation")
    leaders = draw_leaders(world, rng, BY_SCORE_OR_AGE, count=rng.randint(4, 7), forums=forums, fits=fits)
    liked = _subjects(leaders.posts, "recommendation")
    return Task(
        goal=rng.choice(RECOMMENDED).format(posts=leaders),
        user=member(world, rng).username,
        checks=[Answer(SetOf(liked), rivals=_subjects(leaders.posts, "letdown"))],
        premises=[leaders.premise],
        solution=lambda page: _naming_subjects(leaders, page, "recommendation"),
        decoy=lambda page: _naming_subjects(leaders, page, "recommendation", "letdown"),
    )


VOLUNTEERS = (
    "Which organizations are asking for volunteers in {posts}? Name each once.",
    "I have some time to give. Among {posts}, some call for volunteers: what are those organizations called? No"
    " repeats, please.",
    "Go through {posts} and list the different organizations that need volunteers.",
)


@template(family=FAMILY, kind="answer")
def volunteer_groups(world: World, rng: Random) -> Task:
    """Name the organizations behind a town forum's leading calls for volunteers."""
    leaders = draw_leaders(
        world,
        rng,
        BY_SCORE_OR_AGE,
        count=rng.randint(6, 12),
        forums=forums_with(world, "volunteers", least=5),
        fits=lambda leaders: 2 <= len(_subjects(leaders.posts, "volunteers")) <= 5,
    )
    groups = _subjects(leaders.posts, "volunteers")

    def first_only(page: Page) -> Steps:
        yield from open_leader(page, leaders, [post.subject for post in leaders.posts].index(groups[0]))
        yield page.answer(groups[0], evidence=groups[:1])

    return Task(
        goal=rng.choice(VOLUNTEERS).format(posts=leaders),
        user=member(world, rng).username,
        checks=[Answer(SetOf(groups))],
        premises=[leaders.premise],
        solution=lambda page: _naming_subjects(leaders, page, "volunteers"),
        decoy=first_only,
    )


TOOK_PART = (
    "Has the author of {post} written any comment or reply under it?",
    "Open {post}. Did the person who submitted it also take part in its comments?",
    "Check the discussion of {post}: is any of the comments or replies by the post's own author?",
)


@template(family=FAMILY, kind="answer")
def author_took_part(world: World, rng: Random) -> Task:
    """Say whether a post's author commented on it, where the next post's author did the opposite."""
    truth = rng.random() < 0.5

    def took_part(post: Row) -> bool:
        return any(comment.author_id == post.author_id for comment in comments_on(world, post))

    def fits(leaders: Leaders) -> bool:
        post, other = leaders.post, leaders.runner_up
        in_sight = all(all_in_sight(comments_on(world, each)) for each in (post, other))
        return post.comment_count >= 4 and in_sight and took_part(post) == truth != took_part(other)

    leaders = draw_leaders(world, rng, (NEWEST, HOT, ACTIVE, TOP_OF_MONTH), fits=fits)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_leader(page, leaders, place)
        author = read_submitter(page)
        commenters = [comment.author.name for comment in read_comments(page)]
        yield page.answer("Yes" if author in commenters else "No", evidence=[author, *commenters])

    return Task(
        goal=rng.choice(TOOK_PART).format(post=leaders),
        user=member(world, rng).username,
        checks=[Answer(Bool(truth))],
        premises=[leaders.premise],
        solution=solve,
        decoy=partial(solve, place=1),
    )
