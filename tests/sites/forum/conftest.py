"""A forum of the tests' own, f/quince. Ann founded it, Bob wrote post 900001, and Cyd wrote its comment 900001."""

import pytest

from support.site_client import Client
from support.site_rows import account
from webenv_sites.forum import SITE

_WHEN = "2025-06-01 12:00:00"


def _plant(db):
    for user_id, name in enumerate(("ann", "bob", "cyd"), 900_001):
        db.insert("users", id=user_id, created_at=_WHEN, **account(name, "password1"))
    about = {"name": "quince", "title": "Quince Growers", "description": "All about zyzzy fruit."}
    db.insert("forums", id=900_001, founder_id=900_001, created_at=_WHEN, **about)
    db.insert("moderators", forum_id=900_001, user_id=900_001)
    post = {"title": "Zyzzy jam", "body": "It will not set."}
    db.insert("posts", id=900_001, forum_id=900_001, author_id=900_002, created_at=_WHEN, **post)
    db.insert("comments", id=900_001, post_id=900_001, author_id=900_003, body="More xylopectin.", created_at=_WHEN)


@pytest.fixture
def plant():
    return _plant


@pytest.fixture
def site():
    return SITE


@pytest.fixture
def cyd(world):
    return Client(SITE, world, "cyd")
