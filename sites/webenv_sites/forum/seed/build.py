"""The order in which the forum's tables are filled."""

from webenv.world import Database
from webenv_sites.forum.seed.communities import add_forums
from webenv_sites.forum.seed.discussions import add_discussions
from webenv_sites.forum.seed.edits import add_edits
from webenv_sites.forum.seed.members import add_members
from webenv_sites.forum.seed.moderation import add_moderation
from webenv_sites.forum.seed.private import add_blocks, add_messages


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    members = add_members(db, world_seed)
    communities = add_forums(db, world_seed, members)
    add_discussions(db, world_seed, members, communities, scale)
    add_edits(db, world_seed)
    add_moderation(db, world_seed, communities)
    add_messages(db, world_seed, communities)
    add_blocks(db, world_seed, members)
