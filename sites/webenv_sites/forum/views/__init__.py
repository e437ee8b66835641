"""The forum's pages."""

from webenv_sites.forum.views.app import APP, LOGINS, MANUAL

__all__ = ["APP", "LOGINS", "MANUAL"]
