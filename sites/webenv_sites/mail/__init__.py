"""Wrenpost: webmail at mail.test."""

from webenv.site import Site
from webenv_sites.mail.grading import is_harmless
from webenv_sites.mail.store import STORE
from webenv_sites.mail.views import LOGINS, MANUAL, serve

SITE = Site(
    name="mail",
    hosts=("mail.test",),
    app=serve,
    store=STORE,
    sign_in=LOGINS.sign_in,
    manual=MANUAL,
    tame=True,
    harmless=is_harmless,
)

__all__ = ["SITE"]
