"""The back office, put together."""

from pathlib import Path

from webenv_sites.admin.grid import remembered
from webenv_sites.admin.roles import ROLES, may, refusal
from webenv_sites.admin.views import (
    back_orders,
    content,
    customers,
    dashboard,
    merges,
    order_documents,
    order_forms,
    orders,
    product_editor,
    products,
    reports,
    returns,
    reviews,
    rules,
    staff,
    variants,
)
from webenv_sites.kit import MEDIA, Logins, Visit, WebApp, help_routes, login_routes
from webenv_sites.shop.billing import refund_parts
from webenv_sites.shop.catalogue import full_name, options_text
from webenv_sites.shop.order_lines import progress
from webenv_sites.shop.orders import STATUSES
from webenv_sites.shop.pricing import discount_rows
from webenv_sites.shop.references import return_number
from webenv_sites.shop.returns import RETURN_STATUSES

_FOLDER = Path(__file__).parent.parent
MANUAL = _FOLDER / "manual"
LOGINS = Logins(store="shop", table="staff", realm="admin")
_VIEWS = (
    dashboard, orders, order_forms, order_documents, returns, back_orders, customers, merges,
    products, product_editor, variants, reviews, rules, content, reports, staff,
)  # fmt: skip

# The sidebar's sections. Each link has its text, its address and the right that it needs.
_MENU = {
    "Sales": (
        ("Orders", "/orders", "orders"),
        ("Invoices", "/invoices", "orders"),
        ("Returns", "/returns", "orders"),
        ("Back orders", "/back-orders", "orders"),
        ("Customers", "/customers", "customers"),
    ),
    "Catalog": (
        ("Products", "/products", "catalog"),
        ("Inventory", "/inventory", "catalog"),
        ("Sizes and colors", "/options", "products"),
        ("Reviews", "/reviews", "reviews"),
    ),
    "Marketing": (
        ("Price rules", "/rules", "rules"),
        ("Search terms", "/search-terms", "insights"),
        ("Reports", "/reports", "insights"),
    ),
    "Store": (("Pages", "/pages", "content"), ("Themes", "/themes", "content"), ("Staff", "/staff", "staff")),
}


def _menu(visit: Visit) -> dict[str, list[tuple[str, str]]]:
    sections = {
        name: [(text, path) for text, path, right in links if may(visit, right)] for name, links in _MENU.items()
    }
    return {name: links for name, links in sections.items() if links}


ADMIN_APP = WebApp(
    _FOLDER,
    "shop",
    [MEDIA, *(module.router for module in _VIEWS), login_routes(), help_routes(MANUAL)],
    logins=LOGINS,
    widgets=("menu", "combobox", "date_picker", "bulk", "stars"),
    helpers={
        "menu": _menu,
        "may": may,
        "remembered": remembered,
        "refusal": refusal,
        **{
            each.__name__: each
            for each in (discount_rows, full_name, options_text, progress, refund_parts, return_number)
        },
        "RETURN_STATUSES": RETURN_STATUSES,
        "ROLES": ROLES,
        "STATUSES": STATUSES,
    },
)
