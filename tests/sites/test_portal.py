"""The portal: its links, accounts, calculator and scratchpad."""

from urllib.parse import urlsplit

import pytest

from support.crawler import crawl, submit_bad_values
from support.site_client import Client
from webenv.site import find_site, new_world
from webenv_sites.home import SITE
from webenv_sites.home.calculator import calculate
from webenv_sites.kit.fields import Invalid


@pytest.fixture
def world():
    """The back office without the shop, whose store it has."""
    with new_world([find_site("admin"), find_site("wiki"), SITE]) as world:
        world.start_recording()
        yield world


@pytest.fixture
def visitor(world):
    return Client(SITE, world)


def test_it_links_only_to_pages_of_the_sites_that_are_served(visitor, world):
    pages = crawl(visitor, "/", "/manuals/admin/reports", per_kind=20)
    assert submit_bad_values(visitor, pages) == 2
    links = {link["href"] for reply in pages.values() for link in reply.page.select("a[href^=http]")}
    assert links >= {"http://admin.shop.test/", "http://admin.shop.test/help/lists", "http://wiki.test/"}
    assert {urlsplit(link).netloc for link in links} == {"admin.shop.test", "wiki.test"}
    for link in links:
        site = find_site("wiki" if urlsplit(link).netloc == "wiki.test" else "admin")
        assert Client(site, world).get(link).status == 200
    assert visitor.get("/manuals/shop/orders").status == 404


def test_only_an_account_that_is_in_use_is_listed_and_it_signs_in(visitor, world):
    admin = find_site("admin")
    assert visitor.get("/accounts").texts("tbody td") == []
    admin.sign_in(world, world["shop"].value("SELECT username FROM staff WHERE role = 'support'"))
    _, username, password = visitor.get("/accounts").texts("tbody td")
    staff = Client(admin, world.fork())
    fields = [
        field["name"]
        for field in staff.get("/login").page.select("main input:not([type=hidden]), .panel input:not([type=hidden])")
    ]
    assert staff.press("Sign in", dict(zip(fields, (username, password), strict=True))).address == "/"
    world["shop"].update("staff", {"username": username}, password_hash="another")
    assert visitor.get("/accounts").texts("tbody td") == []


def test_notes_are_kept_as_text_and_never_count_as_a_change(visitor, world):
    notes = "Total: $12\n</textarea><b>Zoë"
    visitor.get("/scratchpad")
    assert visitor.press("Save notes", text=notes).page.textarea.get_text() == notes
    refused = visitor.press("Save notes", text="x" * 50_001)
    assert "at most 50,000" in refused.errors["text"] and len(refused.page.textarea.get_text()) == 50_001
    assert visitor.get("/scratchpad").page.textarea.get_text() == notes
    assert not world.changes()


def test_the_calculator_page_shows_a_result_or_a_reason(visitor):
    visitor.get("/calculator")
    assert visitor.press("Calculate", expression="2 - 2").texts(".result") == ["= 0"]
    assert visitor.press("Calculate", expression="1/0").errors == {"expression": "Nothing can be divided by zero."}


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("10 - 4 - 3 + 2 * 3", "9"),
        ("$1,250.50 x 2 =", "2501"),
        ("-2^2 + 2**3^2 + 2^-1", "508.5"),
        ("1 / 3 * 3", "1"),
        ("2 ÷ 3", "0.66666666666666666667"),
        ("80 * 15%", "12"),
        ("SQRT(81) + round(2.5) + abs(−1)", "13"),
        ("10^20", "1" + "0" * 20),
    ],
)
def test_the_calculator_calculates(text, result):
    assert calculate(text) == result


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("9^9^9^9", "too large"),
        ("9" * 400, "too large"),
        ("1" * 10**6, "at most 500"),
        ("(" * 400, "nested"),
        ("-" * 400 + "1", "nested"),
        ("0^-1", "divided by zero"),
        ("sqrt(-1)", "no value"),
        ("1,23", "an operator where it says “,”"),
        ("(1 + 2", "a closing bracket at the end"),
        ("__import__('os')", "a number"),
        ("²", "a number"),
    ],
    ids=lambda value: value[:16],
)
def test_the_calculator_says_why_it_refuses(text, reason):
    with pytest.raises(Invalid, match=reason):
        calculate(text)
