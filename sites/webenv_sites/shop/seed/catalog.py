"""Putting products on the shelves: categories, brands, SKUs, stock, sales and pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import chain
from itertools import product as combinations
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import Weighted, between, moment, pick
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.pictures.traits import Traits, picture_row
from webenv_sites.kit.prose import slugify
from webenv_sites.shop.seed.clutter import Clutter, Renaming
from webenv_sites.shop.seed.product_types import ProductType, catalog_words, departments, product_types
from webenv_sites.shop.seed.products import Design, amount_in, designs, shelf_price

_picture_row = cache(picture_row)


@dataclass(frozen=True)
class Variant:
    id: int
    sku: str
    size: str | None
    color: str | None
    price: int
    list_price: int | None


@dataclass(frozen=True)
class Product:
    id: int
    design: Design
    variants: tuple[Variant, ...]
    enabled: bool
    appeal: float
    """From 0 to 1, evenly spread. It decides how often the product is viewed, bought and reviewed."""
    renaming: Renaming | None

    def name_at(self, when: datetime) -> str:
        """What an order of that time calls it."""
        return self.renaming.former_name if self.renaming and when < self.renaming.renamed_at else self.design.name

    @property
    def demand(self) -> float:
        """A few products sell many times more than most, and cheap ones more than dear ones."""
        return 1 / (1.02 - self.appeal) / (1 + self.design.price / 5_000)


def by_demand(products: Iterable[Product]) -> Weighted[Product]:
    return Weighted((product, product.demand) for product in products)


def product_sku(brand: str, product_id: int) -> str:
    # Multiplying by a prime scatters the numbers and still keeps them apart.
    number = 10_000 + product_id * 7_919 % 90_000 + product_id // 90_000 * 90_000
    return f"{slugify(brand, '')[:3].upper()}-{number}"


def add_catalog(db: Database, world_seed: int, scale: int) -> list[Product]:
    """Returns the products, oldest first."""
    types = product_types()
    ranges = (designs(kind, world_seed, edition) for kind, edition in combinations(types, range(scale)))
    offered = sorted(chain.from_iterable(ranges), key=lambda design: design.created_at)
    clutter = Clutter(stream(world_seed, "shop", "clutter"), {design.name for design in offered})
    brands = sorted({design.brand for design in offered})
    shelves = _Shelves(stream(world_seed, "shop", "catalog"), clutter, types, brands)
    products = [shelves.add(number, design) for number, design in enumerate(offered, 1)]
    db.insert_many("pictures", list(shelves.pictures.values()))
    shelves.batch.write(db)
    _add_option_values(db)
    return products


def _add_option_values(db: Database) -> None:
    words = catalog_words()
    sizes = dict.fromkeys(size for sizes in words["sizes"].values() for size in sizes)
    colors = sorted({color.title() for palette in words["palettes"].values() for color in palette})
    for attribute, values in (("size", sizes), ("color", colors)):
        for position, value in enumerate(values):
            db.insert("option_values", attribute=attribute, value=value, position=position)


class _Shelves:
    def __init__(self, rng: Random, clutter: Clutter, types: Sequence[ProductType], brands: Iterable[str]) -> None:
        self.batch = Batch()
        self.pictures: dict[str, dict[str, str]] = {}
        self._rng = rng
        self._clutter = clutter
        self._slugs: set[str] = set()
        self._brands = {brand: self.batch.add("brands", name=brand) for brand in brands}
        self._categories: dict[tuple[str, ...], int] = {}
        for kind, depth in combinations(types, (1, 2, 3)):
            if kind.category[:depth] not in self._categories:
                self._add_category(kind.category[:depth], kind)

    def add(self, product_id: int, design: Design) -> Product:
        rng = self._rng
        sku = product_sku(design.brand, product_id)
        slug = self._slug(design.name, product_id)
        design = replace(design, name=self._clutter.title(design))
        shelf = self._clutter.shelf(design)
        enabled = rng.random() > 0.02 or design.created_at > START - 200 * DAY
        on_sale = rng.random() < 0.1
        self.batch.add(
            "products",
            sku=sku,
            slug=slug,
            name=design.name,
            brand_id=self._brands[design.brand],
            category_id=self._categories[shelf],
            description=design.description,
            enabled=enabled,
            on_sale=on_sale,
            created_at=stamp(design.created_at),
            updated_at=stamp(moment(rng, max(design.created_at, START - (30 if on_sale else 60) * DAY), START)),
        )
        for position, (name, value) in enumerate(design.specs.items()):
            spec = {"name": name, "value": value, "amount": amount_in(value), "position": position}
            self.batch.add("product_specs", product_id=product_id, **spec)
        self._add_pictures(product_id, design)
        variants = self._add_variants(product_id, design, sku, on_sale)
        appeal = rng.random()
        if renaming := self._clutter.renaming(design, appeal):
            former = {"name": renaming.former_name, "renamed_at": stamp(renaming.renamed_at)}
            self.batch.add("former_names", product_id=product_id, **former)
        if shelf != design.type.category:
            proper_id = self._categories[design.type.category]
            self.batch.add("misfiled_products", product_id=product_id, proper_category_id=proper_id)
        return Product(product_id, design, variants, enabled, appeal, renaming)

    def _add_category(self, names: tuple[str, ...], first_type: ProductType) -> None:
        department = next(department for department in departments() if department["name"] == names[0])
        descriptions = {names[0]: department["description"], **department["descriptions"]}
        color = pick(self._rng, catalog_words()["palettes"][first_type.palette])
        self._categories[names] = self.batch.add(
            "categories",
            parent_id=self._categories.get(names[:-1]),
            name=names[-1],
            path="/".join(map(slugify, names)),
            description=descriptions[names[-1]],
            position=sum(other[:-1] == names[:-1] for other in self._categories),
            picture=self._picture(Traits(first_type.picture, color)),
        )

    def _add_variants(self, product_id: int, design: Design, sku: str, on_sale: bool) -> tuple[Variant, ...]:
        rng = self._rng
        list_price = shelf_price(rng, design.price * (1.15 + 0.4 * rng.random()) + 60) if on_sale else None
        sold_out = rng.random() < 0.04
        variants = []
        for color, size in combinations(design.colors or (None,), design.sizes or (None,)):
            extra = design.price * catalog_words()["surcharges"].get(size, 0) // 10_000 * 100
            variant_sku = "-".join(filter(None, (sku, size, color))).upper()
            values = (variant_sku, size, color, design.price + extra, list_price and list_price + extra)
            stock = 0 if sold_out or (size and rng.random() < 0.05) else between(rng, 1, pick(rng, (15, 80, 80, 240)))
            row = dict(zip(("sku", "size", "color", "price", "list_price"), values, strict=True))
            restock_on = None if stock else self._clutter.restock_day()
            supply = {"stock": stock, "in_stock": bool(stock or restock_on), "restock_on": restock_on}
            variant_id = self.batch.add("variants", product_id=product_id, **row, **supply)
            variants.append(Variant(variant_id, *values))
        return tuple(variants)

    def _add_pictures(self, product_id: int, design: Design) -> None:
        rng, words, kind = self._rng, catalog_words(), design.type.picture
        is_patterned = kind in words["patterned"] and rng.random() < 0.3
        pattern = pick(rng, ("striped", "dotted", "checked")) if is_patterned else "plain"
        scenes = ("studio", pick(rng, words["scenes"].get(kind, ("studio", "table"))), "studio")
        views = range(between(rng, 2, 3))
        photos = [Traits(kind, design.pictured_color, pattern, scene=scenes[view], view=view) for view in views]
        photos += [Traits(kind, color.lower(), pattern) for color in design.colors[1:]]
        for position, photo in enumerate(photos):
            shown = {"picture": self._picture(photo), "color": photo.color.title() if design.colors else None}
            self.batch.add("product_pictures", product_id=product_id, position=position, **shown)

    def _picture(self, traits: Traits) -> str:
        row = _picture_row(traits)
        self.pictures[row["key"]] = row
        return row["key"]

    def _slug(self, name: str, product_id: int) -> str:
        slug = slugify(name)
        if slug in self._slugs:
            slug = f"{slug}-{product_id}"
        self._slugs.add(slug)
        return slug
