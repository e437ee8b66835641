"""The pages of the classifieds site."""

from webenv_sites.classifieds.views.app import APP, LOGINS, MANUAL

__all__ = ["APP", "LOGINS", "MANUAL"]
