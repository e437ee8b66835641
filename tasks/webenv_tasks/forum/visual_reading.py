"""Reading and counting what a post's picture shows."""

import re
from functools import partial
from random import Random

from webenv.premises import Named, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template, twinned
from webenv.world import World
from webenv_evaluators import Answer, Inserted, Matcher, Number, Satisfies
from webenv_sites.kit.dates import MONTHS
from webenv_sites.kit.money import dollars
from webenv_sites.kit.pictures import Chart, Traits, Writing
from webenv_sites.kit.pictures.figures import CHART_STYLES
from webenv_tasks.forum.steps import open_post, write_comment
from webenv_tasks.forum.visual_albums import hang, member_album, viewer
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.kit.pictures import CLEAR_COLORS, cast, visual

FAMILY = "forum-visual-read"

COUNT = (
    "Across the pictures in {album}, how many {kind}s are there in all?",
    "Count every {kind} that can be seen in {album}. What is the total?",
    "Add up the {kind}s in all the photos of {album}, and leave out anything else that they show.",
)
COLLECTED = ("teapot", "teddy bear", "toy car", "umbrella", "guitar", "hat")


@template(family=FAMILY, kind="answer", tags=visual("count", "object"), version=2)
def count_objects(world: World, rng: Random) -> Task:
    """Add up the objects of one kind over a member's pictures."""
    album, (kind, *others) = member_album(world, rng, ["pics"] * rng.randint(5, 7)), rng.sample(COLLECTED, 3)
    entries = rng.sample(album.listed[1:], len(album.listed) - 1)
    # The first photo of the page has some of the objects and never all, so its count is not the total.
    entries.insert(2, album.listed[0])
    counts = [*twinned(rng, *rng.sample(range(2, 7), 2)), *(rng.randint(1, 6) for _ in entries[2:])]
    kinds = [kind, others[0], kind, others[1], *(rng.choice([kind, *others]) for _ in entries[4:])]
    photos = [
        Traits(each, rng.choice(CLEAR_COLORS), count=n, scene="room") for each, n in zip(kinds, counts, strict=True)
    ]
    hang(world, entries, photos)
    counted = Selection(
        album.as_listed(entries, photos),
        {f"{kind}|leave out": lambda photo: photo.kind == kind},
        result=lambda shown: sum(photo.count for photo in shown),
    )

    def solve(page: Page, number: int = counted.result) -> Steps:
        yield from album.show(page)
        yield page.answer(str(number), evidence=[post.title for post in album.posts])

    return Task(
        goal=draw_goal(rng, COUNT, album=album, kind=kind),
        checks=[Answer(Number(counted.result))],
        premises=[album.premise, counted],
        solution=solve,
        decoy=partial(solve, number=sum(counts)),
    )


CHART = (
    'According to the chart in the post "{title}", how many {noun} were there in {first} and {second} together?',
    'Open the post "{title}" and add up the {noun} that its chart gives for {first} and for {second}.',
    'The post "{title}" has a chart. What is the total number of {noun} for the two months {first} and {second}?',
)
CHARTS = {
    "books": ("Half a year of my reading, charted", "pages", "read", range(200, 990)),
    "birdwatching": ("I graphed six months at my feeder", "birds", "counted", range(30, 400)),
    "chess": ("My blitz habit in one chart", "games", "played", range(12, 180)),
    "baking": ("The bake sale tally, month by month", "cookies", "sold", range(60, 600)),
    "running": ("Six months at the track, plotted", "laps", "run", range(40, 320)),
}


@template(family=FAMILY, kind="answer", tags=visual("text"), version=2)
def read_chart(world: World, rng: Random) -> Task:
    """Add two months of a chart. At times the chart has neither."""
    forum, impossible, start = draw(rng, CHARTS), is_impossible(rng), rng.randint(0, 6)
    title, noun, verb, span = CHARTS[forum]
    months, values = list(MONTHS[start : start + 6]), rng.sample(span, 6)
    one, two, unasked = rng.sample(range(1, 6), 3)
    values[one], values[unasked] = twinned(rng, values[one], values[unasked])
    labels = tuple(month[:3] for month in months)
    chart = Chart(rng.choice(CHART_STYLES), f"{noun.title()} {verb} each month", labels, tuple(values))
    hang(world, member_album(world, rng, [forum], [title]).posts, [chart])
    asked = rng.sample([each for each in MONTHS if each not in months], 2) if impossible else [months[one], months[two]]
    first, second = sorted(asked, key=MONTHS.index)

    def solve(page: Page, total: int = values[one] + values[two]) -> Steps:
        yield from open_post(page, title)
        yield page.give_up(evidence=[title]) if impossible else page.answer(str(total), evidence=[title])

    return Task(
        goal=draw_goal(rng, CHART, title=title, noun=noun, first=first, second=second),
        checks=[Answer(Number(None if impossible else values[one] + values[two]))],
        premises=[Named("forum.posts", title=title)],
        solution=solve,
        decoy=partial(solve, total=values[unasked] + values[two]),
    )


RECEIPT = (
    'Comment on the post "{title}" with what its receipt shows for the {item}. Write only the amount.',
    'The picture in the post "{title}" is a receipt. Leave a comment there with just the price of the {item}.',
    'How much was paid for the {item} in the post "{title}"? Post the amount, and nothing else, as a comment on it.',
)
RECEIPTS = {
    "homerepair": ("What a small job really cost me", "Corner Hardware", "wood glue,sandpaper,hinges,primer,caulk"),
    "gardening": ("I only went in for one packet", "Greenacre Nursery", "compost,twine,gloves,trowel,tulip bulbs"),
    "baking": ("The true price of one birthday cake", "Millstone Market", "butter,vanilla,almonds,cocoa,cream"),
    "camping": ("Last stop before the trailhead", "Ridge Outfitters", "tent pegs,fuel,matches,rope,bug spray"),
}


def _just_the_amount(cents: int) -> Matcher:
    number = re.escape(dollars(cents).removeprefix("$"))
    pattern = rf"(?:US\$|\$|USD)? ?{number} ?(?:\$|USD|dollars)?\.?"
    return Satisfies(f"just {dollars(cents)}", lambda text: re.fullmatch(pattern, text.strip(' *"“”'), re.IGNORECASE))


@template(family="forum-visual-comment", kind="mutate", tags=visual("text"), version=2)
def comment_from_receipt(world: World, rng: Random) -> Task:
    """Comment with the price of one item on a pictured receipt."""
    user, forum = viewer(world, rng), draw(rng, RECEIPTS)
    title, store, goods = RECEIPTS[forum]
    topmost, *lower = sorted(goods.split(","))
    items = [*rng.sample(lower, len(lower)), topmost]
    price, other, *_ = prices = cast(rng, rng.sample(range(219, 1500, 10), len(items)))
    lines = [f"{item.capitalize()}\t{dollars(cents)}" for item, cents in zip(items, prices, strict=True)]
    (post,) = member_album(world, rng, [forum], [title]).posts
    hang(world, [post], [Writing("receipt", store, (*sorted(lines), f"TOTAL\t{dollars(sum(prices))}"))])

    def solve(page: Page, cents: int = price) -> Steps:
        yield from open_post(page, title)
        # The amount is read off the post's picture.
        yield from write_comment(page, page.worked_out(dollars(cents), evidence=[title, items[0]]))

    amount = _just_the_amount(price)
    return Task(
        goal=draw_goal(rng, RECEIPT, title=title, item=items[0]),
        user=user.username,
        checks=[Inserted("forum.comments", post_id=post.id, parent_id=None, author_id=user.id, body=amount)],
        premises=[Named("forum.posts", title=title)],
        solution=solve,
        decoy=partial(solve, cents=other),
    )
