"""What the shop's visual templates look through: a brand's few products in one category, photographed anew."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from webenv.premises import Selection
from webenv.solution import Page, Steps
from webenv.task import Redraw
from webenv.world import Row, World
from webenv_sites.kit import url
from webenv_sites.kit.pictures import COLORS, Picture, Traits, stored_picture
from webenv_sites.shop.catalogue import colors_of, picture_keys
from webenv_tasks.kit import draw
from webenv_tasks.kit.pictures import PATTERN_WORDS, cast, plant_picture
from webenv_tasks.shop.listings import narrow, open_category
from webenv_tasks.shop.records import HOME, as_listed, only_variant, products_in, shelf
from webenv_tasks.shop.selecting import Conditions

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
    outsiders: Sequence[Row]
    """Other brands' products, as listed. The first, which precedes the second of the goods, is for a near miss."""

    def __str__(self) -> str:
        return f"the {self.brand} products in the {self.category.name} category"

    @property
    def kind(self) -> str:
        return KINDS[self.category.name]

    @property
    def url(self) -> str:
        return HOME + url(f"/c/{self.category.path}", brand=self.brand, sort="price")

    def line_up(self, rng: Random) -> list[Row]:
        """The goods, to be paired with a look and its near misses: the target, two that precede it, and the rest."""
        listed = as_listed(self.goods)
        target, *rest = cast(rng, listed[2:])
        return [target, *listed[:2], *rest]

    def select(self, goods: Iterable[Row], conditions: Conditions, **options: Any) -> Selection[Row]:
        """Those that are of the brand and meet the conditions. `options` are those of `Selection`."""
        return Selection(as_listed(goods), {self.brand: lambda each: each.brand == self.brand, **conditions}, **options)

    def looking_like(self, wanted: Traits, looks: Mapping[Row, Traits]) -> Selection[Row]:
        conditions: Conditions = {
            f"{wanted.color}|main color": lambda each: looks[each].color == wanted.color,
            f"{PATTERN_WORDS[wanted.pattern]}|pattern|has both": lambda each: looks[each].pattern == wanted.pattern,
        }
        return self.select(looks, conditions, one=True)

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
        if _is_telling(world, product):
            raise Redraw("a text says what a product looks like")
        variant = only_variant(world, product)
        if not variant:
            raise Redraw("a product is sold out")
        world["shop"].update("variants", variant.id, stock=max(variant.stock, MOST_BOUGHT))
    listed = as_listed(goods)
    outsiders = [each for each in listed if each.brand != brand and each.available and not _is_telling(world, each)]
    if not outsiders or listed.index(outsiders[0]) > listed.index(as_listed(brands[brand])[1]):
        raise Redraw("clause: the brand heads the category")
    return Range(brand, category, brands[brand], outsiders)


def _is_telling(world: World, product: Row) -> bool:
    return bool(_TELLING.search(f"{product.name} {description_of(world, product)}"))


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
    colors = {color.lower(): color for color in colors_of(shop, product.id)}
    shop.delete("product_pictures", product_id=product.id)
    for position, picture in enumerate(pictures):
        key = plant_picture(shop, f"product {product.id}, photo {position}", picture)
        color = colors.get(picture.color) if isinstance(picture, Traits) else None
        shop.insert("product_pictures", product_id=product.id, position=position, picture=key, color=color)


def photograph(world: World, goods: Sequence[Row], looks: Sequence[Traits]) -> dict[Row, Traits]:
    """Show each product in its look, from three sides, and return the look of each. Spare looks are not used."""
    paired = dict(zip(goods, looks[: len(goods)], strict=True))
    for product, look in paired.items():
        set_gallery(world, product, [look, replace(look, scene="table", view=1), replace(look, view=2)])
    return paired
