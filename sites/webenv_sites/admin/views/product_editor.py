"""Making, editing and deleting a product."""

from typing import Any

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.admin.product_forms import PRICE, QUANTITY, RESTOCK_DATE, brand_id, product_fields, unused
from webenv_sites.admin.roles import Area, require
from webenv_sites.admin.stock import STOCK_STATUS, STOCK_STATUSES, supply_problem, variant_columns
from webenv_sites.admin.views import product_pictures
from webenv_sites.kit import Fields, Form, Refusal, Visit
from webenv_sites.kit.fields import Choice, Money, Text
from webenv_sites.kit.prose import slugify
from webenv_sites.shop import catalogue
from webenv_sites.shop.catalogue import option_values, picture_keys
from webenv_sites.shop.seed.products import amount_in
from webenv_sites.shop.summaries import refresh_product

router = Area("catalog")
router.routes += product_pictures.router.routes

_OWN_COLUMNS = ("name", "category_id", "description", "enabled", "on_sale")
_VARIANT: Fields = {
    "price": PRICE,
    "list_price": Money("Former price", required=False, least=1, most=PRICE.most),
    "stock": QUANTITY,
    "status": Choice("Stock status", options=STOCK_STATUSES, default=1),
    "restock_on": RESTOCK_DATE,
}
_SKU = Text(
    "SKU",
    required=False,
    pattern="[A-Za-z0-9][A-Za-z0-9-]{2,39}",
    mismatch="Use 3 to 40 letters, digits and hyphens.",
    hint="Leave it empty to have one made.",
)


@router.form("/products/new")
def new_product(visit: Visit) -> Response:
    require(visit, "products")
    db = visit.db
    options = {
        name: Choice(name.title(), options=option_values(db, name), required=False, blank="None")
        for name in ("size", "color")
    }
    form = visit.form({**product_fields(db), "sku": _SKU, "price": PRICE, "stock": QUANTITY, **options}, {"enabled": 1})
    brand, sku = brand_id(db, form), form["sku"].upper()
    if sku and unused(db, sku, "sku", "products", "variants") != sku:
        form.reject("sku", "Another product has this SKU.")
    if not form.accepted:
        return visit.render("new_product.html", form=form)
    sku = sku or unused(db, f"NEW-{db.value('SELECT max(id) FROM products') + 1}", "sku", "products", "variants")
    product_id = db.insert(
        "products",
        sku=sku,
        slug=unused(db, slugify(form["name"]) or "product", "slug", "products"),
        brand_id=brand,
        created_at=visit.now,
        updated_at=visit.now,
        **{column: form[column] for column in _OWN_COLUMNS},
    )
    variant = {column: form[column] for column in ("size", "color", "price", "stock")}
    db.insert("variants", product_id=product_id, sku=sku, **variant)
    _save_specifications(db, product_id, form["specifications"])
    refresh_product(db, product_id)
    return visit.redirect(f"/products/{product_id}", "The product has been created. It has no picture yet.")


@router.form("/products/{product_id:int}")
def edit_product(visit: Visit, product_id: int) -> Response:
    if visit.is_post:
        require(visit, "products")
    db, product = visit.db, visit.find("products", id=product_id)
    variants = catalogue.variants(db, product.id)
    sql = f"SELECT id, {STOCK_STATUS} AS status FROM variants v WHERE product_id = ?"
    statuses = {variant.id: variant.status for variant in db.all(sql, product.id)}
    # A variant that was added since the form was opened is not on it, and stays as it is.
    edited = [variant for variant in variants if not visit.is_post or visit.posted.all(_cell("price", variant))]
    present = {
        **product,
        "brand": visit.find("brands", id=product.brand_id).name,
        "specifications": catalogue.specifications(db, product.id),
    }
    fields = dict(product_fields(db))
    for variant in edited:
        values = {**variant, "status": statuses[variant.id]}
        fields |= {_cell(column, variant): field for column, field in _VARIANT.items()}
        present |= {_cell(column, variant): values[column] for column in _VARIANT}
    form = visit.form(fields, Row(present))
    brand = brand_id(db, form)
    changes = _variant_changes(form, edited, str(visit.today))
    if form.accepted:
        _save(visit, product, form, changes, brand)
        return visit.redirect(visit.path, "The product has been saved.")
    return visit.render("product.html", product=product, variants=edited, form=form, **_facts(db, product))


@router.post("/products/{product_id:int}/delete")
def delete_product(visit: Visit, product_id: int) -> Response:
    require(visit, "products")
    product = visit.find("products", id=product_id)
    if visit.db.value("SELECT 1 FROM order_items WHERE product_id = ? LIMIT 1", product.id):
        raise Refusal("This product has been ordered, so it cannot be deleted. Disable it instead.")
    visit.db.delete("products", id=product.id)
    refresh_product(visit.db, product.id)
    return visit.redirect("/products", f"{product.name} has been deleted.")


def _facts(db: Database, product: Row) -> dict[str, Any]:
    return {
        "summary": db.one("SELECT * FROM product_summaries WHERE product_id = ?", product.id),
        "pictures": picture_keys(db, product.id),
        "former_names": catalogue.former_names(db, product.id),
        "ordered": set(db.column("SELECT variant_id FROM order_items WHERE product_id = ?", product.id)),
    }


def _cell(column: str, variant: Row) -> str:
    return f"{column}-{variant.id}"


def _variant_changes(form: Form, variants: list[Row], today: str) -> dict[int, dict[str, Any]]:
    """The edited fields, by the ids of the variants that have any. Those at odds with the rest are rejected."""
    edited, found = form.changes, {}
    for variant in variants:
        if changes := {column: edited[name] for column in _VARIANT if (name := _cell(column, variant)) in edited}:
            found[variant.id] = changes
        if problem := supply_problem(variant, changes, today):
            form.reject(_cell(problem[0], variant), problem[1])
    return found


def _save(visit: Visit, product: Row, form: Form, variants: dict[int, dict[str, Any]], brand: int | None) -> None:
    db, changes = visit.db, form.changes
    edited = {column: changes[column] for column in _OWN_COLUMNS if column in changes}
    db.update("products", product.id, brand_id=brand, updated_at=visit.now, **edited)
    if "name" in changes:
        db.delete("former_names", product_id=product.id, name=changes["name"])
        db.run("REPLACE INTO former_names VALUES (?, ?, ?)", product.id, product.name, visit.now)
    for variant_id, columns in variants.items():
        db.update("variants", variant_id, **variant_columns(columns))
    if "specifications" in changes:
        _save_specifications(db, product.id, form["specifications"])
    refresh_product(db, product.id)


def _save_specifications(db: Database, product_id: int, specifications: dict[str, str]) -> None:
    db.delete("product_specs", product_id=product_id)
    for position, (name, value) in enumerate(specifications.items()):
        spec = {"name": name, "value": value, "amount": amount_in(value), "position": position}
        db.insert("product_specs", product_id=product_id, **spec)
