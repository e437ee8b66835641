"""Changing attributes of many products, or of many variants, at once."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.admin.grid import remembered
from webenv_sites.admin.grid.actions import ticked_ids
from webenv_sites.admin.grid.memory import end_selection, held_selection
from webenv_sites.admin.lookups import ENABLED, YES_NO, shelves
from webenv_sites.admin.product_forms import PRICE, QUANTITY, RESTOCK_DATE
from webenv_sites.admin.repricing import PRICE_FIELDS, check_price_change, new_price
from webenv_sites.admin.roles import Area
from webenv_sites.admin.stock import STOCK_STATUSES, supply_problem, variant_columns
from webenv_sites.kit import Fields, Form, Visit, counted
from webenv_sites.kit.fields import Choice
from webenv_sites.kit.money import dollars
from webenv_sites.shop.summaries import refresh_product

router = Area("products")

_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class _Subject:
    path: str
    title: str
    noun: str
    names: str
    """A query for the `id`, `sku` and `name` of the selected rows."""
    fields: Callable[[Database], Fields]
    save: Callable[[Visit, Form, str], None]
    """Takes the ids as JSON. If it rejects a field, all that it wrote is rolled back."""


def _unchanged(label: str, options: dict[Any, str]) -> Choice:
    return Choice(label, options=options, required=False, blank="Leave as it is")


def _product_fields(db: Database) -> Fields:
    brands = {brand.id: brand.name for brand in db.all("SELECT id, name FROM brands ORDER BY name")}
    return {
        "category_id": _unchanged("Category", shelves(db)),
        "brand_id": _unchanged("Brand", brands),
        "enabled": _unchanged("Status", ENABLED),
        "on_sale": _unchanged("On sale", YES_NO),
    }


def _variant_fields(db: Database) -> Fields:
    return {
        "stock": replace(QUANTITY, required=False),
        "status": _unchanged("Stock status", STOCK_STATUSES),
        "restock_on": RESTOCK_DATE,
    }


def _given(form: Form) -> dict[str, Any]:
    """The attributes that were filled in, apart from the price."""
    return {name: value for name, value in form.values.items() if value is not None and name not in PRICE_FIELDS}


def _save_products(visit: Visit, form: Form, ids: str) -> None:
    db = visit.db
    for variant in db.all(f"SELECT * FROM variants WHERE product_id {_AMONG} ORDER BY id", ids):
        _reprice(db, form, variant)
    for product_id in db.column(f"SELECT id FROM products WHERE id {_AMONG}", ids):
        db.update("products", product_id, updated_at=visit.now, **_given(form))
        refresh_product(db, product_id)


def _save_variants(visit: Visit, form: Form, ids: str) -> None:
    db, changes = visit.db, _given(form)
    variants = db.all(f"SELECT * FROM variants WHERE id {_AMONG} ORDER BY id", ids)
    for variant in variants:
        _reprice(db, form, variant)
        if problem := supply_problem(variant, changes, str(visit.today)):
            form.reject(problem[0], f"{variant.sku}: {problem[1]}")
        elif changes:
            db.update("variants", variant.id, **variant_columns(changes))
    for product_id in dict.fromkeys(variant.product_id for variant in variants):
        refresh_product(db, product_id)


def _reprice(db: Database, form: Form, variant: Row) -> None:
    price = new_price(form, variant.price)
    if not PRICE.least <= price <= PRICE.most:
        form.reject("amount", f"{variant.sku} would cost {dollars(price)}, which is not a possible price.")
    elif price != variant.price:
        db.update("variants", variant.id, price=price)


_PRODUCTS = _Subject(
    "/products",
    "Products",
    "product",
    f"SELECT id, sku, name FROM products WHERE id {_AMONG} ORDER BY name COLLATE NOCASE, id",
    _product_fields,
    _save_products,
)
_VARIANTS = _Subject(
    "/inventory",
    "Inventory",
    "variant",
    f"SELECT v.id, v.sku, name FROM variants v JOIN products p ON p.id = product_id WHERE v.id {_AMONG} ORDER BY v.sku",
    _variant_fields,
    _save_variants,
)


def _edit(visit: Visit, subject: _Subject) -> Response:
    # The form carries its own rows, since another tab may have selected others since it was opened.
    ids = json.dumps(ticked_ids(visit.posted, subject.noun) if visit.is_post else held_selection(visit, subject.path))
    rows = visit.db.all(subject.names, ids)
    own = subject.fields(visit.db)
    form = visit.form({**own, **PRICE_FIELDS})
    check_price_change(form)
    if form.accepted and not form.changes:
        form.reject(next(iter(own)), "Fill in at least one field.")
    if form.accepted:
        subject.save(visit, form, ids)
    listing = remembered(visit, subject.path)
    if not form.accepted:
        return visit.render("attributes.html", subject=subject, rows=rows, form=form, own=own, listing=listing)
    end_selection(visit, subject.path)
    return visit.redirect(listing, f"{counted(len(rows), subject.noun)} updated.")


@router.form("/products/attributes")
def edit_products(visit: Visit) -> Response:
    return _edit(visit, _PRODUCTS)


@router.form("/inventory/attributes")
def edit_variants(visit: Visit) -> Response:
    return _edit(visit, _VARIANTS)
