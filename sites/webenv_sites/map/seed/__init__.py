"""Fills the map's database."""

from webenv_sites.map.seed.build import populate

__all__ = ["populate"]
