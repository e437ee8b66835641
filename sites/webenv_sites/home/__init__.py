"""Doorstep: the portal at home.test, with links to the sites, their manuals, a calculator and a scratchpad."""

from pathlib import Path

from webenv.site import Site
from webenv.world import Database
from webenv_sites.home import views
from webenv_sites.kit import Logins, WebApp, help_routes, site_store

_FOLDER = Path(__file__).parent
_MANUAL = _FOLDER / "manual"


def _populate(db: Database, world_seed: int, scale: int) -> None:
    db.insert("scratchpad", id=views.PAD, text="")


_STORE = site_store(_FOLDER, _populate, bookkeeping=["scratchpad"], sources=["__init__.py"])
_APP = WebApp(_FOLDER, "home", [views.router, help_routes(_MANUAL)], logins=Logins("home", "accounts", "home"))
SITE = Site("home", ("home.test",), _APP, _STORE, manual=_MANUAL, tame=True)

__all__ = ["SITE"]
