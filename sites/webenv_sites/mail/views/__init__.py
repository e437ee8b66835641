"""The pages of the mail site."""

from webenv_sites.mail.views.app import LOGINS, MANUAL, serve

__all__ = ["LOGINS", "MANUAL", "serve"]
