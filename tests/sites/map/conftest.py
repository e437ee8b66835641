import pytest

from support.site_client import Client
from webenv.site import new_world
from webenv_sites.map import SITE


@pytest.fixture
def world():
    with new_world([SITE]) as world:
        world.start_recording()
        yield world


@pytest.fixture
def db(world):
    return world["map"]


@pytest.fixture
def visitor(world):
    return Client(SITE, world)
