"""The tabs of the expert templates that span the back office and the mail."""

from webenv.actions import TabFocus

SITES = ("admin", "mail")
BACK_OFFICE, MAIL = TabFocus(0), TabFocus(1)
