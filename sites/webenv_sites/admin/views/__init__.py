"""The back office's pages, one module an area."""

from webenv_sites.admin.views.app import ADMIN_APP, LOGINS, MANUAL

__all__ = ["ADMIN_APP", "LOGINS", "MANUAL"]
