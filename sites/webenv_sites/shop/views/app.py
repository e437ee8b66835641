"""The storefront, put together."""

from pathlib import Path
from typing import Any

from webenv_sites.kit import MEDIA, Logins, Visit, WebApp, help_routes
from webenv_sites.shop.billing import refund_parts
from webenv_sites.shop.cards import card_name, expiry_text, has_expired
from webenv_sites.shop.cart import back_order_note, shortage
from webenv_sites.shop.catalogue import category_tree, full_name, options_text
from webenv_sites.shop.order_lines import progress
from webenv_sites.shop.orders import STATUSES
from webenv_sites.shop.pricing import discount_rows
from webenv_sites.shop.references import return_number
from webenv_sites.shop.returns import RETURN_DAYS, RETURN_STATUSES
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
    returns,
    wishlist,
)
from webenv_sites.shop.views.visitor import cart_of, shopper

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="shop", table="customers", realm="shop")
_VIEWS = (listings, product, cart, checkout, orders, returns, wishlist, compare, account, address_book, content, logins)
_HELPERS = (
    back_order_note, card_name, discount_rows, expiry_text, full_name, has_expired, options_text, progress,
    refund_parts, return_number, shortage,
)  # fmt: skip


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
        "RETURN_STATUSES": RETURN_STATUSES,
        "RETURN_DAYS": RETURN_DAYS,
        **{helper.__name__: helper for helper in _HELPERS},
    },
)
