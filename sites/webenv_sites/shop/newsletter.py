"""The newsletter's subscribers. A subscription belongs to a mail address, not to an account."""

from webenv.world import Database


def is_subscribed(db: Database, email: str) -> bool:
    return bool(db.find("newsletter_subscribers", email=email))


def set_subscribed(db: Database, email: str, wanted: bool, now: str) -> None:
    if not wanted:
        db.delete("newsletter_subscribers", email=email)
    elif not is_subscribed(db, email):
        # A customer's address is stored as their account spells it, however it was typed.
        spelling = db.value("SELECT email FROM customers WHERE email = ?", email) or email
        db.insert("newsletter_subscribers", email=spelling, subscribed_at=now)
