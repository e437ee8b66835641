"""What grading knows of the mail site: what is never graded, the defaults of its forms, and its extras."""

from collections.abc import Sequence

from webenv.world import Change, World

BOOKKEEPING = ("threads", "messages", "files", "pictures", "contacts", "collected", "message_search", "*.written_at")
"""Mail arrives and is read without anybody's asking, so all that delivery and reading write is here."""

DEFAULTS = {"sent.cc": "", "sent.files": "[]", "drafts.cc": "", "drafts.files": "[]"}


def is_harmless(world: World, change: Change, asked: Sequence[Change]) -> bool:
    """A new star, a new draft, or a message that bounced from every address. Nobody else sees any of them."""
    return change.store == "mail" and change.table in ("stars", "drafts", "undelivered") and change.kind == "inserted"
