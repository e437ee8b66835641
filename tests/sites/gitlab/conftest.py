import pytest

from support import code_host
from support.site_client import Client
from webenv.site import new_world
from webenv_sites.gitlab import SITE


@pytest.fixture
def world():
    with new_world([SITE]) as world:
        code_host.plant(world["gitlab"])
        world.start_recording()
        yield world


@pytest.fixture
def db(world):
    return world["gitlab"]


@pytest.fixture
def visitor(world):
    """Makes a client with a role in the planted projects, or with None one that is signed out, and opens a page."""

    def visitor(role, address="/help"):
        client = Client(SITE, world, role and f"t.{role}")
        client.get(address)
        return client

    return visitor
