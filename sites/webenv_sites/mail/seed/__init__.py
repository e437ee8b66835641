"""The mail site's seed data."""

from webenv_sites.mail.seed.build import populate

__all__ = ["populate"]
