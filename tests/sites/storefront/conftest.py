import pytest

from support import storefront
from support.site_client import Client
from webenv.site import new_world
from webenv_sites.shop import SITE


@pytest.fixture
def world():
    with new_world([SITE]) as world:
        storefront.plant(world["shop"])
        world.start_recording()
        yield world


@pytest.fixture
def db(world):
    return world["shop"]


@pytest.fixture
def guest(world):
    return Client(SITE, world)


@pytest.fixture
def tess(world):
    return Client(SITE, world, storefront.USER)
