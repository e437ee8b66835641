import re

import pytest

from support.crawler import crawl, submit_bad_values
from support.site_client import Client
from support.site_rows import written
from support.storefront import EMAIL, LAMP, PASSWORD, SHIRT
from webenv_sites.admin import SITE
from webenv_sites.kit import people
from webenv_sites.shop.references import return_number

FORBIDDEN = {
    "support": (
        [
            "/rules",
            "/rules.csv",
            "/pages/1",
            "/themes",
            "/reports",
            "/staff",
            "/products/new",
            "/orders/1/refund",
            "/returns/R-1002/refund",
        ],
        [f"/products/{LAMP}", f"/products/{LAMP}/delete", "/products/bulk", f"/variants/{SHIRT}/remove", "/staff/3"],
    ),
    "merchandiser": (
        [
            "/orders",
            "/orders.csv",
            "/orders/1",
            "/invoices/1",
            "/customers/1",
            "/customers/1/merge",
            "/returns",
            "/back-orders",
            "/reports/tax",
            "/reports/customers.csv",
        ],
        [
            "/orders/1/steps/hold",
            "/orders/bulk",
            "/customers/1/edit",
            "/back-orders/bulk",
            "/returns/R-1002",
            "/rules/new",
        ],
    ),
}


def kind(url):
    return re.sub(r"\d+", "N", url.partition("?")[0])


@pytest.mark.parametrize("role", FORBIDDEN)
def test_roles_are_enforced(signed_in, world, role):
    client, (pages, posts) = signed_in(role), FORBIDDEN[role]
    assert {path: client.get(path).status for path in pages} == dict.fromkeys(pages, 403)
    fields = {"do": "disable", "ids": LAMP, "role": "manager"}
    assert {path: client.post(path, fields).status for path in posts} == dict.fromkeys(posts, 403)
    assert written(world) == []


def test_a_change_of_role_holds_at_once_and_is_not_for_oneself(manager, signed_in, db):
    colleague = signed_in("support")
    manager.get(f"/staff/{db.find('staff', role='support')[0].id}")
    manager.press("Save role", role="merchandiser")
    assert colleague.get("/orders").status == 403
    manager.get(f"/staff/{db.find('staff', role='manager')[0].id}")
    assert "role" in manager.press("Save role", role="support").errors


def test_only_staff_can_sign_in(world, db, tess):
    guest = Client(SITE, world)
    guest.cookies[SITE.hosts[0]] = {"admin_session": tess.cookies["shop.test"]["shop_session"]}
    assert guest.get("/orders").address == "/login?next=/orders"
    assert guest.press("Sign in", login=EMAIL, password=PASSWORD).errors
    assert guest.press("Sign in", login=db.find("staff", id=1)[0].email, password=people.PASSWORD).address == "/orders"


@pytest.mark.parametrize(
    "area", ["orders", "invoices", "returns", "products", "customers", "reviews", "rules", "pages", "themes"]
)
def test_a_missing_record_is_not_found(manager, area):
    assert {manager.get(f"/{area}/{tail}").status for tail in ("0", "99999999", "9" * 30, "x%00")} == {404}


def test_a_guest_finds_no_dead_link(world):
    assert len(crawl(Client(SITE, world))) > 2


@pytest.mark.parametrize("role", FORBIDDEN)
def test_no_page_links_to_what_a_role_may_not_open(signed_in, role):
    assert len(crawl(signed_in(role), per_kind=1, kind=kind)) > 30


def test_every_page_opens_and_every_form_takes_bad_values(manager, world, db, order):
    processing = db.value("SELECT number FROM orders WHERE status = 'processing' LIMIT 1")
    returns = [db.find("returns", status=status)[0].id for status in ("requested", "approved", "received")]
    steps = [
        f"/returns/{return_number(id)}{step}" for id, step in zip(returns, ("", "/receive", "/refund"), strict=True)
    ]
    forms = [f"/orders/{order.number}/invoice", f"/customers/1/merge?email={EMAIL}"]
    starts = ("/", f"/orders/{processing}", f"/products/{SHIRT}", "/orders/000000001", *steps, *forms)
    pages = crawl(manager, *starts, per_kind=1, kind=kind)
    assert written(world) == []
    assert submit_bad_values(manager, pages, kind=kind) > 40
