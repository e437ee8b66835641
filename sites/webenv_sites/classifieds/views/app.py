"""The classifieds site, put together."""

from pathlib import Path

from webenv_sites.classifieds.addresses import listing_path, photo_path
from webenv_sites.classifieds.catalog import CITIES_OF, CONDITIONS, REGION_OF, asking, departments
from webenv_sites.classifieds.views import account, browsing, listing, members, selling
from webenv_sites.kit import MEDIA, Logins, WebApp, help_routes

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="classifieds", table="users", realm="classifieds")
_VIEWS = (browsing, listing, members, selling, account)
_HELPERS = (asking, departments, listing_path, photo_path)

APP = WebApp(
    _FOLDER,
    "classifieds",
    [MEDIA, *(module.router for module in _VIEWS), account.login_router, help_routes(MANUAL)],
    logins=LOGINS,
    widgets=("menu", "combobox", "dialog", "inline_edit", "stars"),
    helpers={
        "CITIES_OF": CITIES_OF,
        "CONDITIONS": CONDITIONS,
        "REGION_OF": REGION_OF,
        **{helper.__name__: helper for helper in _HELPERS},
    },
)
