"""The fields of products and variants, and the names that new ones are given."""

from webenv.world import Database
from webenv_sites.admin.lookups import shelves
from webenv_sites.kit import Fields, Form
from webenv_sites.kit.fields import Checkbox, Choice, Date, Integer, Invalid, LongText, Money, Text

MOST_VARIANTS = 100
PRICE = Money("Price", least=1, most=10_000_000)
QUANTITY = Integer("Quantity", most=100_000)
RESTOCK_DATE = Date("Restock date", required=False)
_MOST_SPECIFICATIONS = 20


class Specifications(LongText):
    """One `Name: value` a line. Its value is a dict."""

    def parse(self, entered: str) -> dict[str, str]:  # type: ignore[override]
        found: dict[str, str] = {}
        for line in filter(str.strip, super().parse(entered).splitlines()):
            name, _, value = (part.strip() for part in line.partition(":"))
            if not (0 < len(name) <= 40 and 0 < len(value) <= 100):
                raise Invalid("Write each line as a short name, a colon and a value, as in Material: Oak.")
            if name.casefold() in map(str.casefold, found):
                raise Invalid(f"{name} is listed twice.")
            found[name] = value
        if len(found) > _MOST_SPECIFICATIONS:
            raise Invalid(f"List at most {_MOST_SPECIFICATIONS} specifications.")
        return found

    def show(self, value: dict[str, str]) -> str:
        return "\n".join(f"{name}: {text}" for name, text in value.items())


def product_fields(db: Database) -> Fields:
    return {
        "name": Text("Name", longest=160),
        "brand": Text("Brand", hint="One of the store's brands."),
        "category_id": Choice("Category", options=shelves(db)),
        "description": LongText("Description", required=False, hint="Markdown is allowed."),
        "specifications": Specifications(
            "Specifications", required=False, default={}, hint="One a line, as in Material: Oak."
        ),
        "enabled": Checkbox("Enabled", hint="Shoppers can find and buy it."),
        "on_sale": Checkbox("On sale", hint="The storefront marks it, and shows any former price."),
    }


def brand_id(db: Database, form: Form) -> int | None:
    """The brand that was entered. An unknown one is rejected."""
    brands = {brand.name.casefold(): brand.id for brand in db.find("brands")}
    found: int | None = brands.get(form["brand"].casefold().replace("’", "'"))
    if form.submitted and found is None:
        form.reject("brand", "The store has no brand of this name. Choose one of the suggestions.")
    return found


def unused(db: Database, wanted: str, column: str, *tables: str) -> str:
    """The SKU or slug that is wanted or, if it is taken, the same with a number after it."""
    candidate, number = wanted, 1
    while any(db.find(table, **{column: candidate}) for table in tables):
        number += 1
        candidate = f"{wanted}-{number}"
    return candidate
