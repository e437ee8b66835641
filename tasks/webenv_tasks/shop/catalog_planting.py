"""Reviews, products, promotions and empty shelves that a template plants."""

from collections.abc import Iterable
from datetime import timedelta
from random import Random

from webenv.task import Redraw
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_sites.kit.prose import slugify
from webenv_sites.shop.seed.catalog import product_sku
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.kit import days_ago, draw
from webenv_tasks.kit.planting import insert_by_date

# Customers with long histories are the ones whom tasks sign in as.
_REVIEWERS = """
SELECT id FROM customers c WHERE created_at < ?1 AND id NOT IN (SELECT customer_id FROM reviews WHERE product_id = ?2)
    AND (SELECT count(*) FROM orders WHERE customer_id = c.id) BETWEEN 1 AND 20 ORDER BY id
"""


def sell_out(world: World, goods: Iterable[Row]) -> None:
    """Leave none of these products, and none to come."""
    for product in goods:
        world["shop"].update("variants", {"product_id": product.id}, stock=0, in_stock=0, restock_on=None)
        refresh_product(world["shop"], product.id)


def restock_days() -> list[str]:
    """The days on which seeded back orders are due."""
    return [str(TODAY + timedelta(days)) for days in range(6, 51)]


def run_out(world: World, variant: Row, restock_on: str | None = None) -> None:
    """Leave none of a variant. With a day on which more is due, it is on back order."""
    world["shop"].update("variants", variant.id, stock=0, in_stock=int(bool(restock_on)), restock_on=restock_on)
    refresh_product(world["shop"], variant.product_id)


def add_review(world: World, rng: Random, product: Row, **columns: object) -> int:
    """By some customer, and numbered like others of its time. `columns` are its nickname, stars, texts and so on."""
    shop = world["shop"]
    author_id = draw(rng, shop.column(_REVIEWERS, columns["created_at"], product.id))
    review_id = insert_by_date(shop, "reviews", "created_at", product_id=product.id, customer_id=author_id, **columns)
    refresh_product(shop, product.id)
    return review_id


def imitate(world: World, product: Row, variant: Row) -> Row:
    """Plant a cheaper copy under a brand that has two letters swapped, and return its variant with its `name`.

    It is one of the new arrivals, which have no reviews or sales yet either.
    """
    shop = world["shop"]
    first, *rest = product.brand.split()
    brand = " ".join([first[0] + first[2:0:-1] + first[3:], *rest])
    name = product.name.replace(product.brand, brand)
    if name == product.name:
        raise Redraw("the name does not bear the brand")
    original = shop.find("products", id=product.id)[0]
    copy_id = shop.value("SELECT max(id) + 1 FROM products")
    sku = product_sku(brand, copy_id)
    listed_at = days_ago(1)
    shop.insert(
        "products",
        id=copy_id,
        sku=sku,
        slug=slugify(name),
        name=name,
        brand_id=shop.insert("brands", name=brand),
        category_id=original.category_id,
        description=original.description.replace(product.brand, brand),
        created_at=listed_at,
        updated_at=listed_at,
    )
    for table in ("product_pictures", "product_specs"):
        for row in shop.find(table, product_id=product.id):
            shop.insert(table, **dict(row) | {"product_id": copy_id})
    price = variant.price * 9 // 100 * 10 - 1
    variant_id = shop.insert("variants", product_id=copy_id, sku=sku, price=price, stock=40)
    refresh_product(shop, copy_id)
    return Row({"id": variant_id, "product_id": copy_id, "name": name})


def promote(world: World, text: str, *, kind: str, product_id: int, offer_id: int) -> None:
    world["shop"].delete("promotions", product_id=product_id, kind=kind)
    world["shop"].insert("promotions", product_id=product_id, kind=kind, offer_id=offer_id, pitch=text)
