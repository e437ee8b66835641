"""Commonplace: the encyclopedia of the sites' invented country, at wiki.test. Anyone may read it, and nobody edit."""

from webenv.site import Site
from webenv_sites.wiki.addresses import HOST
from webenv_sites.wiki.store import STORE
from webenv_sites.wiki.views import APP, MANUAL

SITE = Site(name="wiki", hosts=(HOST,), app=APP, store=STORE, manual=MANUAL, tame=True)

__all__ = ["SITE"]
