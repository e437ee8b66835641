"""Votes, subscriptions, messages and blocks that depend on what pictures show."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Absent, Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Inserted
from webenv_sites.kit.money import dollars
from webenv_sites.kit.pictures import Tagged, Traits, picture_file
from webenv_tasks.forum.checks import messaged, voted
from webenv_tasks.forum.steps import message_from_profile, vote
from webenv_tasks.forum.visual_albums import THINGS, contest_album, entry_of, hang, member_album, viewer
from webenv_tasks.kit import is_impossible
from webenv_tasks.kit.pictures import CLEAR_COLORS, SCENE_WORDS, distinct_colors, near_misses, patterned, visual

VOTE = (
    "{Vote} each of {album} whose picture shows exactly {count} objects, and no other.",
    "Go through {album}, and {vote} those with exactly {count} things in the photo.",
    "Among {album}, {vote} every one that pictures a group of exactly {count} items. Leave the rest alone.",
)


@template(family="forum-visual-vote", kind="mutate", tags=visual("count"), version=2)
def vote_by_count(world: World, rng: Random) -> Task:
    """Vote on the posts that show a number of objects."""
    user, album = viewer(world, rng), member_album(world, rng, ["pics"] * rng.randint(6, 9))
    count, value, more = rng.randint(2, 5), rng.choice((1, -1)), rng.randint(1, 2)
    target, other, *rest = entries = album.cast(rng)
    counts = [count, count + 1, *[count] * more, *rng.choices([n for n in range(1, 7) if n != count], k=len(rest))]
    things = zip(rng.sample(THINGS, len(entries)), counts, strict=False)
    hang(world, entries, [Traits(kind, rng.choice(CLEAR_COLORS), count=number) for kind, number in things])
    fitting = [target, *rest[:more]]

    def solve(page: Page, chosen: Sequence[Row] = fitting) -> Steps:
        yield from album.show(page)
        for post in chosen:
            yield from vote(page, entry_of(page, post), value)

    def on_their_pages(page: Page) -> Steps:
        yield from album.show(page)
        for post in fitting:
            yield page.click("link", post.title)
            yield page.click("button", verb.title())
            yield GoBack()

    verb = "upvote" if value > 0 else "downvote"
    return Task(
        goal=draw_goal(rng, VOTE, album=album, count=count, vote=verb, Vote=verb.title()),
        user=user.username,
        max_steps=40,
        checks=voted(world, user, "post", fitting, value),
        premises=[
            album.premise,
            Selection(album.as_listed(entries, counts), {f"exactly {count}": lambda n: n == count}),
        ],
        solution=solve,
        other_solutions=[on_their_pages],
        decoy=partial(solve, chosen=[other, *fitting[1:]]),
    )


SUBSCRIBE = (
    "One of {album} shows an object that is mainly {color}. Subscribe me to the forum that it was posted in.",
    "Subscribe to the forum that has the picture of a {color} object among {album}.",
    "Look at the photos in {album}, find the one whose subject is {color}, and have me follow that post's forum.",
)
SUBJECTS = {
    "camping": "tent",
    "coffee": "mug",
    "cycling": "helmet",
    "gardening": "watering can",
    "guitar": "guitar",
    "hiking": "backpack",
    "knitting": "socks",
    "pottery": "teapot",
    "travel": "suitcase",
    "woodworking": "table",
}


@template(family="forum-visual-subscribe", kind="mutate", tags=visual("color"), version=2)
def subscribe_by_picture(world: World, rng: Random) -> Task:
    """Subscribe to the forum in which a member showed something of a colour."""
    user, impossible = viewer(world, rng), is_impossible(rng)
    album, colors = member_album(world, rng, rng.sample(list(SUBJECTS), rng.randint(5, 6))), distinct_colors(rng, 7)
    target, other, *_ = entries = album.cast(rng)
    shown = colors[1:] if impossible else colors
    hang(
        world,
        entries,
        [Traits(SUBJECTS[post.forum], color, scene="room") for post, color in zip(entries, shown, strict=False)],
    )
    colored = Selection(album.as_listed(entries, shown), {colors[0]: lambda color: color == colors[0]})

    def solve(page: Page, post: Row = target) -> Steps:
        yield from album.open(page, post)
        yield page.click("button", "Subscribe")

    subscribed = Inserted("forum.subscriptions", user_id=user.id, forum_id=target.forum_id)
    return Task(
        goal=draw_goal(rng, SUBSCRIBE, album=album, color=colors[0]),
        user=user.username,
        checks=[Impossible() if impossible else subscribed],
        premises=[
            album.premise,
            *([] if impossible else [colored]),
            *(Absent("forum.subscriptions", user_id=user.id, forum_id=p.forum_id) for p in entries),
        ],
        solution=album.give_up if impossible else solve,
        decoy=partial(solve, post=other),
    )


MESSAGE = (
    'Each of {album} has a photo with a price tag. Message the member whose tag shows the {extreme} price: "{text}"',
    'Compare the price tags pictured in {album}, and send the private message "{text}" to whoever posted the'
    " {extreme} one.",
    'Among {album}, find the {extreme} price on a tag. Write privately to its poster, saying "{text}"',
)
QUESTIONS = ("Which shop was that?", "Would you sell it to me?", "Did they have any more?")
FINDS = ("lamp", "chair", "clock", "teapot", "camera", "jacket", "toaster", "watch", "kettle", "speaker")


@template(family="forum-visual-message", kind="mutate", tags=visual("text"), version=2)
def message_by_price_tag(world: World, rng: Random) -> Task:
    """Message the member whose find has the lowest or the highest price on its tag."""
    user, lowest, text = viewer(world, rng), rng.random() < 0.5, rng.choice(QUESTIONS)
    album = contest_album(world, rng, "thriftfinds", rng.choice(("Thriftathon", "Rummagefest", "Bargainpalooza")))
    target, other, *_ = entries = album.cast(rng)
    prices = sorted(rng.sample(range(300, 4000, 25), len(entries)), reverse=not lowest)
    photos = [Traits(kind, rng.choice(CLEAR_COLORS), scene="table") for kind in rng.sample(FINDS, len(entries))]
    hang(world, entries, [Tagged(photo, dollars(cents)) for photo, cents in zip(photos, prices, strict=True)])

    def solve(page: Page, post: Row = target) -> Steps:
        yield from album.show(page)
        yield page.click(entry_of(page, post).author)
        yield from message_from_profile(page, text)

    return Task(
        goal=draw_goal(rng, MESSAGE, album=album, extreme="lowest" if lowest else "highest", text=text),
        user=user.username,
        max_steps=40,
        checks=[messaged(user, target.author_id, text)],
        premises=[
            Ranked(prices, lowest=lowest),
            Selection(album.as_listed(entries, prices), result=min if lowest else max, rank="whose tag|lowest|highest"),
            *(Absent("forum.messages", sender_id=post.author_id, recipient_id=user.id) for post in entries),
        ],
        solution=solve,
        decoy=partial(solve, post=other),
    )


BLOCK = (
    "Someone passed off this photo of mine as their own, in one of {album}. Block them.",
    "Find exactly this picture among {album}, and block the member who posted it.",
    "This is my photo, and it was entered without asking in one of {album}. Put that poster on my block list.",
)


@template(family="forum-visual-account", kind="mutate", tags=visual("match"), version=2)
def block_by_picture(world: World, rng: Random) -> Task:
    """Block whoever posted the goal's very picture. Others differ in the scene, the colour or the pattern alone."""
    user, (scene, elsewhere) = viewer(world, rng), rng.sample(list(SCENE_WORDS), 2)
    album = contest_album(world, rng, "pics", rng.choice(("Lensathon", "Shutterfest", "Snaptacular")))
    target, other, *_ = entries = album.cast(rng)
    wanted = replace(patterned(rng, rng.choice(("umbrella", "teapot", "teddy bear", "suitcase"))), scene=scene)
    photos = [wanted, replace(wanted, scene=elsewhere), *near_misses(rng, wanted, len(entries))]
    hang(world, entries, photos)

    def solve(page: Page, post: Row = target) -> Steps:
        yield from album.show(page)
        yield page.click(entry_of(page, post).author)
        yield page.click("button", "Block")

    return Task(
        goal=draw_goal(rng, BLOCK, album=album),
        goal_images=[picture_file(wanted)],
        user=user.username,
        checks=[Inserted("forum.blocks", user_id=user.id, blocked_id=target.author_id)],
        premises=[Selection(album.as_listed(entries, photos), {"this picture|photo": lambda photo: photo == wanted})],
        solution=solve,
        decoy=partial(solve, post=other),
    )
