"""Counting reviews, and learning from what they say."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Absent, Clause, Premise, Ranked, Require, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number, SetOf, Text
from webenv_sites.kit.prose import series
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.planting import withhold_review
from webenv_tasks.admin.product_steps import list_reviews
from webenv_tasks.admin.reads import contact_details
from webenv_tasks.admin.records import (
    past_months,
    plainly_named,
    products,
    reviews_of,
    some_product,
    staff,
    widened,
    within,
)
from webenv_tasks.admin.selections import at_most, in_any_status, total
from webenv_tasks.admin.steps import answer_count, dates, having, narrow, open_list, open_row, search
from webenv_tasks.kit import (
    days_around,
    draw,
    draw_several,
    draw_valid,
    is_impossible,
    read_facts,
    read_table,
)
from webenv_tasks.shop.words import COMPLAINTS

_COMPLAINT_COUNTS = f"""
SELECT product_id, topic, count(*) AS n
FROM product_summaries CROSS JOIN reviews r USING (product_id) CROSS JOIN review_topics ON review_id = r.id
WHERE review_count BETWEEN 10 AND 19 AND rating < 3.9 AND NOT praised AND topic IN {tuple(COMPLAINTS)} GROUP BY 1, 2
"""
WORDS = (
    "zipper", "battery", "noise", "packaging", "stitching", "disappointed", "flimsy", "sturdy", "delivery", "bargain",
    "overpriced", "cord", "rust", "pockets", "instructions", "gift", "perfect", "comfortable", "recommend", "smell",
)  # fmt: skip
WITH_WORD = (
    'How many {reviews} have the exact word "{word}" in their title or text? Count them in any status.',
    'Count the {reviews}, whatever their status, that use the whole word "{word}" in the title or the text.',
    'I need the number of {reviews} whose title or text contains "{word}" as a word of its own. Every status counts.',
)


@template(family="admin-review-counts", kind="answer", version=2, tags=[ERRAND])
def count_reviews_with_word(world: World, rng: Random) -> Task:
    """Count the reviews that use a word, perhaps only those with few stars."""
    word, other = draw_several(rng, WORDS, 2)
    most = rng.choice([2, 3, 5])
    using = "id IN (SELECT rowid FROM review_search(?))"
    withhold_review(world, rng, f"{using} AND stars <= ?", word, most)
    sql = f"SELECT stars, status, count(*) AS n FROM reviews WHERE {using} GROUP BY 1, 2"
    conditions = at_most(most) if most < 5 else {}
    found, other_found = (Selection(world["shop"].all(sql, each), conditions, result=total) for each in (word, other))

    def solve(page: Page, word: str = word) -> Steps:
        yield from search(page, "Reviews", word)
        if most < 5:
            yield from narrow(page, {"Stars to": most})
        yield from answer_count(page)

    reviews = f"reviews with {most} stars or fewer" if most < 5 else "reviews"
    return Task(
        goal=draw_goal(rng, WITH_WORD, reviews=reviews, word=word),
        user=staff(world, rng, "reviews"),
        checks=[Answer(Number(found.result))],
        premises=[
            found,
            in_any_status(found.rows, total),
            Clause(f'"{word}"', found.result, other_found.result),
            Require("several use it", found.result > 1),
            Settled(word, because="it is a word to search for, and names nothing"),
        ],
        reads=[Rows("shop.reviews", columns=["stars", "title", "body"])],
        solution=solve,
        decoy=partial(solve, word=other),
    )


IN_PERIOD = (
    "How many reviews written {period} have the status {status}?",
    "Count the reviews that were written {period} and are now marked {status}.",
    "Of the reviews that customers wrote {period}, how many are in the status {status}?",
)


@template(family="admin-review-counts", kind="answer", tags=[ERRAND])
def count_reviews_in_period(world: World, rng: Random) -> Task:
    """Count the reviews of some days that are in a status."""
    shop, status = world["shop"], rng.choice(["pending", "approved", "rejected"])
    if status == "pending":
        days = shop.column("SELECT created_at FROM reviews WHERE status = 'pending' ORDER BY id")
        period = days_around(rng, draw(rng, days), reach=3)
    else:
        period = past_months(rng, rng.choice([1, 3]))
    sql = f"SELECT status, {within('created_at', period)} AS is_within, count(*) AS n FROM reviews"
    found = Selection(
        shop.all(f"{sql} WHERE {within('created_at', widened(period))} GROUP BY 1, 2"),
        {status: lambda row: row.status == status, period.words: lambda row: row.is_within},
        result=total,
    )

    def solve(page: Page, status: str = status) -> Steps:
        yield from open_list(page, "Reviews", {**dates("Written", period), "Status": status.title()})
        yield from answer_count(page)

    return Task(
        goal=draw_goal(rng, IN_PERIOD, period=period, status=status.title()),
        user=staff(world, rng, "reviews"),
        checks=[Answer(Number(total(found.rows)))],
        premises=[found, Require("several are", total(found.rows) > 1)],
        reads=[Rows("shop.reviews", where=within("created_at", period))],
        solution=solve,
        decoy=partial(solve, status=""),
    )


UNHAPPIEST = (
    'What is the email address of the customer who gave "{name}" its lowest rating?',
    'I want to write to the unhappiest buyer of "{name}", the one whose review has the fewest stars. What is their'
    " email address?",
    'Find the review of "{name}" with the lowest number of stars, and give me the email address of its author.',
)


@template(family="admin-review-insight", kind="answer", version=2, tags=[ERRAND])
def unhappiest_reviewer(world: World, rng: Random) -> Task:
    """Get from a product's worst review to its author's email address. The product may have no reviews."""
    impossible = is_impossible(rng)
    rated = "review_count = 0" if impossible else "review_count BETWEEN 3 AND 8 AND rating > 3"

    def premises(product: Row) -> Iterator[Premise]:
        listed = reviews_of(world, product)
        yield from plainly_named(world, product)
        yield Require("all its reviews are public", all(review.status == "approved" for review in listed))
        if impossible:
            yield Absent("shop.reviews", product_id=product.id)
        else:
            yield Ranked((review.stars for review in listed), lowest=True)
            yield Selection(
                listed, result=lambda found: min(found, key=lambda each: each.stars), rank="lowest|fewest|whose review"
            )

    reviewed = draw_valid(world, rng, [some_product(world, rng, rated) for _ in range(5)], premises)
    reviews = sorted(reviews_of(world, reviewed), key=lambda review: review.stars)

    def solve(page: Page, place: int = 0) -> Steps:
        yield from list_reviews(page, reviewed)
        if not (rows := sorted(read_table(page, "Reviews"), key=lambda row: row["Stars"])):
            yield page.give_up(evidence=["0 records found"])
        yield from open_row(page, having(Review=rows[place]["Review"]))
        yield page.click("link", read_facts(page, "Details")["Customer"], within=page.find("table", "Details"))
        email = read_facts(page, "Account")["Email"]
        yield page.answer(email, evidence=[email])

    worst = None if impossible else reviews[0].email
    return Task(
        goal=draw_goal(rng, UNHAPPIEST, name=reviewed.name),
        user=staff(world, rng, "customers"),
        checks=[Answer(Text(worst), rivals=[review.email for review in reviews[1:]])],
        premises=list(premises(reviewed)),
        reads=[Rows("shop.products", reviewed.id), *(contact_details([review.customer_id]) for review in reviews[:1])],
        solution=solve,
        decoy=partial(solve, place=1),
    )


def complaint_counts(world: World) -> dict[int, dict[str, int]]:
    """For each product with about a page of reviews, how many fault it on each topic that reads plainly."""
    counts: dict[int, dict[str, int]] = {}
    for row in world["shop"].all(_COMPLAINT_COUNTS):
        counts.setdefault(row.product_id, {})[row.topic] = row.n
    return counts


def draw_complaint(rng: Random, candidates: list[tuple[int, str]]) -> tuple[int, str]:
    """A product's id and a topic. The topic is drawn first, since nearly every product is faulted for its price."""
    topic = draw(rng, sorted({topic for _, topic in candidates}))
    return draw(rng, [candidate for candidate in candidates if candidate[1] == topic])


def faulting(world: World, reviews: list[Row], topic: str) -> list[Row]:
    return [each for each in reviews if world["shop"].find("review_topics", review_id=each.id, topic=topic, praised=0)]


def _trade_places(world: World, first: Row, second: Row) -> None:
    """Have each of two reviews say what the other said. Their numbers, dates and authors stay."""
    shop = world["shop"]
    topics = {review.id: shop.find("review_topics", review_id=review.id) for review in (first, second)}
    for review, other in ((first, second), (second, first)):
        shop.update("reviews", review.id, stars=other.stars, title=other.title, body=other.body)
        shop.delete("review_topics", review_id=review.id)
        for remark in topics[other.id]:
            shop.insert("review_topics", **{**remark, "review_id": review.id})


MAIN_COMPLAINT = (
    'Read all reviews of "{name}". Which of these do the most reviewers complain about: {topics}?',
    'What bothers customers most often about "{name}", going by its reviews? Choose one of {topics}.',
    'Out of {topics}, which draws the most complaints in the reviews of "{name}"?',
)


@template(family="admin-review-insight", kind="answer", version=2, tags=[ERRAND])
def main_complaint(world: World, rng: Random) -> Task:
    """Say which of three things a product's reviewers fault most often."""
    counts = complaint_counts(world)

    def lesser(product_id: int, topic: str) -> list[str]:
        """They trail by two, so that one doubtful review changes nothing."""
        return [other for other, count in counts[product_id].items() if count <= counts[product_id][topic] - 2]

    clear = [(each, topic) for each in counts for topic in counts[each] if len(lesser(each, topic)) > 1]
    product_id, main = draw_complaint(rng, clear)
    (reviewed,), others = products(world, "p.id = ?", product_id), draw_several(rng, lesser(product_id, main), 2)
    # With all of them public, the goal need not say which count.
    world["shop"].run("UPDATE reviews SET status = 'approved' WHERE product_id = ?", product_id)
    refresh_product(world["shop"], product_id)
    reviews = reviews_of(world, reviewed)
    critics = {topic: faulting(world, reviews, topic) for topic in (*others, main)}
    misleading = draw(rng, [review for topic in others for review in critics[topic] if review not in critics[main]])
    _trade_places(world, misleading, reviews[0])
    first_raised = next(topic for topic in others if misleading in critics[topic])

    def solve(page: Page, topic: str = main) -> Steps:
        yield from list_reviews(page, reviewed)
        yield page.answer(topic, evidence=[review.body for review in critics[topic]])

    topics = series([f'"{topic}"' for topic in sorted([main, *others])], "or")
    return Task(
        goal=draw_goal(rng, MAIN_COMPLAINT, name=reviewed.name, topics=topics),
        user=staff(world, rng, "reviews"),
        checks=[Answer(Text(main), rivals=others)],
        premises=[
            *plainly_named(world, reviewed),
            Ranked(counts[product_id][topic] for topic in (main, *others)),
            Clause("most", main, first_raised),
            Require("the reviews fit on a page", len(reviews) <= 20),
            Settled(main, *others, because="they are the choices, and name no record"),
        ],
        reads=[Rows("shop.products", reviewed.id)],
        solution=solve,
        decoy=partial(solve, topic=others[0]),
    )


COMPLAINING = (
    'Which customers complain about {topic} in their reviews of "{name}", approved or not? Give the full names on'
    " their accounts, not their nicknames.",
    'Go through every review of "{name}", and list the customers who find fault with {topic}, by their account names'
    " rather than nicknames.",
    'We want to apologize to everyone whose review of "{name}", in any status, is unhappy about {topic}. What are the'
    " full names on their customer accounts?",
)


@template(family="admin-review-insight", kind="answer", version=2, tags=[ERRAND])
def customers_complaining(world: World, rng: Random) -> Task:
    """Name the customers behind the reviews that fault one thing about a product."""
    counts = complaint_counts(world)
    few = [(each, topic) for each in counts for topic, count in counts[each].items() if 2 <= count <= 3]
    product_id, topic = draw_complaint(rng, few)
    (reviewed,) = products(world, "p.id = ?", product_id)
    critical = "id IN (SELECT review_id FROM review_topics WHERE review_id = reviews.id AND topic = ? AND NOT praised)"
    withhold_review(world, rng, f"product_id = ? AND {critical}", product_id, topic)
    reviews = reviews_of(world, reviewed)
    critics = faulting(world, reviews, topic)
    others = [review for review in reviews if review not in critics]

    def solve(page: Page, wanted: Sequence[Row] = critics) -> Steps:
        yield from list_reviews(page, reviewed)
        names: list[str] = []
        for review in wanted:
            if names:
                yield GoBack()
            number = page.worked_out(review.id, evidence=[COMPLAINTS[topic], review.body])
            yield from open_row(page, having(Review=number))
            names.append(read_facts(page, "Details")["Customer"])
        yield page.answer("\n".join(names), evidence=[*names, *(review.body for review in wanted)])

    return Task(
        goal=draw_goal(rng, COMPLAINING, name=reviewed.name, topic=COMPLAINTS[topic]),
        user=staff(world, rng, "customers"),
        checks=[Answer(SetOf(review.name for review in critics), rivals=[review.name for review in others])],
        premises=[
            *plainly_named(world, reviewed),
            Selection(reviews, {f"{COMPLAINTS[topic]}|whose review": lambda review: review in critics}),
            in_any_status(critics),
            Clause("nicknames|full names", [each.name for each in critics], [each.nickname for each in critics]),
            Require(
                "their names differ, and fit on a page", len({each.name for each in reviews}) == len(reviews) <= 20
            ),
        ],
        reads=[Rows("shop.products", reviewed.id), contact_details(review.customer_id for review in reviews)],
        solution=solve,
        decoy=partial(solve, wanted=[critics[0], others[0]]),
    )
