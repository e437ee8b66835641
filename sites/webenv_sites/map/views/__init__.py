"""The map's pages."""

from webenv_sites.map.views.app import APP, MANUAL

__all__ = ["APP", "MANUAL"]
