"""What is sold: one type of goods to a category. `data/words.toml` explains the files in `data/goods/`."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from webenv.world import Database
from webenv_sites.kit.prose import Grammar, slugify, vocabularies

_DATA = Path(__file__).parent / "data"
words = vocabularies(_DATA)


@dataclass(frozen=True, eq=False, kw_only=True)
class Goods:
    category_id: int
    department: str
    category: str
    noun: str
    kinds: list[str]
    names: list[str]
    brands: list[str]
    price: list[int]
    details: list[str]
    flaws: list[str]
    questions: list[list[str]]
    palette: str
    scenes: list[str]
    share: int = 2
    plural: bool = False
    lot: bool = False
    patterned: bool = False

    @property
    def is_mixed(self) -> bool:
        """Whether only the photo says what a listing is of."""
        return len(self.kinds) > 1

    @cached_property
    def grammar(self) -> Grammar:
        pronouns = words("words")["plural" if self.plural or self.lot else "singular"]
        own = {"noun": [self.noun], "brand": self.brands, "name": self.names, "flaw": self.flaws}
        return Grammar(words("words")["grammar"] | {rule: [word] for rule, word in pronouns.items()} | own)


@cache
def all_goods() -> tuple[Goods, ...]:
    """In the order of their categories' ids, which follow those of the departments."""
    files = [words(f"goods/{name}") for name in words("words")["departments"]]
    entries = [file["defaults"] | entry for file in files for entry in file["goods"]]
    return tuple(Goods(category_id=number, **entry) for number, entry in enumerate(entries, len(files) + 1))


def add_categories(db: Database) -> None:
    department_ids = {
        name: db.insert("categories", name=name, slug=slugify(name))
        for name in dict.fromkeys(goods.department for goods in all_goods())
    }
    for goods in all_goods():
        place = {"id": goods.category_id, "parent_id": department_ids[goods.department]}
        db.insert("categories", name=goods.category, slug=slugify(goods.category), **place)
