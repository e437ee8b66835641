"""The notifications that a site sends by mail. They are bookkeeping, so they never count as an agent's changes."""

from dataclasses import dataclass

from webenv.world import Database, World


@dataclass(frozen=True)
class Sender:
    """The name and address that a site's mail comes from."""

    name: str
    address: str

    def send(
        self, db: Database, now: str, to: str, subject: str, body: str, attachment: tuple[str, bytes] | None = None
    ) -> None:
        """Send plain text to one address. A request that is rolled back sends nothing.

        Args:
            db: The site's own database.
            now: The moment of sending, as `visit.now` gives it.
            to: The recipient's address.
            subject: Mail with the same sender and subject forms a thread.
            body: The text. The mail site makes links of the addresses in it.
            attachment: A file's name and content.
        """
        file_name, file = attachment or (None, None)
        message = {"recipient": to, "subject": subject, "body": body, "file_name": file_name, "file": file}
        db.insert("outbox", sent_at=now, sender_name=self.name, sender=self.address, **message)


def senders_in_use(world: World) -> list[str]:
    """The stores whose outbox may hold mail. No site seeds one, so a store that nothing has opened can stay shut."""
    return [name for name in world.in_use if "outbox" in world.stores[name].bookkeeping]
