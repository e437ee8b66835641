"""The wiki's seed data."""

from webenv_sites.wiki.seed.build import populate

__all__ = ["populate"]
