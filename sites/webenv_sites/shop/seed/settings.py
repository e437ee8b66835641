"""What the store's managers set up: shipping, tax, price rules, content pages, themes and staff accounts."""

from functools import cache
from typing import Any

from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.money import dollars
from webenv_sites.kit.people import population
from webenv_sites.kit.prose import vocabulary
from webenv_sites.shop.pricing import shipping_methods
from webenv_sites.shop.seed.basics import DATA


@cache
def store_words() -> dict[str, Any]:
    return vocabulary(DATA / "store.toml")


def add_settings(db: Database) -> None:
    words = store_words()
    for position, method in enumerate(words["shipping_methods"]):
        db.insert("shipping_methods", **method, position=position)
    for region, basis_points in words["tax_rates"].items():
        db.insert("tax_rates", region=region, basis_points=basis_points)
    for rule in words["price_rules"]:
        rule_id = db.insert("price_rules", **{column: rule[column] for column in rule if column != "groups"})
        for group in rule.get("groups", ("General", "Wholesale", "Retailer")):
            db.insert("price_rule_groups", rule_id=rule_id, customer_group=group)
    _add_pages(db)
    for position, theme in enumerate(vocabulary(DATA / "themes.toml")["themes"]):
        db.insert("themes", **theme, active=position == 0)


def add_staff(db: Database, world_seed: int) -> None:
    """Staff are the last people of the population, so none of them is a customer."""
    for person, role in zip(reversed(population(world_seed)), store_words()["staff_roles"], strict=False):
        login = person.login | {"email": f"{person.username}@larkspur.example"}
        db.insert("staff", **login, name=person.name, role=role)


def desk_staff(db: Database) -> list[int]:
    """The ids of those who deal with orders and customers."""
    return db.column("SELECT id FROM staff WHERE role != 'merchandiser' ORDER BY id")


def _add_pages(db: Database) -> None:
    """Fees and rates are filled in from the tables, so that the pages cannot disagree with the checkout."""
    methods = "\n".join(
        f"- **{method.name}**: {dollars(method.fee)}"
        + (f", or free from {dollars(method.free_from)}" if method.free_from else "")
        + f". It arrives about {method.days} day{'s' * (method.days > 1)} after it leaves us."
        for method in shipping_methods(db)
    )
    rates = "\n".join(f"- {rate.region}: {rate.basis_points / 100:g}%" for rate in db.find("tax_rates"))
    for page in vocabulary(DATA / "pages.toml")["pages"]:
        db.insert(
            "pages",
            slug=page["slug"],
            title=page["title"],
            body=page["body"].format(methods=methods, rates=rates).strip(),
            updated_at=stamp(START - page["age_in_days"] * DAY),
        )
