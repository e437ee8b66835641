import pytest

from support import storefront
from support.site_client import Client
from webenv.world.clock import START, stamp
from webenv_sites import admin, shop
from webenv_sites.shop.cart import Cart
from webenv_sites.shop.orders import NewOrder, place_order
from webenv_sites.shop.pricing import Totals


@pytest.fixture
def site():
    return admin.SITE


@pytest.fixture
def plant():
    return storefront.plant


@pytest.fixture
def signed_in(world, db):
    return lambda role: Client(admin.SITE, world, db.find("staff", role=role)[0].username)


@pytest.fixture
def manager(signed_in):
    return signed_in("manager")


@pytest.fixture
def tess(world):
    return Client(shop.SITE, world, storefront.USER)


@pytest.fixture
def order(world, db):
    """Tess's pending order of two lamps, for $49.00. Changes are recorded from after it was placed."""
    cart = Cart(db, "guest:test")
    cart.add(storefront.LAMP, 2, stamp(START))
    totals, home = Totals(4000, 0, 500, 400, 4900, None), storefront.HOME
    new = NewOrder(storefront.CUSTOMER, cart.lines(), totals, home, home, "standard", "Visa ending in 1111")
    placed = place_order(db, new, stamp(START))
    cart.empty()
    world.start_recording()
    return placed


@pytest.fixture
def path(manager, order):
    """The order's address, which the manager has open."""
    manager.get(f"/orders/{order.number}")
    return f"/orders/{order.number}"
