"""Making, editing and deleting a product."""

from typing import Any

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.admin.lookups import option_values
from webenv_sites.admin.product_forms import PRICE, QUANTITY, brand_id, product_fields, unused
from webenv_sites.admin.roles import Area, require
from webenv_sites.admin.views.products import STOCK_STATUSES
from webenv_sites.kit import Fields, Form, Refusal, Visit
from webenv_sites.kit.fields import Choice, Money, Text
from webenv_sites.kit.prose import slugify
from webenv_sites.shop import catalogue
from webenv_sites.shop.catalogue import picture_keys
from webenv_sites.shop.seed.products import amount_in
from webenv_sites.shop.summaries import refresh_product

router = Area("catalog")

_OWN_COLUMNS = ("name", "category_id", "description", "enabled", "on_sale")
_VARIANT: Fields = {
    "price": PRICE,
    "list_price": Money("Former price", required=False, least=1, most=PRICE.most),
    "stock": QUANTITY,
    "in_stock": Choice("Stock status", options=STOCK_STATUSES, default=1),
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
    return visit.redirect(f"/products/{product_id}", "The product has been created.")


@router.form("/products/{product_id:int}")
def edit_product(visit: Visit, product_id: int) -> Response:
    if visit.is_post:
        require(visit, "products")
    db, product = visit.db, visit.find("products", id=product_id)
    variants = catalogue.variants(db, product.id)
    cells = {f"{column}-{variant.id}": (variant, column) for variant in variants for column in _VARIANT}
    form = visit.form(
        {**product_fields(db), **{name: _VARIANT[column] for name, (_, column) in cells.items()}},
        {
            **product,
            "brand": visit.find("brands", id=product.brand_id).name,
            "specifications": catalogue.specifications(db, product.id),
            **{name: variant[column] for name, (variant, column) in cells.items()},
        },
    )
    brand = brand_id(db, form)
    if form.accepted:
        _save(visit, product, form, cells, brand)
        return visit.redirect(visit.path, "The product has been saved.")
    return visit.render("product.html", product=product, variants=variants, form=form, **_facts(db, product))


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
        "ordered": set(db.column("SELECT variant_id FROM order_items WHERE product_id = ?", product.id)),
    }


def _save(visit: Visit, product: Row, form: Form, cells: dict[str, tuple[Row, str]], brand: int | None) -> None:
    db, changes = visit.db, form.changes
    edited = {column: changes[column] for column in _OWN_COLUMNS if column in changes}
    db.update("products", product.id, brand_id=brand, updated_at=visit.now, **edited)
    for name, (variant, column) in cells.items():
        if name in changes:
            db.update("variants", variant.id, **{column: changes[name]})
    if "specifications" in changes:
        _save_specifications(db, product.id, form["specifications"])
    refresh_product(db, product.id)


def _save_specifications(db: Database, product_id: int, specifications: dict[str, str]) -> None:
    db.delete("product_specs", product_id=product_id)
    for position, (name, value) in enumerate(specifications.items()):
        spec = {"name": name, "value": value, "amount": amount_in(value), "position": position}
        db.insert("product_specs", product_id=product_id, **spec)
