"""Moderating a product's reviews by what they say: by a rule that is given, and by one that precedent shows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.premises import Clause, Incidental, Premise
from webenv.solution import Page, Steps
from webenv.task import Goal, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.kit.money import dollars
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.admin.expert_planting import TAGS, office_hours, quiet_customers, rows_of
from webenv_tasks.admin.expert_review_texts import ASIDES, OPINIONS, REWARDED, TOPICS, UNREWARDED
from webenv_tasks.admin.product_steps import list_reviews
from webenv_tasks.admin.records import plainly_named, some_product, staff
from webenv_tasks.admin.steps import act_on, having
from webenv_tasks.kit import days_ago, draw, require_shown
from webenv_tasks.kit.precedents import Case, OnlyRule, and_or

_UNREVIEWED = (
    f"created_at < '{days_ago(70)}' AND min_price = max_price AND NOT instr(name, '\"')"
    " AND NOT EXISTS (SELECT 1 FROM reviews WHERE product_id = p.id)"
)


@dataclass(frozen=True)
class Draft:
    """A review to plant: its sentences besides the opinion, its age in days, and what is right to do with it."""

    sentences: Sequence[str]
    age: int
    is_barred: bool
    is_pending: bool = True


def _plant(world: World, rng: Random, product: Row, drafts: Sequence[Draft]) -> list[Row]:
    """Returns the reviews in the order of their drafts."""
    db, ids = world["shop"], {}
    writers, opinions = quiet_customers(world, rng, len(drafts)), rng.sample(OPINIONS, len(drafts))
    for place in sorted(rng.sample(range(len(drafts)), len(drafts)), key=lambda place: -drafts[place].age):
        draft, writer, (stars, title, opinion) = drafts[place], writers[place], opinions[place]
        asides = [draw(rng, ASIDES)] * (rng.random() < 0.5 or not draft.sentences)
        ids[place] = db.insert(
            "reviews",
            product_id=product.id,
            customer_id=writer.id,
            nickname=f"{writer.first_name} {writer.last_name[0]}.",
            stars=stars,
            title=title,
            body=" ".join([opinion, *rng.sample(draft.sentences, len(draft.sentences)), *asides]),
            status="pending" if draft.is_pending else "rejected" if draft.is_barred else "approved",
            created_at=office_hours(rng, draft.age),
        )
    refresh_product(db, product.id)
    return [db.find("reviews", id=ids[place])[0] for place in range(len(drafts))]


def _moderation(
    goal: Goal, user: str, product: Row, reviews: Sequence[Row], barred: Sequence[Row], premises: Sequence[Premise]
) -> Task:
    """The task of rejecting the barred ones of the pending reviews, and approving the others."""
    pending = [review for review in reviews if review.status == "pending"]
    texts = [review.body for review in pending if review in barred]
    passed = [review.body for review in pending if review not in barred]

    def read(page: Page) -> Steps:
        yield from list_reviews(page, product)
        yield page.select("Per page", "50")
        require_shown(page, *(review.body for review in reviews))

    def solve(page: Page, rejected: Collection[str] = texts) -> Steps:
        yield from read(page)
        yield from act_on(page, "Reject", lambda row: row["Text"] in rejected)
        yield from act_on(page, "Approve", having(Status="Pending"))

    def approving_first(page: Page) -> Steps:
        yield from read(page)
        yield from act_on(page, "Approve", lambda row: row["Text"] in passed)
        yield from act_on(page, "Reject", having(Status="Pending"))

    return Task(
        goal=goal,
        user=user,
        max_steps=120,
        checks=[Updated("shop.reviews", x.id, status="rejected" if x in barred else "approved") for x in pending],
        premises=[*premises, Incidental("pending", because="the others have been moderated")],
        reads=[rows_of("products", [product])],
        solution=solve,
        other_solutions=[approving_first],
        decoy=partial(solve, rejected=[*texts[1:], passed[0]]),
    )


BY_RULE = (
    'We no longer publish {rule}. Please clear the pending reviews of "{name}": reject those, and approve the rest.',
    'From today we do not run {rule}. Go through the pending reviews of "{name}", reject those and approve the others.',
    'Legal says that we cannot show {rule}. Reject the pending reviews of "{name}" where that is so, and approve the'
    " remainder.",
)
RULE = "a review if the product's maker rewarded the writer for it in any way and the writer kept the reward"


@template(family="admin-expert-rewarded-reviews", kind="mutate", tags=TAGS)
def reject_rewarded_reviews(world: World, rng: Random) -> Task:
    """Moderate 22 reviews by whether their writers kept a reward from the maker, which no keyword tells."""
    product, count = some_product(world, rng, _UNREVIEWED), rng.randint(7, 10)
    sentences = [*rng.sample(REWARDED, count), *rng.sample(UNREWARDED, 22 - count)]
    drafts = [Draft([x.format(brand=product.brand)], rng.randint(2, 9), x in REWARDED) for x in sentences]
    reviews = _plant(world, rng, product, [*drafts, Draft([], 1, is_barred=False, is_pending=False)])
    premises = [*plainly_named(world, product), Clause(RULE, right=reviews[:count], without=[])]
    goal = draw_goal(rng, BY_RULE, rule=RULE, name=product.name)
    return _moderation(goal, staff(world, rng, "reviews"), product, reviews, reviews[:count], premises)


BY_PRECEDENT = (
    'Please moderate the pending reviews of "{name}" the way its earlier reviews were moderated.',
    'Some reviews of "{name}" are still pending. Approve or reject each, in line with how we decided on its other'
    " reviews.",
    'Clear the pending reviews of "{name}". Nobody wrote down what we let through for this product, but we have been'
    " consistent, so keep to that.",
)
# The topics of each review. A and B are those that get one rejected.
_SETTLED = ("A", "A", "AC", "AE", "B", "B", "BD", "BE", "C", "C", "D", "D", "E", "CD", "DE", "")
_WAITING = ("A", "AD", "B", "BC", "AB", "C", "D", "E", "CE", "")


@template(family="admin-expert-review-precedent", kind="mutate", tags=TAGS)
def moderate_by_precedent(world: World, rng: Random) -> Task:
    """Moderate ten reviews by a rule that only 17 decided ones show: two of five subjects are barred."""
    product = some_product(world, rng, _UNREVIEWED)
    price = dollars(world["shop"].value("SELECT min(price) FROM variants WHERE product_id = ?", product.id))
    topics = dict(zip("ABCDE", rng.sample(list(TOPICS), len(TOPICS)), strict=True))
    unused = {letter: rng.sample(TOPICS[topic], len(TOPICS[topic])) for letter, topic in topics.items()}

    def draft(letters: str, age: int, is_pending: bool) -> Draft:
        sentences = [unused[letter].pop().format(price=price) for letter in letters]
        return Draft(sentences, age, "A" in letters or "B" in letters, is_pending)

    plans = [*_SETTLED, "", *_WAITING]
    drafts = [
        *(draft(letters, rng.randint(10, 60), False) for letters in _SETTLED),
        draft("", 1, False),
        *(draft(letters, rng.randint(2, 9), True) for letters in _WAITING),
    ]
    reviews = _plant(world, rng, product, drafts)
    cases = [
        Case(
            {topic: letter in letters for letter, topic in topics.items()}
            | {"stars": review.stars, "age": each.age, "length": len(review.body), "topics": len(letters)},
            each.is_barred,
        )
        for letters, each, review in zip(plans, drafts, reviews, strict=True)
    ]
    barred = [review for review, each in zip(reviews, drafts, strict=True) if each.is_barred]
    premises = [*plainly_named(world, product), OnlyRule(cases[: -len(_WAITING)], cases[-len(_WAITING) :], and_or)]
    goal = draw_goal(rng, BY_PRECEDENT, name=product.name)
    return _moderation(goal, staff(world, rng, "reviews"), product, reviews, barred, premises)
