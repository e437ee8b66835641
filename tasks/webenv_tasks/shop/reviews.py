"""Reading what reviewers wrote, and writing a review."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Named, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number, SetOf
from webenv_sites.kit import counted
from webenv_tasks.kit import draw, is_impossible, month_of, read_pages
from webenv_tasks.shop.checks import reviewed
from webenv_tasks.shop.listings import open_product, read_reviews, show_reviews_with
from webenv_tasks.shop.order_pages import look_up_items
from webenv_tasks.shop.records import (
    is_tidy,
    much_reviewed,
    products,
    products_in,
    purchases_of,
    regular,
    reviews_of,
    shelf,
    siblings,
)
from webenv_tasks.shop.selecting import Conditions, draw_selection
from webenv_tasks.shop.steps import list_orders, submit_review
from webenv_tasks.shop.words import COMPLAINTS, NICKNAMES, OPINIONS

LOOK_ALIKES = {"price": "appearance", "noise": "sound quality"}
"""Complaints that a reader might count as well, such as "It looks cheap" for the price."""


def naming(wanted: Sequence[Row], reviews: Sequence[Row]) -> Answer:
    others = [review.nickname for review in reviews if review not in wanted]
    return Answer(SetOf(review.nickname for review in wanted), rivals=others)


BY_STARS = (
    'Who gave "{name}" {stars} stars or fewer? I want the reviewers\' nicknames.',
    'List the nicknames of everyone whose review of "{name}" has no more than {stars} stars.',
    'Go through the reviews of "{name}". Which reviewers, by nickname, rated it {stars} stars or lower?',
)


@template(family="shop-review-reading", kind="answer", version=2, tags=[ERRAND])
def reviewers_by_stars(world: World, rng: Random) -> Task:
    """Name the reviewers who gave a product few stars."""
    product, reviews = much_reviewed(world, rng)
    given = {review.stars for review in reviews}
    # Someone gave just that many and someone fewer, so that the bound is neither strict nor exact.
    bounds = [most for most in (2, 3) if most in given and min(given) < most]

    def select(most: int) -> Selection[Row]:
        return Selection(reviews, {f"{most} stars": lambda review: review.stars <= most})

    most, chosen = draw_selection(world, rng, bounds, select, lambda chosen: len(chosen.rows) <= 8)

    def solve(page: Page, least: int = 1) -> Steps:
        yield from open_product(page, product.name)
        names = [each.nickname for each in (yield from read_pages(page, read_reviews)) if least <= each.stars <= most]
        yield page.answer("\n".join(names) or "None", evidence=names)

    def rating_by_rating(page: Page) -> Steps:
        yield from open_product(page, product.name)
        names = []
        for stars in range(1, most + 1):
            yield from show_reviews_with(page, stars)
            names += [review.nickname for review in read_reviews(page)]
        yield page.answer(", ".join(names), evidence=names)

    return Task(
        goal=draw_goal(rng, BY_STARS, name=product.name, stars=most),
        checks=[naming(chosen.rows, reviews)],
        premises=[chosen, Named("shop.products", name=product.name)],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        other_solutions=[rating_by_rating],
        decoy=partial(solve, least=most),
    )


COMPLAINING = (
    'Which reviewers of "{name}" complain about {topic}? Give their nicknames.',
    'Read the reviews of "{name}" and list, by nickname, everyone who finds fault with {topic}.',
    'Before I buy "{name}", I want to know who was unhappy about {topic}. What are those reviewers\' nicknames?',
)
_DISPUTED = """
SELECT product_id, topic FROM product_summaries JOIN reviews USING (product_id) JOIN review_topics ON review_id = id
WHERE review_count > 10 AND status = 'approved' AND product_id IN (SELECT id FROM products WHERE enabled)
GROUP BY 1, 2 HAVING sum(NOT praised) BETWEEN 2 AND 8 AND sum(praised) ORDER BY 1, 2
"""


@template(family="shop-review-reading", kind="answer", version=2, tags=[ERRAND])
def reviewers_complaining(world: World, rng: Random) -> Task:
    """Name the reviewers who fault one thing about a product, and not those who fault another or praise it."""
    disputed = draw(rng, [each for each in world["shop"].all(_DISPUTED) if each.topic in COMPLAINTS])
    (product,) = products(world, "p.id = ?", disputed.product_id)
    topic = disputed.topic
    reviews = reviews_of(world, product)
    remarks = [each for review in reviews for each in world["shop"].find("review_topics", review_id=review.id)]
    conditions: Conditions = {
        COMPLAINTS[topic]: lambda remark: remark.topic == topic,
        "complain|finds fault|unhappy": lambda remark: not remark.praised,
    }
    chosen = Selection(remarks, conditions, result=lambda found: {remark.review_id for remark in found})
    critics = [review for review in reviews if review.id in chosen.result]
    bystander = draw(rng, [review for review in reviews if review not in critics])
    look_alikes = [each for each in remarks if each.topic == LOOK_ALIKES.get(topic) and not each.praised]

    def solve(page: Page, named: Sequence[Row] = critics) -> Steps:
        yield from open_product(page, product.name)
        yield from read_pages(page, read_reviews)
        evidence = [text for review in named for text in (review.nickname, review.body)]
        yield page.answer("\n".join(review.nickname for review in named), evidence=evidence)

    return Task(
        goal=draw_goal(rng, COMPLAINING, name=product.name, topic=COMPLAINTS[topic]),
        checks=[naming(critics, reviews)],
        premises=[
            Named("shop.products", name=product.name),
            chosen,
            Require("no complaint could count either way", not look_alikes),
        ],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        decoy=partial(solve, named=[*critics, bystander]),
    )


AVERAGE = (
    'What average rating does the shop show for "{name}"?',
    'How many stars does "{name}" have on average, according to its page?',
    'Look up "{name}" and tell me the average customer rating that the shop shows for it.',
)


@template(family="shop-review-reading", kind="answer", tags=[ERRAND])
def average_rating(world: World, rng: Random) -> Task:
    """Read a product's average rating, which it lacks if nobody has reviewed it."""
    goods, impossible = products_in(world, shelf(world, rng)), is_impossible(rng)
    product = draw(rng, [each for each in goods if (each.review_count == 0 if impossible else each.review_count > 2)])
    sibling = draw(rng, [other for other in siblings(goods, product) if other.rating not in (None, product.rating)])

    def solve(page: Page, name: str = product.name) -> Steps:
        yield from open_product(page, name)
        if average := page.all("StaticText", re.compile(r"^[\d.]+ out of 5$")):
            yield page.answer(average[0].name.split()[0], evidence=[name, average[0].name])
        else:
            yield page.give_up(evidence=[name, "Nobody has reviewed this product yet."])

    return Task(
        goal=draw_goal(rng, AVERAGE, name=product.name),
        checks=[Answer(Number(product.rating))],
        premises=[Named("shop.products", name=product.name)],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        decoy=partial(solve, name=sibling.name),
    )


WRITE_REVIEW = (
    'Review the product from the {category} category that I ordered {month}: {stars}, nickname "{nickname}",'
    ' title "{title}", text "{body}"',
    'I ordered something from the {category} category {month}. Give it {stars} under the nickname "{nickname}",'
    ' with the title "{title}" and the review "{body}"',
    'As "{nickname}", submit a review with {stars} for the item from the {category} category that I ordered {month}.'
    ' Call it "{title}" and write "{body}"',
)


@template(family="shop-write-review", kind="mutate", version=2)
def review_purchase(world: World, rng: Random) -> Task:
    """Review a product that is described by its category and the month in which it was ordered."""
    customer, stars, nickname = regular(world, rng), rng.randint(1, 5), rng.choice(NICKNAMES)
    lines, (title, body) = purchases_of(world, customer), OPINIONS[stars]
    texts = {"nickname": nickname, "title": title, "body": body}

    def select(line: Row) -> Selection[Row]:
        month = month_of(line.day)
        conditions: Conditions = {
            line.category: lambda each: each.category == line.category,
            str(month): lambda each: each.day in month,
        }
        return Selection(lines, conditions, result=lambda found: found[0].product_id)

    def bought_with(line: Row) -> list[Row]:
        return [each for each in lines if each.day[:7] == line.day[:7]]

    def is_plain(chosen: Selection[Row]) -> bool:
        """One product fits, among a few that all have a page to show their category."""
        bought = bought_with(chosen.rows[0])
        return (
            len(chosen.rows) == 1 and len(bought) <= 8 and all(each.enabled and is_tidy(world, each) for each in bought)
        )

    line, chosen = draw_selection(world, rng, [each for each in lines if each.status == "complete"], select, is_plain)
    month = month_of(line.day)

    def review(page: Page, name: str) -> Steps:
        yield from open_product(page, name)
        yield page.click("DisclosureTriangle", "Write a review")
        yield from submit_review(page, stars, texts)

    def solve(page: Page) -> Steps:
        yield from list_orders(page, period=month)
        items = yield from look_up_items(page)
        yield from review(page, next(item.name for item in items if item.category == line.category))

    return Task(
        goal=draw_goal(rng, WRITE_REVIEW, category=line.category, month=month, stars=counted(stars, "star"), **texts),
        user=customer.username,
        # Enough to look up the category of every item.
        max_steps=35 + 4 * len(bought_with(line)),
        checks=[reviewed(customer, line.product_id, stars, texts)],
        premises=[chosen, Named("shop.products", name=line.name)],
        solution=solve,
        decoy=partial(review, name=bought_with(line)[0].name),
    )
