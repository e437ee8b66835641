"""The wiki's pages."""

from webenv_sites.wiki.views.app import APP, MANUAL

__all__ = ["APP", "MANUAL"]
