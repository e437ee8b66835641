"""What the shop's visual templates look through: a brand's few products in one category, photographed anew."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from webenv.solution import Page, Steps
from webenv.task import Redraw
from webenv.world import Row, World
from webenv_sites.kit import url
from webenv_sites.kit.pictures import COLORS, Picture, Traits, stored_picture
from webenv_sites.shop.catalogue import picture_keys
from webenv_tasks.kit import draw
from webenv_tasks.kit.pictures import plant_picture
from webenv_tasks.shop.listings import narrow, open_category
from webenv_tasks.shop.records import HOME, only_variant, products_in, shelf

KINDS = {
    "Kites": "kite",
    "Teapots": "teapot",
    "Teddy Bears": "teddy bear",
    "Toy Cars": "toy car",
    "Umbrellas": "umbrella",
    "Watering Cans": "watering can",
}
"""Categories whose products have no colour to choose, and show a pattern well."""
MOST_BOUGHT = 3
_TELLING = re.compile(rf"\b(?:{'|'.join(COLORS)}|gray|clear|stripe[ds]?|dots?|dotted|rainbow)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Range:
    brand: str
    category: Row
    goods: Sequence[Row]
    """Cheapest first. All have names of their own, are in stock, and fit on one page."""

    def __str__(self) -> str:
        return f"the {self.brand} products in the {self.category.name} category"

    @property
    def kind(self) -> str:
        return KINDS[self.category.name]

    @property
    def url(self) -> str:
        return HOME + url(f"/c/{self.category.path}", brand=self.brand, sort="price")

    def show(self, page: Page) -> Steps:
        yield from open_category(page, self.category)
        yield from narrow(page, self.brand)

    def give_up(self, page: Page) -> Steps:
        """From its page, on which no picture fits."""
        yield page.give_up(evidence=[product.name for product in self.goods])


def draw_range(world: World, rng: Random, least: int = 5, most: int = 12) -> Range:
    """One whose texts name no colour or pattern, so that they neither give away nor contradict any photo."""
    category = shelf(world, rng, *KINDS)
    goods = products_in(world, category)
    brands = {product.brand: [each for each in goods if each.brand == product.brand] for product in goods}
    brand = draw(rng, [name for name, own in brands.items() if least <= len(own) <= most])
    if len({product.name for product in brands[brand]}) < len(brands[brand]):
        raise Redraw("namesake: a product was listed twice")
    for product in brands[brand]:
        if _TELLING.search(f"{product.name} {description_of(world, product)}"):
            raise Redraw("a text says what a product looks like")
        variant = only_variant(world, product)
        if not variant:
            raise Redraw("a product is sold out")
        world["shop"].update("variants", variant.id, stock=max(variant.stock, MOST_BOUGHT))
    return Range(brand, category, brands[brand])


def description_of(world: World, product: Row) -> str:
    return str(world["shop"].value("SELECT description FROM products WHERE id = ?", product.id))


def variant_id(world: World, product: Row) -> int:
    return int(world["shop"].one("SELECT id FROM variants WHERE product_id = ?", product.id).id)


def photos_of(world: World, product_id: int) -> list[Traits]:
    shop = world["shop"]
    keys = picture_keys(shop, product_id)
    return [photo for key in keys if isinstance(photo := stored_picture(shop, key), Traits)]


def set_gallery(world: World, product: Row, pictures: Iterable[Picture]) -> None:
    shop = world["shop"]
    shop.delete("product_pictures", product_id=product.id)
    for position, picture in enumerate(pictures):
        key = plant_picture(shop, f"product {product.id}, photo {position}", picture)
        shop.insert("product_pictures", product_id=product.id, position=position, picture=key)


def photograph(world: World, goods: Sequence[Row], looks: Sequence[Traits]) -> None:
    """Show each product in its look, from three sides. Spare looks are not used."""
    for product, look in zip(goods, looks[: len(goods)], strict=True):
        set_gallery(world, product, [look, replace(look, scene="table", view=1), replace(look, view=2)])
