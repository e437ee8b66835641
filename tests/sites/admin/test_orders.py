from support.site_rows import written
from support.storefront import LAMP

PARCEL = {"carrier": "Swiftline", "tracking_number": "SW-123456"}


def status(db, order):
    return db.value("SELECT status FROM orders WHERE id = ?", order.id)


def test_an_order_is_invoiced_shipped_and_refunded_in_parts(manager, tess, db, order, path):
    assert manager.get(f"{path}/ship").status == 409
    manager.get(path)
    manager.press("Invoice")
    assert (status(db, order), db.find("invoices", order_id=order.id)[0].total) == ("processing", 4900)
    manager.get(f"{path}/ship")
    manager.press("Record shipment", PARCEL)
    assert status(db, order) == "complete" and "SW-123456" in tess.get(path).text
    manager.get(f"{path}/refund")
    manager.press("Issue refund", adjustment="9", reason="Goodwill")
    assert status(db, order) == "complete"
    manager.get(f"{path}/refund")
    assert "adjustment" in manager.press("Issue refund", adjustment="40.01", reason="Goodwill").errors
    manager.press("Issue refund", adjustment="40")
    assert status(db, order) == "refunded"


def test_cancelling_puts_the_stock_back_once(manager, world, db, path):
    manager.press("Cancel order")
    assert "cannot be cancelled" in manager.post(f"{path}/steps/cancel").toasts[0]
    assert db.find("variants", id=LAMP)[0].stock == 3
    assert written(world) == ["updated orders.status", "updated variants.stock"]


def test_a_hold_that_was_released_is_no_change(manager, world, path):
    manager.press("Hold")
    manager.press("Release")
    assert written(world) == []


def test_an_invoiced_order_cannot_be_cancelled_by_way_of_a_hold(manager, db, order, path):
    manager.press("Invoice")
    manager.press("Hold")
    assert "has been invoiced" in manager.post(f"{path}/steps/cancel").toasts[0]
    manager.press("Release")
    assert status(db, order) == "processing"


def test_the_customer_sees_only_comments_meant_for_them(manager, tess, path):
    manager.press("Add comment", body="For staff")
    manager.press("Add comment", body="For Tess", notify_customer=True)
    shown = tess.get(path).text
    assert "For Tess" in shown and "For staff" not in shown


def test_an_address_is_edited_only_while_the_order_is_open(manager, world, path):
    manager.get(f"{path}/address/billing")
    refused = manager.press("Save address", street="9 Far Road", postcode="12")
    assert list(refused.errors) == ["postcode"] and refused.page.select_one("[name=street]")["value"] == "9 Far Road"
    assert written(world) == []
    manager.press("Save address", postcode="12345")
    assert written(world) == ["updated order_addresses.street"]
    manager.press("Cancel order")
    assert manager.get(f"{path}/address/billing").status == 409


def test_a_shipment_is_reached_only_through_its_own_order(manager, path):
    assert manager.get(f"{path}/shipments/1").status == 404
