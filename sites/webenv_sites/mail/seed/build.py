"""Fills the mail site's database."""

from webenv.seeding import stream
from webenv.world import Database
from webenv_sites.mail.ids import STANDARD_FOLDERS
from webenv_sites.mail.seed.accounts import COLLEAGUES, HOUSEHOLDS, add_users, circle_of
from webenv_sites.mail.seed.mailboxes import Filler
from webenv_sites.mail.seed.stories import write_stories


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    db.insert_many("folders", [{"id": folder_id, "name": name} for folder_id, name in STANDARD_FOLDERS.items()])
    everyone = add_users(db, world_seed)
    rng = stream(world_seed, "mail", "mailboxes")
    filler = Filler(rng, write_stories(db, world_seed))
    staff = [everyone[user_id - 1] for user_id in COLLEAGUES]
    for user_id, owner in enumerate(everyone, 1):
        if user_id in HOUSEHOLDS or user_id in COLLEAGUES:
            colleagues = [party for party in staff if party != owner] if user_id in COLLEAGUES else []
            filler.fill_busy(user_id, owner, circle_of(rng, owner, everyone), colleagues)
        else:
            filler.fill_quiet(user_id, owner)
    filler.write(db)
