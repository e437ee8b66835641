"""Sharing a picture from one forum in another."""

from collections.abc import Callable
from functools import partial
from random import Random

from webenv.premises import Clause, Named, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Matcher, SameText
from webenv_sites.forum.listings import PAGE_SIZE
from webenv_sites.kit.pictures import picture_url
from webenv_tasks.forum.checks import naming, posted
from webenv_tasks.forum.rankings import BY_SCORE_OR_AGE, draw_post, open_picked
from webenv_tasks.forum.records import (
    HOME,
    forum_named,
    forums_with,
    member,
    posts,
    signed_in,
    some_post,
    standing,
    whole_forum,
)
from webenv_tasks.forum.steps import open_member, read_image_address, read_posts, read_submitter, submit_post
from webenv_tasks.kit import draw
from webenv_tasks.kit.matchers import link_to

FAMILY = "forum-repost-image"
CREDIT = "Photo by"


def _showing(post: Row) -> Matcher:
    return link_to(*(HOME + picture_url(post.picture, small) for small in (False, True)))


REPOST = (
    'Share the picture from {post} in f/{forum}. Use the image\'s own address as the link and "{title}" as the title.'
    ' The text is "{credit}" followed by the original poster\'s username.',
    'Make a link post in f/{forum}, titled "{title}", that points straight at the image file of {post}. For its text,'
    ' write "{credit}" and then the username of whoever posted the picture.',
    'Repost the image of {post} to f/{forum} as a link to the image itself. Title: "{title}". Credit it in the text'
    ' with just "{credit}" and the username of its poster.',
)
TITLES = ("Too good not to share", "Seen in another forum", "Borrowed, with credit", "This belongs here too")


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def repost_picture(world: World, rng: Random) -> Task:
    """Share a forum's leading picture in another forum, and credit its poster."""
    post = draw_post(
        world, rng, BY_SCORE_OR_AGE, forums=forums_with(world, "picture"), fits=lambda post, _: post.picture
    )
    forum = forum_named(world, "photography" if post.target.forum == "pics" else "pics")
    user = signed_in(world, rng, "id != ?", post.target.author_id)
    title = rng.choice(TITLES)

    def solve(page: Page, read_address: Callable[[Page], str] = read_image_address) -> Steps:
        yield from open_picked(page, post)
        author = read_submitter(page)
        credit = page.worked_out(f"{CREDIT} {author}", evidence=[CREDIT, author])
        yield from submit_post(page, forum.name, title, url=read_address(page), body=credit)

    return Task(
        goal=draw_goal(rng, REPOST, forum=forum.name, title=title, credit=CREDIT, **post.words),
        user=user.username,
        checks=[posted(user, forum, title, url=_showing(post.target), body=naming(CREDIT, post.target.author))],
        premises=post.premises,
        reads=[*whole_forum(post.target), *standing(user, forum.id)],
        solution=solve,
        decoy=partial(solve, read_address=lambda page: page.url),
    )


OF_MEMBER = (
    'Find the latest image post by "{name}". Share it in f/{forum} as a link post that points to the image\'s own'
    " address, under exactly the original title.",
    'Take the most recent picture that "{name}" submitted, and repost it to f/{forum}: the same title, and the address'
    " of the image file as the link.",
    'In f/{forum}, link straight to the image of the newest picture post by "{name}". Keep that post\'s title.',
)


@template(family=FAMILY, kind="mutate")
def repost_members_picture(world: World, rng: Random) -> Task:
    """Share a member's latest picture under its own title, though their latest post is no picture."""
    several = "SELECT author_id FROM posts WHERE picture IS NOT NULL GROUP BY 1 HAVING count(*) > 1"
    author = some_post(world, rng, f"picture IS NOT NULL AND author_id IN ({several})")
    theirs = posts(world, "p.author_id = ?", author.author_id)
    pictured = Selection(
        theirs[:PAGE_SIZE],
        {"image post|picture": lambda post: post.picture},
        result=lambda rows: rows[0],
        rank="latest|most recent|newest",
        presorted=True,
    )
    latest = draw(rng, pictured.rows[:1])
    forum = forum_named(world, "photography" if latest.forum == "pics" else "pics")
    user = member(world, rng, "id != ?", author.author_id)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_member(page, author.author)
        post = [post for post in read_posts(page) if page.has("image", within=post.article)][place]
        yield page.click(post.link)
        yield from submit_post(page, forum.name, post.link.name, url=read_image_address(page))

    return Task(
        goal=draw_goal(rng, OF_MEMBER, name=author.author, forum=forum.name),
        user=user.username,
        checks=[posted(user, forum, SameText(latest.title, quoted=False), url=_showing(latest))],
        premises=[
            Named("forum.users", username=author.author),
            pictured,
            Clause(author.author, latest, posts(world, "p.picture IS NOT NULL", limit=1)[0]),
            Ranked(post.created_at[:16] for post in pictured.rows),
            Require("there is an earlier picture", len(pictured.rows) > 1),
        ],
        solution=solve,
        decoy=partial(solve, place=1),
    )
