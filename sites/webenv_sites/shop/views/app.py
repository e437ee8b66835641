"""The storefront, put together."""

from pathlib import Path
from typing import Any

from webenv_sites.kit import MEDIA, Logins, Visit, WebApp, help_routes
from webenv_sites.shop.cards import card_name, expiry_text, has_expired
from webenv_sites.shop.cart import shortage
from webenv_sites.shop.catalogue import category_tree, full_name, options_text
from webenv_sites.shop.orders import STATUSES
from webenv_sites.shop.views import (
    account,
    address_book,
    cart,
    checkout,
    compare,
    content,
    listings,
    logins,
    orders,
    product,
    wishlist,
)
from webenv_sites.shop.views.visitor import cart_of, shopper

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="shop", table="customers", realm="shop")
_VIEWS = (listings, product, cart, checkout, orders, wishlist, compare, account, address_book, content, logins)


def _frame(visit: Visit) -> dict[str, Any]:
    """What the header and the footer show, and in which colours."""
    return {
        "tree": category_tree(visit.db),
        "in_cart": cart_of(visit).count(),
        "compared": len(visit.db.find("compare_items", shopper=shopper(visit))),
        "pages": visit.db.all("SELECT slug, title FROM pages WHERE enabled ORDER BY id"),
        "theme": visit.db.first("SELECT * FROM themes WHERE active"),
    }


STOREFRONT_APP = WebApp(
    _FOLDER,
    "shop",
    [MEDIA, *(module.router for module in _VIEWS), help_routes(MANUAL)],
    logins=LOGINS,
    widgets=("menu", "combobox", "stars", "date_picker", "dialog", "inline_edit", "bulk", "load_more"),
    helpers={
        "frame": _frame,
        "STATUSES": STATUSES,
        **{
            helper.__name__: helper
            for helper in (card_name, expiry_text, has_expired, full_name, options_text, shortage)
        },
    },
)
