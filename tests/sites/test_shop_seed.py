"""What templates may take for granted about the shop's data."""

from collections import defaultdict
from datetime import date

import pytest

from support.site_rows import tables_that_another_process_builds_differently
from webenv.world import World
from webenv.world.clock import START, TODAY, stamp
from webenv_sites.kit.passwords import check_password
from webenv_sites.kit.people import PASSWORD
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_sites.shop.store import STORE
from webenv_sites.shop.summaries import refresh_product

NOW = f"'{stamp(START)}'"


def shop(world_seed=0):
    return World([STORE], world_seed)["shop"]


@pytest.fixture(scope="module", params=[0, 1])
def db(request):
    return shop(request.param)


AT_LEAST = {
    "products WHERE enabled": 5_000,
    "products WHERE NOT enabled": 20,
    "products WHERE on_sale": 200,
    "product_summaries WHERE NOT available": 50,
    "product_summaries WHERE review_count = 0": 500,
    "product_summaries WHERE review_count BETWEEN 11 AND 60": 400,
    "categories WHERE path GLOB '*/*/*'": 70,
    "customers": 2_000,
    "customers WHERE last_name LIKE '%''%'": 20,
    "orders": 10_000,
    "orders WHERE coupon IS NOT NULL": 500,
    "orders WHERE refunded BETWEEN 1 AND total - 1": 300,
    "order_items WHERE backordered": 25,
    "returns WHERE status = 'requested'": 12,
    "(SELECT 1 FROM returns GROUP BY status)": 6,
    "(SELECT 1 FROM invoices GROUP BY order_id HAVING count(*) > 1)": 50,
    "(SELECT 1 FROM shipments GROUP BY order_id HAVING count(*) > 1)": 200,
    "(SELECT 1 FROM addresses WHERE default_billing GROUP BY phone HAVING count(*) > 1)": 50,
    "customer_notes": 200,
    "reviews WHERE status = 'approved'": 20_000,
    "reviews WHERE status = 'pending'": 30,
    "reviews WHERE status = 'rejected'": 30,
    "(SELECT 1 FROM orders GROUP BY customer_id HAVING count(*) BETWEEN 25 AND 60)": 60,
    "(SELECT 1 FROM orders GROUP BY status HAVING count(*) >= 10)": 7,
    "(SELECT 1 FROM customers GROUP BY first_name, last_name HAVING count(*) > 1)": 10,
    "(SELECT 1 FROM products GROUP BY name HAVING count(*) > 1)": 3,
}

NEVER = {
    "a product on no shelf": "products JOIN categories c ON c.id = category_id WHERE path NOT GLOB '*/*/*'",
    "a product without variants": "products WHERE id NOT IN (SELECT product_id FROM variants)",
    "a product with one picture": "products WHERE id NOT IN (SELECT product_id FROM product_pictures WHERE position)",
    "many namesakes": "(SELECT count(*) - count(DISTINCT name) AS n FROM products) WHERE n > 50",
    "a sale that saves nothing": """variants JOIN products p ON p.id = product_id
        WHERE on_sale != coalesce(list_price > price, 0) OR on_sale = (list_price IS NULL)""",
    "an unlisted option": """variants WHERE size NOT IN (SELECT value FROM option_values)
        OR color NOT IN (SELECT value FROM option_values)""",
    "a specification that the description lacks": """product_specs JOIN products p ON p.id = product_id
        WHERE NOT instr(description, value)""",
    "a pack size that the name lacks": """product_specs s JOIN products p ON p.id = product_id
        WHERE s.name = 'Pack size' AND (amount IS NULL OR NOT instr(p.name, value))""",
    "pattern syntax in a product": "products WHERE name || description GLOB '*[][{}|]*' OR description LIKE '%(n)%'",
    "pattern syntax in a review": "reviews WHERE title || body GLOB '*[][{}|]*'",
    "a customer without one default address": """customers c WHERE (1, 1) IS NOT
        (SELECT sum(default_shipping), sum(default_billing) FROM addresses WHERE customer_id = c.id)""",
    "a customer who cannot pay": f"""customers WHERE id NOT IN
        (SELECT customer_id FROM cards WHERE NOT declines AND expires > {NOW})""",
    "an untaxed region": "addresses WHERE region NOT IN (SELECT region FROM tax_rates)",
    "a wrong subtotal": """orders o
        WHERE subtotal IS NOT (SELECT sum(price * quantity) FROM order_items WHERE order_id = o.id)""",
    "orders out of sequence": "orders a JOIN orders b ON b.id = a.id + 1 WHERE b.placed_at <= a.placed_at",
    "an order before its customer": "orders JOIN customers c ON c.id = customer_id WHERE placed_at < created_at",
    "an order before its product": """order_items JOIN orders o ON o.id = order_id JOIN products p ON p.id = product_id
        WHERE placed_at < created_at""",
    "an order in the future": f"orders WHERE updated_at >= {NOW}",
    "a stale open order": f"""orders WHERE status NOT IN ('complete', 'cancelled', 'refunded')
        AND placed_at < datetime({NOW}, '-40 days')""",
    "a history that ends elsewhere": """orders o WHERE (status, updated_at) IS NOT
        (SELECT status, created_at FROM order_events WHERE order_id = o.id ORDER BY id DESC LIMIT 1)""",
    "invoices that disagree": """orders o WHERE status != 'processing' AND
        (SELECT sum(total) FROM invoices WHERE order_id = o.id)
        IS NOT iif(status IN ('complete', 'refunded'), total, NULL)""",
    "an invoice whose lines disagree": """invoices v WHERE subtotal IS NOT (SELECT sum(price * l.quantity)
        FROM order_items i CROSS JOIN invoice_items l ON item_id = i.id
        WHERE order_id = v.order_id AND invoice_id = v.id)""",
    "a line that is shipped otherwise than its order says": """order_items i JOIN orders o ON o.id = order_id
        WHERE (status != 'processing' OR backordered) AND iif(status IN ('complete', 'refunded'), quantity, 0)
        != (SELECT total(quantity) FROM shipment_items WHERE item_id = i.id)""",
    "an untimely shipment": f"""shipments JOIN orders o ON o.id = order_id
        WHERE shipped_at <= placed_at OR shipped_at >= {NOW} OR delivered_at <= shipped_at OR delivered_at >= {NOW}""",
    "refunds that disagree": """orders o WHERE refunded != (SELECT total(amount) FROM refunds WHERE order_id = o.id)
        OR refunded > total OR (refunded = total) != (status = 'refunded')""",
    "a refund whose lines disagree": """refunds r WHERE subtotal != (SELECT total(price * l.quantity)
        FROM order_items i CROSS JOIN refund_items l ON item_id = i.id
        WHERE order_id = r.order_id AND refund_id = r.id)""",
    "a return whose refund disagrees": f"""returns r LEFT JOIN refunds f ON f.order_id = r.order_id AND return_id = r.id
        WHERE (status = 'refunded') != (f.id NOT NULL) OR f.created_at <= received_at OR f.created_at >= {NOW}""",
    "an untimely return": f"""returns r WHERE max(created_at, coalesce(received_at, decided_at, '')) >= {NOW}
        OR created_at < (SELECT max(coalesce(delivered_at, {NOW})) FROM shipments WHERE order_id = r.order_id)""",
    "discounts that disagree": """orders o
        WHERE discount != (SELECT total(amount) FROM order_discounts WHERE order_id = o.id)""",
    "a back order of what is in stock": """order_items JOIN variants v ON v.id = variant_id
        WHERE backordered > 0 AND (stock OR restock_on IS NULL)""",
    "pattern syntax in a note": """(SELECT body FROM order_comments UNION ALL SELECT body FROM customer_notes
        UNION ALL SELECT reason || reply FROM returns) WHERE body GLOB '*[][{}|]*'""",
    "an untimely review": f"""reviews r JOIN products p ON p.id = product_id JOIN customers c ON c.id = customer_id
        WHERE r.created_at NOT BETWEEN max(p.created_at, c.created_at) AND {NOW}""",
    "a nickname within another": """reviews a JOIN reviews b USING (product_id)
        WHERE a.id != b.id AND instr(lower(a.nickname), lower(b.nickname))""",
    "stars against the words": """reviews JOIN review_topics ON review_id = id
        WHERE (stars = 1 AND praised) OR (stars = 5 AND NOT praised)""",
    "few stars for no reason": """reviews WHERE stars < 4
        AND id NOT IN (SELECT review_id FROM review_topics WHERE NOT praised)""",
    "a phone number on a page": "pages WHERE body GLOB '*[0-9][0-9][0-9]-[0-9][0-9]*'",
}


@pytest.mark.parametrize("rows", AT_LEAST)
def test_there_is_enough(db, rows):
    assert db.value(f"SELECT count(*) FROM {rows}") >= AT_LEAST[rows]


@pytest.mark.parametrize("fault", NEVER)
def test_there_is_never(db, fault):
    assert db.first(f"SELECT * FROM {NEVER[fault]} LIMIT 1") is None


def test_orders_cost_what_the_checkout_would_have_charged(db):
    tariff = Tariff(db)
    for order in db.all(
        "SELECT o.*, customer_group, region FROM orders o JOIN customers c ON c.id = customer_id"
        " JOIN order_addresses ON order_id = o.id AND kind = 'shipping'"
    ):
        day = date.fromisoformat(order.placed_at[:10])
        cart = Cart(order.subtotal, day, order.customer_group, order.coupon, order.shipping_method, order.region)
        assert tariff.totals(cart).columns.items() <= dict(order).items()


@pytest.mark.parametrize("group", ["General", "Wholesale", "Retailer"])
def test_no_discount_applies_by_itself_today(db, group):
    assert Tariff(db).totals(Cart(1_000_000, TODAY, group)).discount == 0


def test_figures_on_one_shelf_share_a_unit(db):
    units = defaultdict(set)
    for spec in db.all(
        "SELECT category_id, s.name, value FROM product_specs s JOIN products p ON p.id = product_id"
        " WHERE amount IS NOT NULL AND s.name != 'Pack size'"
    ):
        units[spec.category_id, spec.name].add(spec.value.lstrip("0123456789. "))
    assert {len(found) for found in units.values()} == {1}


def test_everyone_has_the_common_password(db):
    accounts = db.find("customers") + db.find("staff")
    assert all(check_password(account.username, PASSWORD, account.password_hash) for account in accounts)


def test_refreshing_a_product_rounds_its_rating_half_up_and_reindexes_it():
    db = shop()
    product_id = db.value("SELECT product_id FROM product_summaries WHERE review_count > 20")
    db.update("reviews", {"product_id": product_id}, status="rejected")
    for number, review in enumerate(db.find("reviews", product_id=product_id)[:20]):
        db.update("reviews", review.id, status="approved", stars=5 if number < 7 else 4)  # The mean is 4.35.
    db.update("products", product_id, name="Quuxifier")
    db.update("variants", {"product_id": product_id}, in_stock=0, price=123)

    refresh_product(db, product_id)

    [summary] = db.find("product_summaries", product_id=product_id)
    assert (summary.rating, summary.review_count, summary.available, summary.min_price) == (4.4, 20, 0, 123)
    assert db.column("SELECT rowid FROM product_search('quuxifier')") == [product_id]


def test_another_process_builds_the_same_rows(tmp_path):
    assert not tables_that_another_process_builds_differently("shop", shop(), tmp_path)
