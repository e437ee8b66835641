"""What grading knows of customers, carts and orders: bookkeeping, and the defaults of forms."""

from webenv.world import Database, Row
from webenv_sites.shop.addresses import ADDRESS, postal


def _is_usual_billing(db: Database, address: Row) -> bool:
    """The customer's default billing address or, if they have none, the order's shipping address."""
    customer_id = db.value("SELECT customer_id FROM orders WHERE id = ?", address.order_id)
    defaults = db.find("addresses", customer_id=customer_id, default_billing=1)
    usual = defaults or db.find("order_addresses", order_id=address.order_id, kind="shipping")
    return address.kind == "billing" and postal(address) in map(postal, usual)


def _is_first_method(db: Database, order: Row) -> bool:
    return bool(order.shipping_method == db.value("SELECT code FROM shipping_methods ORDER BY position LIMIT 1"))


def _has_senders_name(db: Database, message: Row) -> bool:
    name = db.value("SELECT first_name || ' ' || last_name FROM customers WHERE id = ?", message.customer_id)
    return bool(message.name == name)


def _has_senders_email(db: Database, message: Row) -> bool:
    return bool(db.find("customers", id=message.customer_id, email=message.email))


BOOKKEEPING = {
    "checkouts",
    "customer_search",
    "customer_merges",
    "order_discounts",
    "order_events",
    "cart_items.added_at",
    "compare_items.added_at",
    "wishlist_items.added_at",
    "newsletter_subscribers.subscribed_at",
    "orders.refunded",
    "orders.updated_at",
    "returns.decided_at",
    "returns.received_at",
}

DEFAULTS: dict[str, object] = {
    "addresses.unit": "",
    "addresses.default_billing": 0,
    "addresses.default_shipping": 0,
    "cart_items.quantity": 1,
    "contact_messages.attachment_name": None,
    "contact_messages.email": _has_senders_email,
    "contact_messages.name": _has_senders_name,
    "contact_messages.order_number": "",
    **{f"order_addresses.{column}": _is_usual_billing for column in ADDRESS},
    "order_comments.notify_customer": 0,
    "orders.coupon": None,
    "orders.gift_message": "",
    "orders.shipping_method": _is_first_method,
    "price_rules.active": 1,
    "price_rules.coupon": None,
    "price_rules.description": "",
    "price_rules.ends_on": None,
    "price_rules.min_subtotal": 0,
    "price_rules.starts_on": None,
    "refund_items.restocked": 0,
    "returns.reply": "",
    "wishlist_items.note": "",
}
