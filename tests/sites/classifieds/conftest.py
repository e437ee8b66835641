"""Members of the tests' own. Ann sells listing 900001, which has photo 900001 and Bob's comment 900001."""

import pytest

from support.site_rows import account
from webenv_sites.classifieds import SITE

_WHEN = "2025-06-01 12:00:00"


def _add_listing(db, title, category="Bicycles", **columns):
    defaults = {"seller_id": 900_001, "city": "Corvane", "price": 4000, "condition": "good", "published_at": _WHEN}
    place = {"category_id": db.find("categories", name=category)[0].id}
    return db.insert(
        "listings", title=title, **(defaults | place | {"description": "Rides well.\n\nNo bell."} | columns)
    )


def _plant(db):
    for user_id, name in enumerate(("ann", "bob"), 900_001):
        db.insert(
            "users", id=user_id, name=name.title(), city="Corvane", created_at=_WHEN, **account(name, "password1")
        )
    _add_listing(db, "Zyzzy tourer", id=900_001)
    db.insert("photos", id=900_001, listing_id=900_001, picture=db.value("SELECT min(key) FROM pictures"))
    said = {"title": "Gears", "body": "How many?", "stars": 4}
    db.insert("comments", id=900_001, listing_id=900_001, author_id=900_002, created_at=_WHEN, **said)


@pytest.fixture
def plant():
    return _plant


@pytest.fixture
def site():
    return SITE


@pytest.fixture
def add_listing(db):
    return lambda title, *category, **columns: _add_listing(db, title, *category, **columns)
