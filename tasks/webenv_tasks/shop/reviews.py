"""Reading what reviewers wrote, and writing a review."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.premises import Given, Named
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number, SetOf
from webenv_sites.kit import counted
from webenv_tasks.kit import draw, draw_several, is_impossible, month_of, read_pages
from webenv_tasks.shop.checks import COMPARING, reviewed
from webenv_tasks.shop.listings import open_product, read_reviews, show_reviews_with
from webenv_tasks.shop.records import much_reviewed, products_in, purchases_of, regular, shelf, siblings
from webenv_tasks.shop.steps import open_order, write_review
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


@template(family="shop-review-reading", kind="answer")
def reviewers_by_stars(world: World, rng: Random) -> Task:
    """Name the reviewers who gave a product few stars."""
    (product, reviews), most = much_reviewed(world, rng), rng.choice([2, 3])
    critics = [review for review in reviews if review.stars <= most]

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
        goal=rng.choice(BY_STARS).format(name=product.name, stars=most),
        checks=[naming(critics, reviews)],
        premises=[
            Named("shop.products", name=product.name),
            Given("a few did, with several ratings", len(critics) <= 8 and len({each.stars for each in critics}) > 1),
        ],
        solution=solve,
        other_solutions=[rating_by_rating],
        decoy=partial(solve, least=most),
    )


COMPLAINING = (
    'Which reviewers of "{name}" complain about {topic}? Give their nicknames.',
    'Read the reviews of "{name}" and list, by nickname, everyone who finds fault with {topic}.',
    'Before I buy "{name}", I want to know who was unhappy about {topic}. What are those reviewers\' nicknames?',
)


@template(family="shop-review-reading", kind="answer")
def reviewers_complaining(world: World, rng: Random) -> Task:
    """Name the reviewers who fault one thing about a product, and not those who fault another or praise it."""
    product, reviews = much_reviewed(world, rng)
    faults = "SELECT topic FROM review_topics WHERE review_id = ? AND NOT praised"
    faulted = {review: world["shop"].column(faults, review.id) for review in reviews}
    topic = draw(rng, [each for each in COMPLAINTS if 2 <= sum(each in topics for topics in faulted.values()) <= 8])
    critics = [review for review in reviews if topic in faulted[review]]
    bystander = draw(rng, [review for review in reviews if faulted[review] and review not in critics])

    def solve(page: Page, named: Sequence[Row] = critics) -> Steps:
        yield from open_product(page, product.name)
        yield from read_pages(page, read_reviews)
        evidence = [text for review in named for text in (review.nickname, review.body)]
        yield page.answer("\n".join(review.nickname for review in named), evidence=evidence)

    return Task(
        goal=rng.choice(COMPLAINING).format(name=product.name, topic=COMPLAINTS[topic]),
        checks=[naming(critics, reviews)],
        premises=[
            Named("shop.products", name=product.name),
            Given(
                "no complaint could count either way", all(LOOK_ALIKES.get(topic) not in x for x in faulted.values())
            ),
        ],
        solution=solve,
        decoy=partial(solve, named=[*critics, bystander]),
    )


AVERAGE = (
    'What average rating does the shop show for "{name}"?',
    'How many stars does "{name}" have on average, according to its page?',
    'Look up "{name}" and tell me the average customer rating that is shown for it.',
)


@template(family="shop-review-reading", kind="answer")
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
        goal=rng.choice(AVERAGE).format(name=product.name),
        checks=[Answer(Number(product.rating))],
        premises=[Named("shop.products", name=product.name)],
        permits=[COMPARING],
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


@template(family="shop-write-review", kind="mutate")
def review_purchase(world: World, rng: Random) -> Task:
    """Review a product that is described by its category and the month in which it was ordered."""
    customer, stars, nickname = regular(world, rng), rng.randint(1, 5), rng.choice(NICKNAMES)
    lines, (title, body) = purchases_of(world, customer), OPINIONS[stars]
    texts = {"nickname": nickname, "title": title, "body": body}
    line, other = draw_several(rng, [each for each in lines if each.status == "complete" and each.enabled], 2)
    month = month_of(line.day)
    alike = {each.product_id for each in lines if each.category == line.category and each.day in month}

    def solve(page: Page, line: Row = line) -> Steps:
        yield from open_order(page, line.number)
        yield from write_review(page, line.name, stars, texts)

    return Task(
        goal=rng.choice(WRITE_REVIEW).format(
            category=line.category, month=month, stars=counted(stars, "star"), **texts
        ),
        user=customer.username,
        max_steps=45,
        checks=[reviewed(customer, line.product_id, stars, texts)],
        premises=[
            Given("one product fits, and the other is another", len(alike) == 1 and other.product_id not in alike)
        ],
        solution=solve,
        decoy=partial(solve, line=other),
    )
