"""The kinds of thing that the shop sells, read from `data/departments`. `data/catalog.toml` explains the fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from webenv_sites.kit.prose import vocabulary
from webenv_sites.shop.seed.basics import DATA

_SINGULAR = {"it": "it", "them": "it", "this": "this", "is": "is", "was": "was", "has": "has", "does": "does", "s": "s"}
_PLURAL = {
    "it": "they", "them": "them", "this": "these", "is": "are", "was": "were", "has": "have", "does": "do", "s": "",
}  # fmt: skip


@dataclass(frozen=True)
class ProductType:
    category: tuple[str, str, str]
    brands: Sequence[str]
    noun: str
    picture: str
    price: Sequence[float]
    title: str
    specs: Mapping[str, str]
    about: Sequence[str]
    topics: Sequence[str]
    count: int = 72
    plural: bool = False
    palette: str = "housewares"
    options: Sequence[str] = ()
    packs: str = ""
    purpose: str = ""
    maker: str = ""

    @cached_property
    def wording(self) -> dict[str, str]:
        """Facts that make a pattern agree with the noun: `{This} {noun} work{s}`."""
        return {"noun": self.noun, **(_PLURAL if self.plural else _SINGULAR)}


@cache
def catalog_words() -> dict[str, Any]:
    return vocabulary(DATA / "catalog.toml")


@cache
def departments() -> tuple[dict[str, Any], ...]:
    """In the order of the menu."""
    files = sorted((DATA / "departments").glob("*.toml"))
    return tuple(sorted(map(vocabulary, files), key=lambda department: department["position"]))


def product_types() -> list[ProductType]:
    return [_product_type(department, entry) for department in departments() for entry in department["products"]]


def _product_type(department: Mapping[str, Any], entry: Mapping[str, Any]) -> ProductType:
    section, shelf = entry["category"].split(" / ")
    inherited = {"brands": department["brands"].get(section), "palette": department["palette"]}
    return ProductType(**{**inherited, **entry, "category": (department["name"], section, shelf)})
