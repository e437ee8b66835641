"""What all sites share.

What seed data is made with (`people`, `places`, `prose`, `chance`, `dates`, `pictures`), `fields` and `uploads` are
imported as modules.
"""

from webenv_sites.kit.accounts import add_account, change_password, check_current_password, login_routes
from webenv_sites.kit.app import WebApp, with_subdomains
from webenv_sites.kit.downloads import csv_download, download
from webenv_sites.kit.errors import Forbidden, HttpError, NotFound, Redirect, Refusal
from webenv_sites.kit.forms import Fields, Filters, Form
from webenv_sites.kit.manual import help_routes
from webenv_sites.kit.media import MEDIA
from webenv_sites.kit.paging import PAGE, Page, paginate
from webenv_sites.kit.queries import Where, match_words
from webenv_sites.kit.routing import Router
from webenv_sites.kit.searching import Matches, search_index
from webenv_sites.kit.sessions import Logins, token
from webenv_sites.kit.stores import site_store
from webenv_sites.kit.templating import counted, day, markdown, moment
from webenv_sites.kit.urls import url
from webenv_sites.kit.visit import Visit

__all__ = [
    "MEDIA",
    "PAGE",
    "Fields",
    "Filters",
    "Forbidden",
    "Form",
    "HttpError",
    "Logins",
    "Matches",
    "NotFound",
    "Page",
    "Redirect",
    "Refusal",
    "Router",
    "Visit",
    "WebApp",
    "Where",
    "add_account",
    "change_password",
    "check_current_password",
    "counted",
    "csv_download",
    "day",
    "download",
    "help_routes",
    "login_routes",
    "markdown",
    "match_words",
    "moment",
    "paginate",
    "search_index",
    "site_store",
    "token",
    "url",
    "with_subdomains",
]
