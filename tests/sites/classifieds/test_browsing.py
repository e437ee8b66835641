"""Search, sellers' pages, and a crawl of everything."""

from urllib.parse import quote

import pytest

from support.crawler import BAD_VALUES, crawl, submit_bad_values
from support.site_client import Client
from webenv_sites.classifieds import SITE

TITLES = ".card h3"
NEAR = "Similar listings, without all of your words"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "tent racer tourer"),
        ("&sort=oldest", "tourer racer tent"),
        ("&sort=price-low", "tent tourer racer"),
        ("&sort=price-high&view=gallery", "racer tourer tent"),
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


def test_a_category_name_is_searched_too(add_listing, guest):
    add_listing("Zyzzy tent", "Tents", published_at="2025-06-03 00:00:00")
    reply = guest.get("/search?q=zyzzy+bicycle&city=Corvane")
    exact, heading, *near = reply.texts(f"{TITLES}, .near")
    assert (exact, heading) == ("Zyzzy tourer", NEAR) and "Zyzzy tent" in near


@pytest.mark.parametrize("sort", ["newest", "price-low"])
def test_near_matches_follow_in_every_order_and_are_counted_apart(add_listing, guest, sort):
    add_listing("Zyzzyx racer", price=100, published_at="2025-06-02 00:00:00")
    reply = guest.get(f"/search?q=zyzz&sort={sort}")
    assert reply.texts(f"{TITLES}, .near") == [NEAR, "Zyzzyx racer", "Zyzzy tourer"]
    add_listing("Zyzz wreck", price=9000, published_at="2025-05-01 00:00:00")
    reply = guest.get(f"/search?q=zyzz&sort={sort}")
    assert reply.texts(f"{TITLES}, .near") == ["Zyzz wreck", NEAR, "Zyzzyx racer", "Zyzzy tourer"]
    assert "1 listing with all of your words, and 2 similar" in reply.text


def test_a_misspelling_is_offered_a_correction(guest):
    assert guest.get("/search?q=toastr").page.select_one(".found .notice a")["href"] == "/search?q=toaster"


@pytest.mark.parametrize(
    ("typed", "found"), [("zoe quux", ["zq1", "zq2"]), ("QUUX-z", ["zq1", "zq2"]), ("zq2", ["zq2"]), ("%", [])]
)
def test_a_seller_is_found_by_part_of_a_name_or_a_username(db, guest, typed, found):
    for user_id, username in ((900_001, "zq1"), (900_002, "zq2")):
        db.update("users", user_id, name="Zoë Quux", username=username)
    links = guest.get(f"/sellers?name={quote(typed)}").page.select("[aria-label=Members] a")
    assert [link["href"] for link in links] == [f"/seller/{username}" for username in found]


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
    pages = crawl(client, "/listing/900001", "/", "/search?q=zyzzy", "/sellers?name=an", per_kind=1)
    assert len(pages) > 15 and not world.changes()
    assert submit_bad_values(client, pages) >= 4


@pytest.mark.parametrize("address", ["/listing/{}", "/seller/{}", "/uploads/{}", "/suggest?q={}", "/comments/{}/reply"])
def test_bad_addresses_are_no_server_errors(ann, address):
    assert all(ann.get(address.format(quote(value))).status < 500 for value in BAD_VALUES)
