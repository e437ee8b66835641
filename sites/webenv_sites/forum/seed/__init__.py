"""The forum's seed data."""

from webenv_sites.forum.seed.build import populate

__all__ = ["populate"]
