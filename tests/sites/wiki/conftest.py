import pytest

from webenv_sites.wiki import SITE


@pytest.fixture
def site():
    return SITE
