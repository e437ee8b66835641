import pytest

from support import storefront
from support.site_client import Client
from webenv_sites.shop import SITE


@pytest.fixture
def site():
    return SITE


@pytest.fixture
def plant():
    return storefront.plant


@pytest.fixture
def tess(world):
    return Client(SITE, world, storefront.USER)
