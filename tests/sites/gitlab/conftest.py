import pytest

from support import code_host
from support.site_client import Client
from webenv_sites.gitlab import SITE


@pytest.fixture
def site():
    return SITE


@pytest.fixture
def plant():
    return code_host.plant


@pytest.fixture
def visitor(world):
    """Makes a client with a role in the planted projects, or with None one that is signed out, and opens a page."""

    def visitor(role, address="/help"):
        client = Client(SITE, world, role and f"t.{role}")
        client.get(address)
        return client

    return visitor
