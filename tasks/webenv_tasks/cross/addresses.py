"""Addresses that are read on one site and used on another."""

from random import Random

from webenv.grading import Check
from webenv.premises import Selection
from webenv.world import Row, World
from webenv_evaluators import ANY, Inserted, OneOf
from webenv_sites.shop.addresses import ADDRESS, address_book, make_default
from webenv_tasks.kit import draw
from webenv_tasks.shop.checks import address_forms, new_order

WITH_SECOND_HOME = (
    "id IN (SELECT customer_id FROM addresses JOIN customers c ON c.id = customer_id"
    " WHERE NOT default_shipping AND name = c.first_name || ' ' || c.last_name)"
)
"""A condition for the back office's `customers`."""


def ship_to_second_home(world: World, rng: Random, customer: Row) -> Selection[Row]:
    """Make another of a customer's own addresses the default for shipping, since the seeded default is listed first.

    The result is the new default.
    """
    db = world["shop"]
    others = [each for each in address_book(db, customer.id) if not each.default_shipping]
    make_default(db, customer.id, draw(rng, [each for each in others if each.name == customer.name]).id, "shipping")
    conditions = {"default": lambda address: address.default_shipping}
    return Selection(address_book(db, customer.id), conditions, result=lambda addresses: addresses[0])


def checkout_fields(name: str, line: str, phone: str, *, unit_apart: bool = True) -> dict[str, str]:
    """An address that is written on one line, by the labels of the checkout's fields."""
    street, city, rest = line.rsplit(", ", 2)
    street, _, unit = street.partition(", ") if unit_apart else (street, "", "")
    region, _, postcode = rest.rpartition(" ")
    values = (name, street, unit, city, region, postcode, phone)
    return {field.label: value for field, value in zip(ADDRESS.values(), values, strict=True)}


def gift_sent(buyer: Row, address: Row, *lines: Inserted, **columns: object) -> Check:
    """A new order to an address that was copied. It is a gift, so it may have a gift message."""
    return OneOf(*(new_order(buyer, form, *lines, gift_message=ANY, **columns) for form in address_forms(address)))


def address_saved(buyer: Row, address: Row) -> Check:
    """For `permits`: the checkout offers to keep a new address in the address book."""
    return OneOf(*(Inserted("shop.addresses", customer_id=buyer.id, **form) for form in address_forms(address)))
