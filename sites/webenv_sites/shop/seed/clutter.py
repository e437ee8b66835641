"""What years of trading leave in a catalogue: padded titles, renamed and misfiled products, and back orders."""

import re
from dataclasses import dataclass
from datetime import datetime
from random import Random

from webenv.world.clock import START
from webenv_sites.kit.chance import between, moment, pick, shuffled
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.prose import Grammar, vocabulary
from webenv_sites.shop.seed.basics import DATA
from webenv_sites.shop.seed.product_types import catalog_words
from webenv_sites.shop.seed.products import Design

_PADDED_SHARE = 0.16
_RENAMED_SHARE = 0.04
_MISFILED_SHARE = 0.04
_BACK_ORDER_SHARE = 0.2
_LONGEST_TITLE = 130


@dataclass(frozen=True)
class Renaming:
    former_name: str
    renamed_at: datetime


class Clutter:
    """It has a random stream of its own. `names` are those of all products, which no former name may equal."""

    def __init__(self, rng: Random, names: set[str]) -> None:
        self._rng = rng
        self._names = names
        self._words = vocabulary(DATA / "clutter.toml")
        self._grammar = Grammar(self._words["grammar"])
        self._lines = re.findall(r"\w+", " ".join(catalog_words()["grammar"]["line"]))

    def title(self, design: Design) -> str:
        """The name, at times with its seller's sales talk. The sizes of a pack keep names that match."""
        rng, points = self._rng, self._words["points"].get(design.type.category[0])
        if rng.random() > _PADDED_SHARE or not points or design.type.packs or not design.name.startswith(design.brand):
            return design.name
        first, second, *_ = shuffled(rng, points)
        pattern = pick(rng, self._words["titles"])
        title = self._grammar.expand(pattern, rng, name=design.name, first=first, second=second, loud=first.upper())
        return title if len(title) <= _LONGEST_TITLE else design.name

    def renaming(self, design: Design, appeal: float) -> Renaming | None:
        """A few products that sell well once bore the name of another of their maker's lines."""
        rng = self._rng
        if rng.random() > _RENAMED_SHARE or appeal < 0.5 or design.type.packs or design.created_at > START - 600 * DAY:
            return None
        line, _, rest = design.name.removeprefix(f"{design.brand} ").partition(" ")
        opening = f"{design.brand} {pick(rng, self._lines)} "
        if line not in self._lines or any(name.startswith(opening) for name in self._names):
            return None
        self._names.add(opening + rest)
        return Renaming(opening + rest, moment(rng, START - 400 * DAY, START - 70 * DAY))

    def shelf(self, design: Design) -> tuple[str, str, str]:
        """The category that the product is filed under, which is now and then a neighbour of the right one."""
        department, section, shelf = design.type.category
        if self._rng.random() < _MISFILED_SHARE:
            shelf = self._words["misfiled"].get(shelf, shelf)
        return department, section, shelf

    def restock_day(self) -> str | None:
        """For a variant that is sold out, the day on which more is due, if there is one."""
        if self._rng.random() > _BACK_ORDER_SHARE:
            return None
        return (START + between(self._rng, 6, 50) * DAY).date().isoformat()
