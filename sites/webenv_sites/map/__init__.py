"""Lodestar: a map of the country, with search and directions, at map.test."""

from webenv.site import Site
from webenv_sites.map.addresses import HOST
from webenv_sites.map.store import STORE
from webenv_sites.map.views import APP, MANUAL

SITE = Site(name="map", hosts=(HOST,), app=APP, store=STORE, manual=MANUAL, tame=True)

__all__ = ["SITE"]
