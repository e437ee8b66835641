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

    @property
    def is_single(self) -> bool:
        """Whether its photos show one thing of a known kind, large enough to tell its colour."""
        return not (self.lot or self.is_mixed)

    @cached_property
    def mistaken_for(self) -> list["Goods"]:
        """The categories in which a careless seller files it: those nearest to its own in the alphabetical list."""
        listed = sorted((each for each in all_goods() if each.is_single), key=lambda each: each.category)
        place = listed.index(self)
        return [each for each in listed[max(0, place - 2) : place + 3] if each is not self]

    @cached_property
    def grammar(self) -> Grammar:
        pronouns = words("words")["plural" if self.plural or self.lot else "singular"]
        own = {"noun": [self.noun], "brand": self.brands, "name": self.names, "flaw": self.flaws}
        own["boast"] = words("words")["grammar"]["boast"] + ([] if self.is_mixed else words("words")["brand_boasts"])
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
