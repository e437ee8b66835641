"""The mail that the site sends."""

from webenv.world import Row
from webenv_sites.classifieds.addresses import ORIGIN, listing_path
from webenv_sites.kit import Visit, counted
from webenv_sites.kit.outbox import Sender

_SENDER = Sender("Trestle", "notifications@trestle.example")


def tell_seller(visit: Visit, listing: Row, comment: Row) -> None:
    """Of the visitor's comment on their listing."""
    rating = f" ({counted(comment.stars, 'star')})" if comment.stars else ""
    news = f'{visit.me.name} commented on your listing "{listing.title}".\n\n{comment.title}{rating}\n{comment.body}'
    _send(visit, listing.seller_id, f"New comment on {listing.title}", news, listing)


def tell_author(visit: Visit, listing: Row, comment: Row, reply: str) -> None:
    """Of the seller's first reply to their comment."""
    news = f'{visit.me.name} replied to your comment "{comment.title}" on "{listing.title}".\n\n{reply}'
    _send(visit, comment.author_id, f"The seller replied about {listing.title}", news, listing)


def _send(visit: Visit, user_id: int, subject: str, news: str, listing: Row) -> None:
    user = visit.find("users", id=user_id)
    body = f"Hello {user.name},\n\n{news}\n\nSee it on Trestle: {ORIGIN}{listing_path(listing.id)}#comments"
    _SENDER.send(visit.db, visit.now, user.email, subject, body)
