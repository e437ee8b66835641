"""The storefront's search: products with all the words, and below them those that come near."""

import re
from dataclasses import dataclass

from webenv.world import Database
from webenv_sites.kit import match_words, search_index
from webenv_sites.shop.catalogue import RELEVANCE

# What shoppers say, and what the catalogue calls it.
_RELATED = {
    "armchair": "chair", "bike": "bicycle", "bookshelf": "bookcase", "cap": "hat", "carpet": "rug",
    "coat": "jacket", "computer": "laptop", "couch": "sofa", "cup": "mug", "earphone": "headphones", "flask": "bottle",
    "gamepad": "controller", "granola": "cereal", "headset": "headphones", "jelly": "jam", "journal": "notebook",
    "luggage": "suitcase", "mixer": "blender", "moisturizer": "lotion", "noodle": "pasta", "painkiller": "pain relief",
    "pant": "trousers", "pillow": "cushion", "rucksack": "backpack", "settee": "sofa", "skillet": "frying pan",
    "smartphone": "phone", "cellphone": "phone", "sweatshirt": "hoodie", "tee": "t-shirt", "trainer": "sneakers",
}  # fmt: skip
_SKU_PART = re.compile(r"(?=.*[0-9-])[A-Z0-9-]{3,60}")


@dataclass(frozen=True)
class Results:
    ids: list[int]
    """The best match first. Disabled products are among them."""
    exact: int
    """How many of the first have all the words."""
    corrected: str
    """The words with their misspellings mended, if they had any."""


def sku_part(text: str) -> str:
    """The text in capitals if it could be a piece of a SKU rather than a word, and otherwise nothing."""
    return text.upper() if _SKU_PART.fullmatch(text.upper()) else ""


def search_products(db: Database, text: str) -> Results:
    typed = text.lower().split()
    related = [_RELATED.get(word.removesuffix("s"), word) for word in typed]
    found = search_index(db, "product_search", " ".join(related), score=RELEVANCE)
    ranked = db.column(f"SELECT id FROM {found} ORDER BY near, score, id")
    exact = db.column(f"SELECT rowid FROM product_search(?) ORDER BY {RELEVANCE}, rowid", match_words(text))
    by_sku = []
    if part := sku_part(text):
        by_sku = db.column("SELECT product_id FROM variants WHERE instr(sku, ?) ORDER BY product_id", part)
    return Results(list(dict.fromkeys([*exact, *by_sku, *ranked])), len(exact), found.corrected)
