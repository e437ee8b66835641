"""Postal addresses, and a customer's book of them."""

from collections.abc import Mapping
from typing import Any

from webenv.world import Database, Row
from webenv_sites.kit import Fields
from webenv_sites.kit.fields import Choice, Phone, Text
from webenv_sites.kit.places import REGIONS

ADDRESS: Fields = {
    "name": Text("Full name"),
    "street": Text("Street address"),
    "unit": Text("Apartment or unit (optional)", required=False, longest=40),
    "city": Text("City", longest=60),
    "region": Choice("Region", options=REGIONS),
    "postcode": Text("Postcode", pattern="[0-9]{5}", mismatch="Enter a postcode of five digits."),
    "phone": Phone("Phone"),
}
DEFAULTS = {"shipping": "default_shipping", "billing": "default_billing"}
"""The column that marks the default address of each kind."""


def postal(address: Row | Mapping[str, Any]) -> dict[str, str]:
    """Just the columns that every kind of address has."""
    return {column: address[column] for column in ADDRESS}


def one_line(address: Row | Mapping[str, Any]) -> str:
    parts = [address[column] for column in ("name", "street", "unit", "city")]
    return ", ".join(filter(None, [*parts, f"{address['region']} {address['postcode']}"]))


def address_book(db: Database, customer_id: int) -> list[Row]:
    return db.all("SELECT * FROM addresses WHERE customer_id = ? ORDER BY id", customer_id)


def make_default(db: Database, customer_id: int, address_id: int, kind: str) -> None:
    db.run(f"UPDATE addresses SET {DEFAULTS[kind]} = (id = ?) WHERE customer_id = ?", address_id, customer_id)
