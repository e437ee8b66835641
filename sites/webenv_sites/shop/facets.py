"""Narrowing a list of products by brand, size and colour, and counting what each choice would leave."""

from collections.abc import Iterable
from dataclasses import dataclass

from webenv.world import Database
from webenv_sites.kit import Fields, Filters, Where
from webenv_sites.kit.fields import Choices
from webenv_sites.shop.catalogue import option_values

# The names in the address, with their columns in `variants`. A list's `size` is that of its pages.
_OPTIONS = {"variant_size": "size", "color": "color"}
FACETS = ("brand", *_OPTIONS)


def facet_fields(db: Database) -> Fields:
    return {
        "brand": Choices("Brand", options=db.column("SELECT name FROM brands ORDER BY name")),
        "variant_size": Choices("Size", options=option_values(db, "size")),
        "color": Choices("Color", options=option_values(db, "color")),
    }


@dataclass(frozen=True)
class Facets:
    """`source` and `where` give the products, as `p`, before any facet applies."""

    db: Database
    filters: Filters
    source: str
    where: Where

    def narrowed(self, names: Iterable[str] = FACETS) -> Where:
        """The products that these facets let through. One and the same variant must have the size and the colour."""
        where = Where(str(self.where), *self.where.parameters)
        if "brand" in names:
            where.among("(SELECT name FROM brands WHERE id = p.brand_id)", self.filters["brand"])
        offered = self._variants(name for name in _OPTIONS if name in names)
        if offered.parameters:
            where.add(f"EXISTS (SELECT 1 FROM variants v WHERE v.product_id = p.id AND {offered})", *offered.parameters)
        return where

    def counts(self, name: str) -> dict[str, int]:
        """A facet's values that are ticked or would leave something, each with its products under the other facets."""
        found = self._brand_counts() if name == "brand" else self._option_counts(name)
        counts = dict.fromkeys(self.filters[name], 0) | found
        field = self.filters.fields[name]
        assert isinstance(field, Choices)
        return {value: counts[value] for value in field.options if value in counts}

    def _brand_counts(self) -> dict[str, int]:
        where = self.narrowed(_OPTIONS)
        by_brand = f"SELECT p.brand_id AS id, count(*) AS n FROM {self.source} WHERE {where} GROUP BY 1"
        rows = self.db.all(f"SELECT name, n FROM ({by_brand}) JOIN brands USING (id)", *where.parameters)
        return {row.name: row.n for row in rows}

    def _option_counts(self, name: str) -> dict[str, int]:
        where = self.narrowed(["brand"])
        others = self._variants(other for other in _OPTIONS if other != name)
        column = f"v.{_OPTIONS[name]}"
        rows = self.db.all(
            f"SELECT {column} AS value, count(DISTINCT p.id) AS n FROM {self.source}"
            f" CROSS JOIN variants v ON v.product_id = p.id WHERE {where} AND {others}"
            f" AND {column} NOT NULL GROUP BY 1",
            *(*where.parameters, *others.parameters),
        )
        return {row.value: row.n for row in rows}

    def _variants(self, names: Iterable[str]) -> Where:
        # The first condition is that of the index of options.
        where = Where("v.size NOT NULL OR v.color NOT NULL")
        for name in names:
            where.among(f"v.{_OPTIONS[name]}", self.filters[name])
        return where
