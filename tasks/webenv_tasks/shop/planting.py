"""Friends, orders and policies that a template plants."""

from dataclasses import asdict
from datetime import datetime
from random import Random
from typing import Any

from webenv.solution import Page, Solution, Steps
from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_sites.kit.people import population, random_phone
from webenv_sites.kit.places import random_address
from webenv_sites.kit.prose import slugify
from webenv_sites.shop.cards import saved_cards
from webenv_sites.shop.cart import Cart, customer_shopper
from webenv_sites.shop.checkout import Checkout
from webenv_tasks.kit import days_ago, draw_several
from webenv_tasks.kit.policies import Edition, WrittenPolicy
from webenv_tasks.shop.records import home_of


def add_friends(world: World, rng: Random, customer: Row, count: int) -> list[Row]:
    shop, friends = world["shop"], []
    for person in draw_several(rng, population(world.seed), count):
        contact = {"name": person.name, "phone": random_phone(rng), **asdict(random_address(rng))}
        friends += shop.find("addresses", id=shop.insert("addresses", customer_id=customer.id, **contact))
    return friends


def checkout_home(world: World, customer: Row, variant: Row, now: datetime, method: str = "standard") -> Checkout:
    """Put one of a variant in the cart, and make every choice for sending it home."""
    shop, shopper = world["shop"], customer_shopper(customer.id)
    Cart(shop, shopper).add(variant.id, 1, stamp(now))
    card, home = dict(saved_cards(shop, customer.id)[0]), home_of(world, customer)
    return Checkout(shopper, customer.id, ship_to=home.id, shipping_method=method, card=card)


def place_order(world: World, customer: Row, variant: Row, now: datetime) -> Row:
    return checkout_home(world, customer, variant, now).complete(world["shop"], customer, now)


def delivered_after(world: World, order: Row, days: int) -> None:
    """Have the order's parcel arrive so many days after it was shipped, up to a fortnight."""
    sql = "UPDATE shipments SET delivered_at = datetime(shipped_at, ?) WHERE order_id = ?"
    world["shop"].run(sql, f"+{days} days", order.id)


def plant_pages(world: World, policy: WrittenPolicy[Any], *, published: bool) -> None:
    for edition in sorted(policy.editions, key=lambda edition: edition.title):
        texts = {"slug": slugify(edition.title), "title": edition.title, "body": edition.text}
        world["shop"].insert("pages", enabled=published, updated_at=days_ago(policy.editions[0].age), **texts)


def in_shop_footer(world: World, policy: WrittenPolicy[Any]) -> Solution:
    plant_pages(world, policy, published=True)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield page.click("link", edition.title, within=page.find("navigation", "About the shop"))

        yield from policy.read(page, open_edition)

    return read
