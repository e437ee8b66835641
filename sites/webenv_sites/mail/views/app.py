"""The mail site, put together."""

from pathlib import Path

from starlette.types import Receive, Scope, Send

from webenv_sites.kit import Logins, WebApp, help_routes, login_routes
from webenv_sites.mail import ids
from webenv_sites.mail.attachments import read_files, size_in_words
from webenv_sites.mail.delivery import collect
from webenv_sites.mail.formatting import linked, list_time, snippet
from webenv_sites.mail.mailbox import Mailbox, folder_path
from webenv_sites.mail.parties import read_parties, sender_of
from webenv_sites.mail.sending import FORWARDED
from webenv_sites.mail.views import actions, lists, reading, settings, writing

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="mail", table="users", realm="mail")
_VIEWS = (lists, reading, actions, writing, settings)
_HELPERS = (Mailbox, folder_path, linked, list_time, read_files, read_parties, sender_of, size_in_words, snippet)
_APP = WebApp(
    _FOLDER,
    "mail",
    [*(module.router for module in _VIEWS), login_routes(home="/inbox"), help_routes(MANUAL)],
    logins=LOGINS,
    widgets=("menu", "combobox", "bulk", "inline_edit"),
    helpers={"ids": ids, "FORWARDED": FORWARDED, **{helper.__name__: helper for helper in _HELPERS}},
)


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    """The other sites' mail is collected before every request, so no page or form can tell when that was."""
    if scope["type"] == "http" and not scope["path"].startswith("/static/"):
        collect(scope["world"])
    await _APP(scope, receive, send)
