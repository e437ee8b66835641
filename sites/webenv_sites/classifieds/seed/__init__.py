"""The classifieds site's seed data. Its words are in `data/`."""

from webenv_sites.classifieds.seed.build import populate

__all__ = ["populate"]
