"""Gitea itself, where it is installed: a real application as a site."""

from webenv.applications import as_site
from webenv_sites.gitea.application import Gitea
from webenv_sites.gitea.finding import INSTALL_HINT, is_found

__all__ = ["GITEA", "INSTALL_HINT", "SITE", "Gitea", "is_found"]

GITEA = Gitea()
SITE = as_site(GITEA)
