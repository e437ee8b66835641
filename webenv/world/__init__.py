"""A world: one episode's private copy of every site's database, and a clock."""

from webenv.world.changes import Change
from webenv.world.database import Database, Row
from webenv.world.store import Store
from webenv.world.world import World

__all__ = ["Change", "Database", "Row", "Store", "World"]
