"""The mail site, put together."""

import re
from pathlib import Path

from markupsafe import Markup, escape
from starlette.types import Receive, Scope, Send

from webenv.world.clock import TODAY
from webenv_sites.kit import Logins, WebApp, day, help_routes, login_routes, moment
from webenv_sites.mail import ids
from webenv_sites.mail.attachments import read_files, size_in_words
from webenv_sites.mail.delivery import collect
from webenv_sites.mail.mailbox import Mailbox, folder_path, snippet
from webenv_sites.mail.parties import read_parties, sender_of
from webenv_sites.mail.sending import FORWARDED
from webenv_sites.mail.views import actions, lists, reading, settings, writing

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="mail", table="users", realm="mail")
_VIEWS = (lists, reading, actions, writing, settings)
_SITE_ADDRESS = re.compile(r"(http://[a-z.]{1,40}\.test(?![\w@:-]|\.\w)(?:/[^\s<>\"]*[^\s<>\".,;:!?)']|/)?)")


def linked(text: str) -> Markup:
    """The text, with a link for each address of the world's sites. Any other address would lead nowhere."""
    parts = _SITE_ADDRESS.split(text)
    link = Markup('<a href="{0}" target="_blank" rel="noopener">{0}</a>')
    return Markup().join(link.format(part) if index % 2 else escape(part) for index, part in enumerate(parts))


def list_time(stamp: str) -> str:
    """The time of day for today's mail, and otherwise the day."""
    return moment(stamp).rpartition(", ")[2] if stamp.startswith(TODAY.isoformat()) else day(stamp)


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
