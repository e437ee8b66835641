"""Writes one listing, for the seed data or for a task. The text is written without a look at the photo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from random import Random

from webenv.world.clock import stamp
from webenv_sites.classifieds.seed.goods import Goods, words
from webenv_sites.classifieds.seed.members import Member
from webenv_sites.kit.chance import Weighted, between, pick, shuffled
from webenv_sites.kit.pictures import PATTERNS, Traits

_LONGEST_TITLE = 100
# Each condition with its share of the listings, and the percentage of the price that it keeps.
_CONDITIONS = Weighted(
    ((("new", 125), 8), (("like-new", 110), 22), (("good", 90), 42), (("fair", 65), 22), (("for-repair", 35), 6))
)
_PHOTO_COUNTS = Weighted(((1, 4), (2, 3), (3, 3)))
_TAG_COUNTS = Weighted(((0, 30), (1, 42), (2, 18), (3, 10)))
_CASES = Weighted[Callable[[str], str]](((str, 84), (str.lower, 10), (str.upper, 6)))
_SEPARATORS = (", ", ", ", " - ", " - ", " / ", " ~ ")
_SHARE_DELIVERED = 0.25
_photo = cache(Traits)


@dataclass(frozen=True)
class Listing:
    """The facts that a listing's text and comments must agree with."""

    seller: Member
    goods: Goods
    published: datetime
    condition: str
    dollars: int
    negotiable: bool
    sold: bool = False


@dataclass(frozen=True)
class Draft:
    listing: Listing
    category_id: int
    title: str
    description: str
    photos: tuple[Traits, ...]

    @property
    def row(self) -> dict[str, object]:
        listing = self.listing
        return {
            "seller_id": listing.seller.id,
            "category_id": self.category_id,
            "city": listing.seller.city,
            "price": listing.dollars * 100,
            "negotiable": listing.negotiable,
            "condition": listing.condition,
            "sold": listing.sold,
            "published_at": stamp(listing.published),
            "title": self.title,
            "description": self.description,
        }


def draw_listing(rng: Random, seller: Member, goods: Goods, published: datetime, sold: bool = False) -> Listing:
    condition, percent = _CONDITIONS.pick(rng)
    low, high = goods.price
    dollars = max(2, between(rng, low, between(rng, low, high)) * percent // 100)
    if dollars > 25 and rng.random() < 0.7:
        dollars -= dollars % 5
    return Listing(seller, goods, published, condition, dollars, rng.random() < 0.35, sold)


def draft(rng: Random, listing: Listing) -> Draft:
    goods = listing.goods
    form = "mixed_title" if goods.is_mixed else "lot_title" if goods.lot else "title"
    title = _tagged(rng, listing, goods.grammar.expand(f"{{{form}}}", rng))
    handover = draw_handover(rng, listing, delivers=rng.random() < _SHARE_DELIVERED)
    description = f"{_about(rng, listing)}\n\n{draw_terms(rng, listing, handover)}"
    return Draft(listing, goods.category_id, title, description, _photos(rng, goods))


def repost(rng: Random, first: Draft, seller: Member, published: datetime) -> Draft:
    """The same thing again, with its description and photos. The price may have dropped, and the title changes."""
    dollars = max(1, first.listing.dollars * pick(rng, (100, 90, 80)) // 100)
    listing = replace(first.listing, seller=seller, published=published, dollars=dollars)
    subject = min((first.title.split(separator)[0] for separator in _SEPARATORS), key=len)
    return replace(first, listing=listing, title=_tagged(rng, listing, subject))


def _tagged(rng: Random, listing: Listing, subject: str) -> str:
    """Sellers agree on no style: some pile up selling points, and some shout."""
    separator, title, first = pick(rng, _SEPARATORS), subject, between(rng, 0, 2)
    tags = ["{tag}", pick(rng, words("words")["conditions"][listing.condition]["tags"]), "{boast}"] * 2
    for pattern in tags[first : first + _TAG_COUNTS.pick(rng)]:
        tag = listing.goods.grammar.expand(pattern, rng, city=listing.seller.city)
        # Nobody compares a thing with its own maker's.
        if len(title + separator + tag) <= _LONGEST_TITLE and tag.split()[-1].lower() not in subject.lower():
            title += separator + tag
    return _CASES.pick(rng)(title)


def _said(rng: Random, listing: Listing, *patterns: str) -> str:
    grammar, seller = listing.goods.grammar, listing.seller
    sentences = [grammar.expand(pattern, rng, city=seller.city, first=seller.first_name) for pattern in patterns]
    return " ".join(filter(None, sentences))


def _about(rng: Random, listing: Listing) -> str:
    goods = listing.goods
    state = pick(rng, words("words")["conditions"][listing.condition]["sentences"])
    facts = shuffled(rng, goods.details)[:2]
    facts.insert(between(rng, 0, 2), state)
    return _said(rng, listing, "{lot_opening}" if goods.lot else "{opening}", *facts, "[{reason}|{aside}|]")


def draw_handover(rng: Random, listing: Listing, *, delivers: bool) -> str:
    """The sentences that say whether the seller brings the thing to the buyer."""
    return _said(rng, listing, "{delivery}" if delivers else "{collection}")


def draw_terms(rng: Random, listing: Listing, handover: str) -> str:
    """A description's second paragraph."""
    rest = _said(rng, listing, "[{negotiable}|]" if listing.negotiable else "[{firm}|]", "[{closing}|]")
    return f"{handover} {rest}".rstrip()


def _photos(rng: Random, goods: Goods) -> tuple[Traits, ...]:
    """The same thing in the same place, from up to three angles."""
    kind, color = pick(rng, goods.kinds), pick(rng, words("words")["palettes"][goods.palette])
    pattern = pick(rng, PATTERNS) if goods.patterned and rng.random() < 0.7 else "plain"
    count, scene = between(rng, 2, 6) if goods.lot else 1, pick(rng, goods.scenes)
    first = between(rng, 0, 1)
    views = (first, 1 - first, 2)[: _PHOTO_COUNTS.pick(rng)]
    return tuple(_photo(kind, color, pattern, count, scene, view) for view in views)
