"""Reviews: how many each product has, who wrote them, when, and with how many stars."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import Weighted, between, moment, pick, shuffled
from webenv_sites.kit.dates import DAY, HOUR
from webenv_sites.kit.people import Person
from webenv_sites.kit.prose import Grammar
from webenv_sites.shop.seed.basics import FIRST_ORDER
from webenv_sites.shop.seed.catalog import Product
from webenv_sites.shop.seed.customers import Customer
from webenv_sites.shop.seed.review_text import ReviewText, review_words, write_review

# How one to five stars are shared out for a poor, a middling, a good and an excellent product.
_POOR, _MIDDLING, _GOOD, _EXCELLENT = (
    Weighted(enumerate(shares, 1))
    for shares in ((34, 26, 18, 13, 9), (12, 14, 24, 28, 22), (6, 6, 12, 32, 44), (2, 3, 4, 21, 70))
)
_QUALITIES = Weighted(((_POOR, 9), (_MIDDLING, 24), (_GOOD, 43), (_EXCELLENT, 24)))
_DELIVERIES = """
SELECT product_id, customer_id, min(delivered_at) AS delivered_at
FROM order_items JOIN orders ON orders.id = order_items.order_id JOIN shipments ON shipments.order_id = orders.id
WHERE delivered_at < ? GROUP BY product_id, customer_id ORDER BY product_id, customer_id
"""


@dataclass(frozen=True)
class _Review:
    product_id: int
    customer_id: int
    nickname: str
    stars: int
    text: ReviewText
    created_at: datetime


def add_reviews(db: Database, world_seed: int, customers: Sequence[Customer], products: Sequence[Product]) -> None:
    rng = stream(world_seed, "shop", "reviews")
    public = _Public(rng, db, customers)
    reviews = [review for product in products for review in public.reviews_of(product)]
    batch = Batch(spaced=["reviews"])
    for review in sorted(reviews, key=lambda review: review.created_at):
        review_id = batch.add(
            "reviews",
            product_id=review.product_id,
            customer_id=review.customer_id,
            nickname=review.nickname,
            stars=review.stars,
            title=review.text.title,
            body=review.text.body,
            status=_status(rng, review.created_at),
            created_at=stamp(review.created_at),
        )
        for topic, praised in review.text.topics.items():
            batch.add("review_topics", review_id=review_id, topic=topic, praised=praised)
    batch.write(db)


def _status(rng: Random, created_at: datetime) -> str:
    if created_at > START - 10 * DAY and rng.random() < 0.2:
        return "pending"
    return "rejected" if rng.random() < 0.008 else "approved"


def _count(rng: Random, product: Product) -> int:
    if product.appeal > 0.88:
        count = 11 + int(50 * rng.random() ** 3.5)
    else:
        count = 0 if product.appeal < 0.2 else between(rng, 1, 1 + int(8 * product.appeal))
    return min(count, (START - product.design.created_at).days // 10)


class _Public:
    def __init__(self, rng: Random, db: Database, customers: Sequence[Customer]) -> None:
        self._rng = rng
        self._customers = customers
        self._joined = [customer.created_at for customer in customers]
        self._nicknames = {customer.id: _nickname(rng, customer.person) for customer in customers}
        self._deliveries: defaultdict[int, dict[int, datetime]] = defaultdict(dict)
        for row in db.all(_DELIVERIES, stamp(START)):
            self._deliveries[row.product_id][row.customer_id] = datetime.fromisoformat(row.delivered_at)

    def reviews_of(self, product: Product) -> Iterator[_Review]:
        rng, kind = self._rng, product.design.type
        quality = _QUALITIES.pick(rng)
        strengths = shuffled(rng, [*kind.topics, "price"] if rng.random() < 0.6 else kind.topics)
        count, authors = _count(rng, product), self._authors(product)
        # Neither nickname may contain the other, or naming one reviewer could be read as naming both.
        nicknames: list[str] = []
        bodies: set[str] = set()
        while len(nicknames) < count:
            customer_id, created_at, is_buyer = next(authors)
            nickname = self._nicknames[customer_id]
            folded = nickname.casefold()
            if any(folded in other or other in folded for other in nicknames):
                continue
            stars = quality.pick(rng)
            while (text := write_review(rng, kind, stars, strengths, is_buyer)).body in bodies:
                pass
            nicknames.append(folded)
            bodies.add(text.body)
            yield _Review(product.id, customer_id, nickname, stars, text, created_at)

    def _authors(self, product: Product) -> Iterator[tuple[int, datetime, bool]]:
        """Some of those who bought it here, then, without end, people who got it elsewhere."""
        rng, deliveries = self._rng, self._deliveries[product.id]
        for customer_id, delivered_at in shuffled(rng, deliveries.items()):
            created_at = moment(rng, delivered_at + 10 * DAY, delivered_at + 60 * DAY)
            if created_at < START and rng.random() < (0.25 if self._customers[customer_id - 1].is_regular else 0.8):
                yield customer_id, created_at, True
        while True:
            created_at = moment(rng, max(FIRST_ORDER, product.design.created_at + 7 * DAY), START - HOUR)
            customer = self._customers[between(rng, 0, bisect(self._joined, created_at) - 1)]
            if customer.id not in deliveries and not customer.is_regular:
                yield customer.id, created_at, False


def _nickname(rng: Random, person: Person) -> str:
    words = review_words()
    return Grammar(words["grammar"]).expand(
        pick(rng, words["nicknames"]),
        rng,
        first=person.first_name,
        last=person.last_name,
        initial=person.last_name[0].upper(),
        letter=person.first_name[0],
        username=person.username,
        year=f"{person.born:%y}",
    )
