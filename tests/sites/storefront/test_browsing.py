import re

import pytest

from support.crawler import crawl, page_kind, submit_bad_values
from support.site_client import Client
from support.site_rows import written
from support.storefront import HOME, LAMP, SHIRT
from webenv_sites.kit.pictures import stored_picture
from webenv_sites.shop import SITE
from webenv_sites.shop.summaries import refresh_product


def kind(url):
    """A category's last word is only its name."""
    return page_kind(url)[: 3 if "/c/" in url else 4]


def names(reply):
    return reply.texts("article > a")


def exact_names(reply):
    return reply.texts("article:not(h2 ~ article) > a")


@pytest.mark.parametrize("signed_in", [False, True])
def test_every_link_works_and_no_form_breaks(world, db, signed_in):
    busiest = "SELECT username FROM customers c ORDER BY (SELECT count(*) FROM orders WHERE customer_id = c.id) DESC"
    client = Client(SITE, world, db.value(busiest) if signed_in else None)
    for action in ("cart", "compare", "wishlist"):
        client.post(f"/{action}/add/{LAMP}")
    client.post("/checkout", {"ship_to": "new", "bill_to": "same", "shipping_method": "standard", **HOME})
    before = written(world)
    pages = crawl(client, "/", "/search?q=kettle", "/checkout", "/checkout/payment", kind=kind)
    assert written(world) == before
    assert len(pages) > 40 and any("pay.shop.test" in url for url in pages) == signed_in
    assert submit_bad_values(client, pages, kind=kind) > 8
    if not signed_in:
        assert not [url for url, page in pages.items() if re.search(r"\b\d{3}[-.]\d{4}\b", page.text)], "a phone number"


@pytest.mark.parametrize(
    ("query", "canonical"),
    [
        ("sort=price&q=+red++mug&min=&max=%2425.50&page=1&size=24&x=1", "q=red+mug&max=25.50&sort=price"),
        ("q=mug&min=10.00&sort=rating&on_sale=1&brand=Nobody&page=0", "q=mug&min=10"),
        ("q=zyzzy&page=7", "q=zyzzy"),
    ],
)
def test_a_list_has_one_address(guest, query, canonical):
    assert guest.get(f"/search?{query}").address == f"/search?{canonical}"


def test_the_pages_of_a_category_hold_each_product_once_in_order(guest, db):
    category = db.one("SELECT * FROM categories WHERE id = (SELECT category_id FROM products WHERE id = 1)")
    expected = db.column(
        "SELECT name FROM products p JOIN variants v ON v.product_id = p.id WHERE enabled AND category_id = ?"
        " GROUP BY p.id ORDER BY min(price) DESC, p.id",
        category.id,
    )
    shown = names(guest.get(f"/c/{category.path}?sort=price-desc"))
    while following := guest.last.page.select_one("[rel=next]"):
        shown += names(guest.get(following["href"]))
    assert shown == expected and len(shown) > 24


def test_filters_keep_the_order_and_include_their_bounds(guest):
    assert names(guest.get("/search?q=zyzzy&sort=name-desc")) == ["Zyzzy Shirt", "Zyzzy Lamp"]
    assert names(guest.press("Apply filters", min="20", max="20")) == ["Zyzzy Lamp"]
    assert guest.last.address == "/search?q=zyzzy&min=20&max=20&sort=name-desc"
    assert set(guest.press("Apply filters", min="cheap").errors) == {"min"}


def test_the_brand_filter(guest, db):
    own, other = db.column("SELECT name FROM brands ORDER BY id != (SELECT brand_id FROM products WHERE id = 1)")[:2]
    guest.get("/search?q=zyzzy")
    assert len(names(guest.press("Apply filters", brand=[own, other]))) == 2
    assert names(guest.press("Apply filters", brand=other)) == []


@pytest.mark.parametrize("query", ['zyzzy "lamps', "ZYZZY (lamp*", "zyzzy-lamp-0", "-lamp: ^zyzzy"])
def test_search_reads_punctuation_as_text(guest, query):
    guest.get("/")
    assert exact_names(guest.press("Search", q=query)) == ["Zyzzy Lamp"]


@pytest.mark.parametrize("sort", ["relevance", "price", "price-desc", "name"])
def test_near_matches_follow_the_exact_ones_in_every_order(guest, sort):
    reply = guest.get(f"/search?q=zyzzy+lamp&sort={sort}&size=48")
    assert exact_names(reply) == names(reply)[:1] == ["Zyzzy Lamp"]
    assert "Zyzzy Shirt" in names(reply)
    assert f"1 exact match, {len(names(reply)) - 1} similar" in reply.text


@pytest.mark.parametrize(("query", "found"), [("couch", "Sofa"), ("zyzyz", "Zyzzy"), ("zzy-la", "Zyzzy Lamp")])
def test_a_related_word_a_slip_and_part_of_a_sku_find_similar_results(guest, query, found):
    reply = guest.get(f"/search?q={query}")
    assert not exact_names(reply) and found in names(reply)[0]
    assert ("Did you mean" in reply.text) == (query == "zyzyz")


def test_a_facet_counts_under_the_other_facets_and_one_variant_must_have_both_options(guest):
    def options():
        return guest.last.texts(".short-options label")

    guest.get("/search?q=zyzzy")
    assert options() == ["S (1)", "M (1)", "Blue (1)", "Red (1)"]
    assert names(guest.press("Apply filters", color="Blue")) == ["Zyzzy Shirt"]
    assert options() == ["M (1)", "Blue (1)", "Red (1)"]
    assert names(guest.press("Apply filters", variant_size="S")) == []
    assert guest.last.address == "/search?q=zyzzy&variant_size=S&color=Blue"
    assert options() == ["S (0)", "M (1)", "Blue (0)", "Red (1)"]
    assert guest.last.page.select(".chip")[0]["href"] == "/search?q=zyzzy&color=Blue"


def test_each_count_of_a_facet_is_the_length_of_the_list_that_it_leads_to(guest):
    address = "/c/clothing-shoes?max=60&variant_size=M"
    for label in guest.get(address).page.select("label:has([name=color])")[:3]:
        total = re.search(r"\((\d+)\)", label.get_text())[1]
        assert guest.get(f"{address}&color={label.input['value']}").texts(".toolbar p")[0].endswith(f" of {total}")


def test_cards_are_pictured_in_the_color_that_is_ticked(guest, db):
    photos = guest.get("/c/clothing-shoes?color=Navy").page.select("article img")
    keys = [re.search(r"/(\w+)-s\.jpg", photo["src"])[1] for photo in photos]
    assert {stored_picture(db, key).color for key in keys} == {"navy"}


def test_a_back_order_is_shown_with_its_date_unless_staff_took_it_off_sale(guest, db):
    db.update("variants", LAMP, stock=0, restock_on="2025-07-04")
    for in_stock, stock in ((1, "Out of stock. Back order, due Jul 4, 2025"), (0, "Out of stock")):
        db.update("variants", LAMP, in_stock=in_stock)
        refresh_product(db, LAMP)
        assert guest.get("/p/zyzzy-lamp").texts(".stock") == [stock]
        assert bool(guest.last.page.select(".buy")) == in_stock
        assert guest.get("/search?q=zyzzy&min=20").texts(".back-order, .sold-out") == [stock]


def test_a_disabled_product_is_gone(guest, db):
    db.update("products", SHIRT, enabled=0)
    assert names(guest.get("/search?q=zyzzy")) == ["Zyzzy Lamp"]
    assert guest.get("/search/suggest?q=zyz").json == [{"label": "Zyzzy Lamp", "url": "/p/zyzzy-lamp"}]
    assert (guest.get("/p/zyzzy-shirt").status, guest.post(f"/cart/add/{SHIRT}").status) == (404, 404)


@pytest.mark.parametrize(
    ("method", "address", "body", "status"),
    [
        ("GET", "/nowhere", b"", 404),
        ("GET", "/p/%00", b"", 404),
        ("GET", f"/account/addresses/{10**30}", b"", 404),
        ("GET", "/media/nothing.jpg", b"", 404),
        ("GET", "/orders/" + "9" * 5000, b"", 414),
        ("GET", "/logout", b"", 405),
        ("DELETE", "/cart", b"", 405),
        ("POST", "/contact", b"a=1&" * 2000, 400),
        ("POST", "/contact", b"x" * 9_000_000, 413),
    ],
    ids=lambda value: str(value)[:24] if not isinstance(value, bytes) else len(value),
)
def test_errors_are_pages_of_the_site(tess, method, address, body, status):
    reply = tess.request(method, address, body)
    assert reply.status == status and "Larkspur Market" in reply.text


def test_a_broken_upload_is_refused(tess):
    reply = tess.request("POST", "/contact", b"rubbish", {"content-type": "multipart/form-data; boundary=x"})
    assert reply.status == 400


def test_a_page_needs_one_script_and_one_stylesheet_that_are_cached_for_good(guest):
    page = guest.get("/").page
    (script,), (stylesheet,) = page.select("script"), page.select("[rel=stylesheet]")
    for address in (script["src"], stylesheet["href"], page.img["src"]):
        assert "immutable" in guest.get(address).headers["cache-control"]
