"""The code host's pages."""

from webenv_sites.gitlab.views.app import APP, LOGINS, MANUAL

__all__ = ["APP", "LOGINS", "MANUAL"]
