"""Invoices, shipments, refunds, returns and back orders by line, across the storefront and the back office."""

import csv
from datetime import timedelta

import pytest

from support.crawler import crawl, submit_bad_values
from support.site_rows import written
from support.storefront import CUSTOMER, EMAIL, LAMP, SHIRT
from webenv.world.clock import START, TODAY, stamp
from webenv_sites.shop.references import return_number

LAMPS, SHIRTS = f"quantity-{LAMP}", f"quantity-{SHIRT}"
PARCEL = {"carrier": "Swiftline", "tracking_number": "SW-123456"}


def buy(tess, db, lamps):
    """Lamps at $20 and a shirt at $10, less a quarter, with $5 for shipping and 10% tax. Returns the order's path."""
    for variant, quantity in ((LAMP, lamps), (SHIRT, 1)):
        db.insert(
            "cart_items", shopper=f"customer:{CUSTOMER}", variant_id=variant, quantity=quantity, added_at=stamp(START)
        )
    tess.get("/cart")
    tess.press("Apply coupon", coupon="QUARTER")
    tess.press("Proceed to checkout")
    payment = tess.press("Continue to payment")
    tess.get(payment.page.iframe["src"])
    tess.press("Confirm card")
    tess.get("/checkout/payment")
    return "/orders/" + tess.press("Place order").address.rpartition("/")[2]


def submit(client, address, button, fields=None, **more):
    client.get(address)
    return client.press(button, fields, **more)


def stock(db, variant=LAMP):
    return db.find("variants", id=variant)[0].stock


def tess_order(db):
    return db.find("orders", customer_id=CUSTOMER)[0]


def subjects(db):
    return [mail.subject.replace(tess_order(db).number, "N") for mail in db.find("outbox", recipient=EMAIL)]


@pytest.fixture
def path(tess, db):
    """Of an order of 3 lamps and a shirt, for $62.75."""
    return buy(tess, db, 3)


@pytest.fixture
def sent(manager, path):
    submit(manager, path, "Invoice")
    submit(manager, f"{path}/ship", "Record shipment", PARCEL)
    return path


@pytest.fixture
def asked(tess, sent):
    """The address of a return of two lamps."""
    return submit(tess, f"{sent}/return", "Request return", {LAMPS: "2"}, reason="<b>Too</b> many").address


def test_invoices_for_the_parts_add_up_to_the_order(manager, tess, db, path):
    preview = submit(manager, f"{path}/invoice", "Update totals", {LAMPS: "1", SHIRTS: "0"})
    assert preview.texts(".totals td")[-1] == "$21.50" and tess_order(db).status == "pending"
    manager.press("Issue invoice")
    assert submit(manager, f"{path}/ship", "Record shipment", {LAMPS: "2", **PARCEL}).errors.keys() == {LAMPS}
    submit(manager, path, "Invoice")
    first, second = db.find("invoices", order_id=tess_order(db).id)
    assert (first.total, second.total, second.shipping) == (2150, 4125, 0)
    assert manager.get(f"{path}/invoice").status == 409
    assert "$41.25" in tess.get(f"{path}/invoice/{second.number}").text
    assert tess.get(f"{path}/invoice/1").status == 404


def test_the_last_parcel_completes_the_order(manager, tess, db, path):
    submit(manager, path, "Invoice")
    assert submit(manager, f"{path}/ship", "Record shipment", {LAMPS: "0", SHIRTS: "", **PARCEL}).errors
    manager.press("Record shipment", {LAMPS: "2"})
    assert tess_order(db).status == "processing" and "3 invoiced, 2 shipped" in tess.get(path).text
    submit(manager, f"{path}/ship", "Record shipment", PARCEL)
    assert tess_order(db).status == "complete"
    assert subjects(db)[2:] == ["Part of your order N has shipped", "Your order N has shipped"]


def test_refunded_units_that_had_not_left_are_not_shipped(manager, db, path):
    submit(manager, path, "Invoice")
    submit(manager, f"{path}/refund", "Issue refund", {LAMPS: "2", f"restock-{LAMP}": True}, reason="Goodwill")
    assert (stock(db), tess_order(db).refunded) == (2, 3300)
    assert manager.get(f"{path}/ship").page.select_one(f"[name={LAMPS}]")["max"] == "1"
    manager.press("Record shipment", PARCEL)
    assert tess_order(db).status == "complete"


def test_filling_in_everything_pays_back_just_what_is_left(manager, db, sent):
    submit(manager, f"{sent}/refund", "Issue refund", adjustment="7", reason="Goodwill")
    submit(manager, f"{sent}/refund", "Issue refund", {SHIRTS: "1"}, fee="2", reason="Goodwill")
    submit(manager, f"{sent}/refund?fill=all", "Issue refund", reason="Goodwill")
    assert (tess_order(db).status, tess_order(db).refunded, stock(db)) == ("refunded", 6275, 0)


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({}, "adjustment"),
        ({LAMPS: "4"}, LAMPS),
        ({"shipping": "5.01"}, "shipping"),
        ({SHIRTS: "1", "fee": "8.25"}, "fee"),
        ({LAMPS: "3", "adjustment": "13.26"}, "adjustment"),
    ],
)
def test_a_refund_of_nothing_or_of_too_much_is_refused(manager, db, sent, fields, wrong):
    assert submit(manager, f"{sent}/refund", "Issue refund", fields, reason="Goodwill").errors.keys() == {wrong}
    assert tess_order(db).refunded == 0


def test_every_figure_takes_a_partial_refund_off(manager, tess, db, sent):
    def figures():
        pages = (manager.get("/?days=7"), manager.get(f"/customers/{CUSTOMER}"))
        found = [pages[0].texts(".figure strong")[0], pages[1].texts(".figure strong")[1]]
        for report in ("orders", "customers", "coupons", "tax", "shipping", "bestsellers"):
            found.append(manager.get(f"/reports/{report}?from={TODAY}").texts("tfoot td")[-1])
        for client, address in ((tess, "/orders.csv"), (manager, f"/reports/orders.csv?from={TODAY}")):
            found.append(next(csv.DictReader(client.get(address).body.decode().splitlines()))["Net"])
        return [int("".join(filter(str.isdigit, text))) for text in found]

    before = figures()
    submit(manager, f"{sent}/refund", "Issue refund", {LAMPS: "1"}, shipping="2", reason="Goodwill")
    assert [old - new for old, new in zip(before, figures(), strict=True)] == [*[1850] * 5, 150, 200, 2000, 1850, 1850]
    assert tess.get(sent).texts(".totals td")[-1] == manager.get(sent).texts(".totals td")[-1] == "$44.25"


def test_a_return_is_approved_received_and_refunded(manager, tess, db, sent, asked):
    assert "<b>Too</b> many" in manager.get(asked).text and manager.get(f"{asked}/receive").status == 409
    submit(manager, asked, "Approve", reply="No problem.")
    assert manager.get(f"{asked}/refund").status == 409
    submit(manager, f"{asked}/receive", "Mark as received", {LAMPS: "1"})
    submit(manager, f"{asked}/refund", "Issue refund", fee="3", reason="Changed their mind")
    assert (stock(db), tess_order(db).refunded, tess_order(db).status) == (1, 3000, "complete")
    assert all(words in tess.get(asked).text for words in ("Refunded", "No problem.", "$30.00"))
    assert manager.get(f"{asked}/refund").status == 409
    assert "No problem." in db.find("outbox", recipient=EMAIL)[-2].body


def test_units_in_an_open_return_can_be_neither_refunded_nor_returned_again(manager, tess, sent, asked):
    def most():
        pages = (manager.get(f"{sent}/refund"), tess.get(f"{sent}/return"))
        return [reply.page.select_one(f"[name={LAMPS}]")["max"] for reply in pages]

    assert most() == ["1", "1"]
    assert submit(manager, asked, "Reject").errors.keys() == {"reply"}
    manager.press("Reject", reply="They have been used.")
    assert most() == ["3", "3"]
    assert "cannot be withdrawn" in tess.post(f"{asked}/withdraw").toasts[0]


def test_a_return_whose_goods_are_back_in_stock_cannot_be_rejected(manager, db, asked):
    submit(manager, asked, "Approve")
    submit(manager, f"{asked}/receive", "Mark as received", {LAMPS: "1"})
    assert "can only be refunded" in submit(manager, asked, "Reject", reply="Used.").toasts[0]


def test_a_refund_leaves_something_for_an_open_return(manager, sent, asked):
    refused = submit(manager, f"{sent}/refund", "Issue refund", adjustment="62.75", reason="Goodwill")
    assert "open return" in refused.errors["adjustment"]


def test_a_partly_invoiced_order_is_cancelled_once_that_part_is_refunded(manager, db, path):
    submit(manager, f"{path}/invoice", "Issue invoice", {LAMPS: "1", SHIRTS: "0"})
    assert "Refund that first" in manager.post(f"{path}/steps/cancel").toasts[0]
    submit(manager, f"{path}/refund?fill=all", "Issue refund", {f"restock-{LAMP}": True}, reason="Goodwill")
    submit(manager, path, "Cancel order")
    assert (tess_order(db).status, stock(db)) == ("cancelled", 3)


def test_an_order_of_which_nothing_was_sent_is_not_complete(manager, db, path):
    submit(manager, path, "Invoice")
    submit(manager, f"{path}/refund", "Issue refund", {LAMPS: "3", SHIRTS: "1"}, reason="Goodwill")
    assert tess_order(db).status == "processing"


@pytest.mark.parametrize(
    ("step", "fields", "table"),
    [
        ("ship", {LAMPS: "3", SHIRTS: "1", **PARCEL}, "shipments"),
        ("refund", {SHIRTS: "1", "adjustment": "3", "reason": "Goodwill"}, "refunds"),
    ],
)
def test_a_form_for_units_that_are_gone_is_refused(manager, db, path, step, fields, table):
    submit(manager, path, "Invoice")
    manager.post(f"{path}/{step}", fields)
    assert "has changed" in manager.post(f"{path}/{step}", fields).toasts[0]
    assert len(db.find(table, order_id=tess_order(db).id)) == 1


def test_a_withdrawn_return_cannot_be_approved_from_a_page_that_was_open(manager, tess, asked):
    manager.get(asked)
    submit(tess, asked, "Withdraw request")
    assert "its status is Withdrawn" in manager.press("Approve").toasts[0]


@pytest.mark.parametrize(("days", "status"), [(30, 200), (31, 409)])
def test_goods_can_be_returned_for_thirty_days_after_delivery(tess, db, sent, days, status):
    db.update("shipments", {"order_id": tess_order(db).id}, delivered_at=stamp(START - timedelta(days)))
    assert tess.get(f"{sent}/return").status == status


def test_a_return_is_only_for_shipped_goods_of_ones_own(tess, db, path):
    assert tess.get(f"{path}/return").status == 409
    other = f"/returns/{return_number(db.find('returns', status='requested')[0].id)}"
    assert [tess.get(other).status, tess.post(f"{other}/withdraw").status] == [403, 403]


def test_a_customers_pages_on_returns_open_and_take_bad_values(tess, sent, asked):
    pages = crawl(tess, "/returns", sent, per_kind=1)
    ours = {url: page for url, page in pages.items() if "return" in url}
    assert {f"http://shop.test{address}" for address in (asked, f"{sent}/return")} <= ours.keys()
    assert submit_bad_values(tess, ours) > 1


@pytest.fixture
def waiting(tess, db):
    """The path of an order of 5 lamps, of which the store had 3."""
    db.update("variants", LAMP, restock_on="2025-07-01")
    return buy(tess, db, 5)


def test_what_is_ordered_beyond_the_stock_is_owed_and_said_so(manager, tess, db, waiting):
    assert stock(db) == 0 and "2 on back order, expected Jul 1, 2025" in tess.get(waiting).text
    assert manager.get("/back-orders?q=zyzzy").texts("td.number") == ["2", "0"]
    tess.post(f"/cart/add/{LAMP}")
    assert all("1 on back order, expected Jul 1" in tess.get(page).text for page in ("/cart", "/checkout"))


def test_cancelling_puts_back_only_what_was_taken(manager, db, waiting):
    submit(manager, waiting, "Cancel order")
    assert stock(db) == 3 and not manager.get("/back-orders?q=zyzzy").texts("td")
    assert subjects(db) == ["We have your order N", "Your order N has been cancelled"]


def test_a_back_order_ships_once_stock_is_allocated_to_it(manager, db, waiting):
    submit(manager, waiting, "Invoice")
    submit(manager, f"{waiting}/ship", "Record shipment", PARCEL)
    assert manager.get(f"{waiting}/ship").status == 409
    (line,) = db.find("order_items", variant_id=LAMP)
    assert "No stock" in manager.post("/back-orders/bulk", {"do": "allocate", "ids": line.id}).toasts[0]
    db.update("variants", LAMP, stock=1)
    manager.post("/back-orders/bulk", {"do": "allocate", "ids": line.id})
    db.update("variants", LAMP, stock=4)
    submit(manager, waiting, "Allocate stock")
    submit(manager, f"{waiting}/ship", "Record shipment", PARCEL)
    assert (stock(db), tess_order(db).status) == (3, "complete")


def test_refunding_a_back_order_adds_no_stock_that_never_came(manager, db, waiting):
    submit(manager, waiting, "Invoice")
    submit(manager, f"{waiting}/refund", "Issue refund", {LAMPS: "3", f"restock-{LAMP}": True}, reason="Goodwill")
    assert (stock(db), db.find("order_items", variant_id=LAMP)[0].backordered) == (1, 0)


def test_the_invoice_and_a_notifying_comment_are_mailed_but_a_staff_note_is_not(manager, world, db, path):
    submit(manager, path, "Invoice")
    manager.press("Add comment", body="For staff")
    manager.press("Add comment", body="For Tess", notify_customer=True)
    _, invoice, comment = db.find("outbox", recipient=EMAIL)
    assert b"3 \xc3\x97 Zyzzy Lamp" in invoice.file and b"Total: $62.75" in invoice.file
    assert "For Tess" in comment.body and f"http://shop.test{path}" in comment.body
    assert not any("outbox" in write for write in written(world))
