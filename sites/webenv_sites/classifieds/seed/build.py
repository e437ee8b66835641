"""Fills the classifieds site's database."""

from webenv.world import Database
from webenv_sites.classifieds.seed.goods import add_categories
from webenv_sites.classifieds.seed.listings import add_listings
from webenv_sites.classifieds.seed.members import add_members
from webenv_sites.classifieds.seed.responses import add_comments, add_saved


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    add_categories(db)
    members = add_members(db, world_seed)
    listings = add_listings(db, world_seed, members, scale)
    add_comments(db, world_seed, members, listings)
    add_saved(db, world_seed, members, listings)
