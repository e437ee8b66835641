"""What other members did about the listings: questions, offers, ratings and saves."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.classifieds.seed.drafts import Listing
from webenv_sites.classifieds.seed.goods import words
from webenv_sites.classifieds.seed.members import Member
from webenv_sites.kit.batch import spaced_id
from webenv_sites.kit.chance import Weighted, between, moments, pick, shuffled
from webenv_sites.kit.places import CITIES

_REGIONS = {city.name: city.region for city in CITIES}
_COMMENT_COUNTS = Weighted(((0, 52), (1, 24), (2, 12), (3, 6), (4, 3), (5, 2), (7, 1)))
_STARS = Weighted(((5, 45), (4, 32), (3, 12), (2, 6), (1, 5)))
_UNRELIABLE_EVERY = 9
"""One seller in so many is rated far worse than the rest."""
_INTEREST_LASTS = timedelta(days=12)
_SHARE_REPLIED = 0.65


def add_comments(db: Database, world_seed: int, members: list[Member], listings: Mapping[int, Listing]) -> None:
    rng = stream(world_seed, "classifieds", "comments")
    in_region: dict[str, list[int]] = {}
    for member in members:
        in_region.setdefault(_REGIONS[member.city], []).append(member.id)
    rows = [
        {"listing_id": number, **row}
        for number, listing in listings.items()
        for row in draw_comments(rng, listing, in_region[_REGIONS[listing.seller.city]])
    ]
    rows.sort(key=lambda row: str(row["created_at"]))
    db.insert_many("comments", [{"id": spaced_id(position), **row} for position, row in enumerate(rows, 1)])


def draw_comments(rng: Random, listing: Listing, neighbors: Sequence[int]) -> list[dict[str, object]]:
    """The comments of some of these members. Nobody comments twice, and no question is asked twice."""
    if not (count := _COMMENT_COUNTS.pick(rng)):
        return []
    talk = words("comments")
    own = (listing.seller.id, listing.seller.other_account)
    authors = [author for author in dict.fromkeys(pick(rng, neighbors) for _ in range(count)) if author not in own]
    offers = talk["offers"]["negotiable" if listing.negotiable else "firm"]
    questions = shuffled(rng, [*listing.goods.questions, *talk["questions"], offers])
    times = moments(rng, len(authors), listing.published, min(START, listing.published + _INTEREST_LASTS))
    rows: list[dict[str, object]] = []
    for author, when in zip(authors, times, strict=True):
        stars = _stars(rng, listing) if rng.random() < 0.45 or not questions else None
        patterns = talk["ratings"][str(stars)] if stars else questions.pop()
        facts = {"seller": listing.seller.first_name, "offer": f"${max(1, listing.dollars * 4 // 5)}"}
        title, body, reply = (listing.goods.grammar.expand(pattern, rng, **facts) for pattern in patterns)
        said = {"title": title, "body": body, "stars": stars, "reply": reply if rng.random() < _SHARE_REPLIED else ""}
        rows.append({"author_id": author, "created_at": stamp(when), **said})
    return rows


def _stars(rng: Random, listing: Listing) -> int:
    return _STARS.pick(rng) if listing.seller.id % _UNRELIABLE_EVERY else between(rng, 1, 4)


def add_saved(db: Database, world_seed: int, members: list[Member], listings: Mapping[int, Listing]) -> None:
    rng, ids = stream(world_seed, "classifieds", "saved"), list(listings)
    picks = [(member.id, pick(rng, ids)) for member in members for _ in range(pick(rng, (0, 0, 1, 2, 5)))]
    pairs = sorted({(user_id, number) for user_id, number in picks if listings[number].seller.id != user_id})
    db.insert_many("saved", [{"user_id": user_id, "listing_id": listing_id} for user_id, listing_id in pairs])
