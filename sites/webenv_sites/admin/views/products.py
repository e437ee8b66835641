"""The lists of products and of their stock."""

from functools import partial

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.admin.grid import (
    BulkAction,
    BulkForm,
    Column,
    Grid,
    add_grid,
    among,
    amounts,
    days,
    quantities,
    words,
)
from webenv_sites.admin.lookups import ENABLED, YES_NO, brand_and_category, by_product, by_variant, looked_up
from webenv_sites.admin.roles import Area
from webenv_sites.admin.stock import (
    IN_STOCK,
    OUT_OF_STOCK,
    STOCK_STATUS,
    STOCK_STATUSES,
    supply_problem,
    variant_columns,
)
from webenv_sites.admin.views import attributes
from webenv_sites.kit import Refusal, Visit
from webenv_sites.shop.catalogue import FIRST_PICTURE, option_values
from webenv_sites.shop.summaries import refresh_product

router = Area("catalog")
router.routes += attributes.router.routes

_SEARCH = "Search by name, brand or SKU"
_ATTRIBUTES = BulkForm("attributes", "Update attributes", "products")
_PRICE = "(SELECT min_price FROM product_summaries WHERE product_id = p.id)"
_QUANTITY = "(SELECT sum(stock) FROM variants WHERE product_id = p.id)"


def _set_flag(visit: Visit, product: Row, **flag: int) -> None:
    visit.db.update("products", product.id, updated_at=visit.now, **flag)


def _set_status(visit: Visit, variant: Row, status: int) -> None:
    if problem := supply_problem(variant, {"status": status}, str(visit.today)):
        raise Refusal(f"{variant.sku}: {problem[1]}")
    visit.db.update("variants", variant.id, **variant_columns({"status": status}))
    refresh_product(visit.db, variant.product_id)


def _products(visit: Visit) -> Grid:
    return Grid(
        path="/products",
        title="Products",
        noun="product",
        table="products p",
        key="p.id",
        columns=(
            Column("name", "Name", "p.name", link="/products/{id}", right="catalog"),
            Column("sku", "SKU", "p.sku", "code"),
            Column("brand", "Brand", looked_up("brands", "name", "p.brand_id")),
            Column("category", "Category", looked_up("categories", "name", "p.category_id")),
            Column("price", "Price", _PRICE, "money"),
            Column("quantity", "Quantity", _QUANTITY, "count"),
            Column("sale", "On sale", "p.on_sale", "code", labels=YES_NO),
            Column("status", "Status", "p.enabled", "badge", labels=ENABLED),
        ),
        extras=[f"{FIRST_PICTURE} AS picture"],
        sort="name",
        search=words("q", _SEARCH, by_product("p.id IN ({})")),
        criteria=(
            *amounts("price", "Price", _PRICE),
            *quantities("quantity", "Quantity", _QUANTITY),
            *brand_and_category(visit.db, "p.id"),
            among("status", "Status", ENABLED, "p.enabled = ?"),
            among("sale", "On sale", YES_NO, "p.on_sale = ?"),
        ),
        actions=(
            BulkAction("enable", "Enable", "enabled", partial(_set_flag, enabled=1), "products"),
            BulkAction("disable", "Disable", "disabled", partial(_set_flag, enabled=0), "products"),
            BulkAction("sale", "Put on sale", "put on sale", partial(_set_flag, on_sale=1), "products"),
            BulkAction("end-sale", "End sale", "taken off sale", partial(_set_flag, on_sale=0), "products"),
            _ATTRIBUTES,
        ),
        adding=("New product", "products"),
    )


def _inventory(visit: Visit) -> Grid:
    name = looked_up("products", "name", "v.product_id")
    return Grid(
        path="/inventory",
        title="Inventory",
        noun="variant",
        table="variants v",
        key="v.id",
        columns=(
            Column("sku", "SKU", "v.sku", "code"),
            Column("product", "Product", name, link="/products/{product_id}", right="catalog"),
            Column("size", "Size", "v.size"),
            Column("color", "Color", "v.color"),
            Column("price", "Price", "v.price", "money"),
            Column("quantity", "Quantity", "v.stock", "count"),
            Column("status", "Stock status", STOCK_STATUS, "badge", labels=STOCK_STATUSES),
            Column("restock", "Restock date", "v.restock_on", "day"),
        ),
        extras=["v.product_id"],
        sort="sku",
        search=words("q", _SEARCH, by_variant),
        criteria=(
            *quantities("quantity", "Quantity", "v.stock"),
            *brand_and_category(visit.db, "v.product_id"),
            among("variant_size", "Size", option_values(visit.db, "size"), "v.size = ?"),
            among("color", "Color", option_values(visit.db, "color"), "v.color = ?"),
            among("status", "Stock status", STOCK_STATUSES, f"{STOCK_STATUS} = ?"),
            *days("v.restock_on", "Restock"),
        ),
        actions=(
            BulkAction("in", "Mark in stock", "marked in stock", partial(_set_status, status=IN_STOCK), "products"),
            BulkAction("out", "Mark out of stock", "marked out", partial(_set_status, status=OUT_OF_STOCK), "products"),
            _ATTRIBUTES,
        ),
    )


add_grid(router, "/products", _products)
add_grid(router, "/inventory", _inventory)


@router.get("/brands/suggest")
def suggest_brands(visit: Visit) -> Response:
    sql = "SELECT name FROM brands WHERE instr(lower(name), lower(?)) ORDER BY name LIMIT 8"
    return JSONResponse([{"label": name, "value": name} for name in visit.db.column(sql, visit.query.get("q").strip())])
