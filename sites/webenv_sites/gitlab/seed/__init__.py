"""The code host's seed data."""

from webenv_sites.gitlab.seed.build import populate

__all__ = ["populate"]
