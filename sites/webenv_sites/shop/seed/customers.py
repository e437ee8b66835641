"""Customers, with their address books, cards, subscriptions and wish lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import Weighted, between, moment, moments, pick, shuffled
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.people import Person, population
from webenv_sites.kit.places import Address, random_address
from webenv_sites.shop.seed.basics import FIRST_ORDER, OPENED
from webenv_sites.shop.seed.catalog import Product, by_demand
from webenv_sites.shop.seed.duplicates import second_identity
from webenv_sites.shop.seed.settings import store_words

CUSTOMERS = 2_000
REGULARS = 90
DUPLICATES = 50
_GROUPS = Weighted((("General", 92), ("Wholesale", 5), ("Retailer", 3)))
_NETWORKS = Weighted((("Visa", 55), ("Mastercard", 35), ("Amex", 10)))


@dataclass(frozen=True)
class Customer:
    id: int
    person: Person
    group: str
    is_regular: bool
    is_duplicate: bool
    """Whether it is the second account of someone who has one. No other site knows its user name."""
    created_at: datetime
    addresses: Sequence[Mapping[str, str]]
    """As columns of `addresses`. The first is their home, and the default for shipping and billing."""
    payments: Sequence[str]
    """Their working cards, as an order shows them."""


@dataclass(frozen=True)
class _Account:
    person: Person
    created_at: datetime
    is_regular: bool = False
    is_duplicate: bool = False


def add_customers(db: Database, world_seed: int, scale: int) -> list[Customer]:
    """Returns the customers in the order in which they joined. They are the first people of the population.

    Some of those who are no regulars come a second time.
    """
    rng = stream(world_seed, "shop", "customers")
    people = [_double(person, copy) for copy in range(scale) for person in population(world_seed)]
    early = moments(rng, CUSTOMERS * scale // 2, OPENED, FIRST_ORDER)
    joined = early + moments(rng, CUSTOMERS * scale - len(early), FIRST_ORDER, START - DAY)
    regulars = set(shuffled(rng, range(len(early)))[: REGULARS * scale])
    accounts = [_Account(people[index], at, is_regular=index in regulars) for index, at in enumerate(joined)]
    forgetful = [each for each in accounts if not each.is_regular and each.created_at < START - 90 * DAY]
    for first in shuffled(rng, forgetful)[:DUPLICATES]:
        again = moment(rng, first.created_at + 30 * DAY, START - 30 * DAY)
        accounts.append(_Account(second_identity(rng, first.person), again, is_duplicate=True))
    accounts.sort(key=lambda account: account.created_at)
    batch = Batch()
    customers = [_add_customer(batch, rng, account, pick(rng, people)) for account in accounts]
    batch.write(db)
    return customers


def add_wish_lists(db: Database, world_seed: int, customers: Sequence[Customer], products: Sequence[Product]) -> None:
    rng = stream(world_seed, "shop", "wish lists")
    popular = by_demand(product for product in products if product.enabled)
    batch = Batch()
    for customer in customers:
        count = between(rng, 1, 7) if rng.random() < (0.75 if customer.is_regular else 0.25) else 0
        wanted = {product.id: product for product in (popular.pick(rng) for _ in range(count))}
        for product in wanted.values():
            note = pick(rng, store_words()["wish_notes"]) if rng.random() < 0.2 else ""
            added_at = stamp(moment(rng, max(customer.created_at, product.design.created_at, START - 400 * DAY), START))
            batch.add("wishlist_items", customer_id=customer.id, product_id=product.id, note=note, added_at=added_at)
    batch.write(db)


def _double(person: Person, copy: int) -> Person:
    """A larger store has more customers than there are people, so they come again under other logins."""
    return replace(person, username=f"{person.username}+{copy}", email=f"{copy}+{person.email}") if copy else person


def _add_customer(batch: Batch, rng: Random, account: _Account, friend: Person) -> Customer:
    person, created_at, is_regular = account.person, account.created_at, account.is_regular
    group = "General" if is_regular else _GROUPS.pick(rng)
    customer_id = batch.add(
        "customers",
        **person.login,
        first_name=person.first_name,
        last_name=person.last_name,
        phone="" if account.is_duplicate and rng.random() < 0.5 else person.phone,
        customer_group=group,
        created_at=stamp(created_at),
    )
    addresses = [_address(person, person.address)]
    if rng.random() < (0.6 if is_regular else 0.2):
        addresses.append(_address(person, random_address(rng)))
    if rng.random() < (0.5 if is_regular else 0.12) and friend is not person:
        addresses.append(_address(friend, friend.address))
    for index, address in enumerate(addresses):
        is_home = index == 0
        batch.add("addresses", customer_id=customer_id, **address, default_shipping=is_home, default_billing=is_home)
    if rng.random() < 0.35:
        batch.add("newsletter_subscribers", email=person.email, subscribed_at=stamp(moment(rng, created_at, START)))
    payments = _add_cards(batch, rng, customer_id, person.name)
    return Customer(customer_id, person, group, is_regular, account.is_duplicate, created_at, addresses, payments)


def _address(person: Person, address: Address) -> dict[str, str]:
    return {"name": person.name, **vars(address), "phone": person.phone}


def _add_cards(batch: Batch, rng: Random, customer_id: int, holder: str) -> list[str]:
    """No card has expired, and the first is never declined."""
    payments = []
    endings = dict.fromkeys(f"{between(rng, 0, 9999):04}" for _ in range(pick(rng, (1, 1, 2, 2, 3))))
    for index, last_four in enumerate(endings):
        network = _NETWORKS.pick(rng)
        declines = index > 0 and rng.random() < 0.15
        expires = f"{START.year + between(rng, 1, 4)}-{between(rng, 1, 12):02}"
        card = {"network": network, "last_four": last_four, "holder": holder, "expires": expires, "declines": declines}
        batch.add("cards", customer_id=customer_id, **card)
        if not declines:
            payments.append(f"{network} ending in {last_four}")
    return payments
