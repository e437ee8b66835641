import pytest

from webenv_sites.map import SITE


@pytest.fixture
def site():
    return SITE
