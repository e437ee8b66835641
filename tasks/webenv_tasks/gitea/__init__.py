"""Tasks on Gitea itself, which are listed only where it is found. They read its seeded rows, and plant none."""

from webenv_sites.gitea import INSTALL_HINT, is_found

__all__ = ["AVAILABLE", "INSTALL_HINT"]

AVAILABLE = is_found()
