"""A site's folder of tests has the fixture `site`, and `plant` if it needs rows of its own, such as ann and bob."""

import pytest

from support.site_client import Client
from webenv.site import new_world


@pytest.fixture
def plant():
    return lambda db: None


@pytest.fixture
def world(site, plant):
    with new_world([site]) as world:
        plant(world[site.store.name])
        world.start_recording()
        yield world


@pytest.fixture
def db(site, world):
    return world[site.store.name]


@pytest.fixture
def guest(site, world):
    return Client(site, world)


@pytest.fixture
def ann(site, world):
    return Client(site, world, "ann")


@pytest.fixture
def bob(site, world):
    return Client(site, world, "bob")
