"""Search, sellers' pages, and a crawl of everything."""

from urllib.parse import quote

import pytest

from support.crawler import BAD_VALUES, crawl, submit_bad_values
from support.site_client import Client
from webenv_sites.classifieds import SITE

TITLES = ".card h3"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "tent racer tourer"),
        ("&sort=oldest", "tourer racer tent"),
        ("&sort=price-low", "tent tourer racer"),
        ("&sort=price-high&view=gallery", "racer tourer tent"),
        ("+bicycle", "racer tourer"),
        ("&category=tents", "tent"),
        ("&category=sports-outdoors", "tent racer tourer"),
        ("&category=kitchen", ""),
        ("&region=Highmarch", "racer tourer"),
        ("&city=Aldersund", "racer"),
        ("&min=40&max=90", "racer tourer"),
        ("&max=0", "tent"),
        ("&condition=new&condition=fair", "tent racer"),
        ("&sold=1", "wreck tent racer tourer"),
    ],
)
def test_filters_and_orders(add_listing, guest, query, expected):
    add_listing("Zyzzy racer", city="Aldersund", price=9000, condition="new", published_at="2025-06-02 00:00:00")
    add_listing("Zyzzy tent", "Tents", city="Halvenby", price=0, condition="fair", published_at="2025-06-03 00:00:00")
    add_listing("Zyzzy wreck", sold=1, published_at="2025-06-04 00:00:00")
    assert guest.get(f"/search?q=zyzzy{query}").texts(TITLES) == [f"Zyzzy {word}" for word in expected.split()]


def test_pages_hold_each_listing_once(add_listing, guest):
    for number in range(30):
        add_listing(f"Zyzzy {number}")
    first, second = (guest.get(f"/search?q=zyzzy&sort=price-low&page={n}").texts(TITLES) for n in (1, 2))
    assert len(first) == 24 and len({*first, *second}) == len(first + second) == 31


def test_a_bad_price_range_is_explained(guest):
    assert guest.get("/search?min=50&max=10").errors == {"max": "This is below the minimum price."}
    assert "Enter an amount" in guest.get("/search?min=cheap").errors["min"]


def test_suggestions_lead_to_categories(guest):
    assert guest.get("/suggest?q=zyz").json == [{"label": "Browse Bicycles", "url": "/search?category=bicycles"}]


def test_a_seller_is_rated_by_the_comments_on_all_their_listings(db, add_listing, guest):
    sold = add_listing("Zyzzy wreck", sold=1)
    for stars in (5, 5, None):
        db.insert("comments", listing_id=sold, author_id=1, title="A", body="B", stars=stars, created_at="2025-06-02")
    assert "4.7 of 5 (3 ratings)" in guest.get("/seller/ann").text
    assert guest.last.texts(TITLES) == ["Zyzzy tourer"]
    assert guest.get("/seller/ann?show=sold").texts(TITLES) == ["Zyzzy wreck"]


@pytest.mark.parametrize("user", [None, "ann", "bob"])
def test_crawl(world, user):
    client = Client(SITE, world, user)
    pages = crawl(client, "/listing/900001", "/", "/search?q=zyzzy", per_kind=1)
    assert len(pages) > 15 and not world.changes()
    assert submit_bad_values(client, pages) >= 4


@pytest.mark.parametrize("address", ["/listing/{}", "/seller/{}", "/uploads/{}", "/suggest?q={}", "/comments/{}/reply"])
def test_bad_addresses_are_no_server_errors(ann, address):
    assert all(ann.get(address.format(quote(value))).status < 500 for value in BAD_VALUES)
