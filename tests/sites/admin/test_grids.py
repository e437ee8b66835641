import csv
import html

import pytest

from support.site_rows import written
from support.storefront import EMAIL, LAMP, SHIRT
from webenv_sites.admin.reports import REPORTS
from webenv_sites.kit.money import dollars

MARCH = "from=2025-03-01&to=2025-03-31"
IN_MARCH = "placed_at LIKE '2025-03-%'"


def count(reply):
    return int(reply.texts(".tools [role=status]")[0].split()[0].replace(",", ""))


def exported(client, address):
    return list(csv.DictReader(client.get(address).body.decode().splitlines()))


@pytest.mark.parametrize(
    ("address", "rows"),
    [
        (f"/orders?{MARCH}&status=cancelled", f"orders WHERE {IN_MARCH} AND status = 'cancelled'"),
        ("/orders?status=standing", "orders WHERE status != 'cancelled' AND status != 'refunded'"),
        ("/orders?total_min=50&total_max=60", "orders WHERE total BETWEEN 5000 AND 6000"),
        ("/orders?q=%2312", "orders WHERE id = 12"),
        ("/orders?coupon=letter5", "orders WHERE coupon = 'LETTER5'"),
        (f"/invoices?{MARCH}", "invoices WHERE created_at LIKE '2025-03-%'"),
        ("/products?status=0", "products WHERE NOT enabled"),
        ("/inventory?status=1", "variants WHERE in_stock AND stock > 0"),
        ("/inventory?status=2&to=2025-07-10", "variants WHERE in_stock AND stock = 0 AND restock_on <= '2025-07-10'"),
        ("/inventory?quantity_max=0&color=Red", "variants WHERE stock = 0 AND color = 'Red'"),
        ("/customers?group=Retailer", "customers WHERE customer_group = 'Retailer'"),
        ("/reviews?q=zipper&stars_max=2", "reviews WHERE stars < 3 AND title || ' ' || body || '.' LIKE '%zipper%'"
         " AND lower(title || ' ' || body || '.') GLOB '*zipper[^a-z]*'"),
        ("/search-terms?results_max=0", "search_terms WHERE results = 0"),
    ],
)  # fmt: skip
def test_filters_count_the_right_rows(manager, db, address, rows):
    assert count(manager.get(address)) == db.value(f"SELECT count(*) FROM {rows}") > 0


@pytest.mark.parametrize("words", ["tess o'ha", EMAIL.upper(), "+1 555.111.2222", "111-2222"])
def test_a_customer_is_found_by_what_was_last_saved(manager, db, words):
    db.update("customers", {"email": EMAIL}, phone="(555) 111-2222")
    manager.get("/customers")
    assert manager.press("Search", q=words).texts("tbody a, tr td a") == ["Tess O'Hara"]


def test_a_list_has_one_address_and_shows_its_filters(manager):
    reply = manager.get("/orders?size=20&status=PENDING&junk=1&total_min=$5.00&sort=total-desc")
    assert reply.address == "/orders?total_min=5&status=pending&sort=total-desc"
    assert reply.texts(".chips a") == ["Total from: 5", "Status: Pending", "Clear all"]
    assert reply.page.select_one(".chips a")["href"] == "/orders?status=pending&sort=total-desc"


def test_a_backward_range_is_explained(manager):
    assert manager.get("/orders?total_min=9&total_max=1").errors == {"total_max": "This is below “Total from”."}


def test_pages_and_export_agree_on_the_order(manager, db):
    wanted = db.column("SELECT number FROM orders WHERE status = 'on_hold' ORDER BY total DESC, id DESC")
    query = "status=on_hold&sort=total-desc"
    assert manager.get(f"/orders?{query}&page=2").texts("td a") == wanted[20:40]
    assert [row["Order"] for row in exported(manager, f"/orders.csv?{query}")] == wanted


def test_an_export_with_a_bad_filter_leads_to_the_page_instead(manager):
    assert list(manager.get("/orders.csv?total_min=NaN").errors) == ["total_min"]
    assert manager.get("/orders.csv?status=lost&total_min=5").address == "/orders?total_min=5"


def test_typed_markup_and_formulas_stay_text(manager, db):
    name = "=<b>Zyzzy</b>"
    manager.get(f"/products/{LAMP}")
    manager.press("Save product", {"name": name})
    assert html.escape(name).encode() in manager.get("/products?q=zyzzy-lamp").body
    assert exported(manager, "/products.csv?q=zyzzy-lamp")[0]["Name"] == f"'{name}"


def test_a_bulk_action_changes_all_rows_or_none(manager, world, db, order):
    complete = db.value("SELECT max(id) FROM orders WHERE status = 'complete'")
    manager.get("/orders")
    assert "Nothing was changed" in manager.press("Hold", ids=[order.id, complete]).toasts[0]
    assert manager.press("Hold").toasts == ["Tick at least one order first."]
    assert written(world) == []
    assert manager.press("Hold", ids=[order.id]).toasts == ["1 order put on hold."]
    assert written(world) == ["updated orders.status"]


@pytest.mark.parametrize(
    ("report", "total"),
    [
        ("orders", f"sum(total) FROM orders WHERE {IN_MARCH}"),
        ("refunds", "sum(amount) FROM refunds WHERE created_at LIKE '2025-03-%'"),
        ("tax", f"sum(tax) FROM orders WHERE {IN_MARCH}"),
        ("shipping", f"sum(shipping) FROM orders WHERE {IN_MARCH}"),
        ("coupons", f"sum(total) FROM orders WHERE {IN_MARCH} AND coupon NOT NULL"),
        ("customers", f"sum(total) FROM orders WHERE {IN_MARCH}"),
        ("bestsellers", f"sum(subtotal) FROM orders WHERE {IN_MARCH}"),
    ],
)
def test_a_report_sums_its_days_however_they_are_split(manager, db, report, total):
    for period in ("day", "all"):
        footer = manager.get(f"/reports/{report}?{MARCH}&period={period}").texts("tfoot td")
        assert footer[-1] == dollars(db.value(f"SELECT {total}"))


@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report.slug)
def test_every_layout_of_a_report_exports_and_sorts(manager, report):
    for by in report.subjects or [""]:
        address = f"/reports/{report.slug}.csv?from=2025-03-01&to=2025-03-14&period=month&by={by}"
        for column in report.grid("month", by).columns:
            assert {row["Period"] for row in exported(manager, f"{address}&sort={column.key}-desc")} == {"2025-03"}


def test_the_dashboard_agrees_with_the_report_that_it_links_to(manager):
    dashboard = manager.get("/?days=7")
    footer = manager.get(dashboard.page.select_one("[aria-label=Revenue] a")["href"]).texts("tfoot td")
    assert dashboard.texts(".figure strong")[:2] == [footer[-1], footer[1]]
    assert len(dashboard.page.select(".chart rect")) == 7


def plans(client, db, address):
    """The steps of each query that a page makes, with the id of each and of its parent."""
    queries = []
    db.connection.exec_trace = lambda cursor, sql, values: queries.append((sql, values or ())) or True
    client.get(address)
    db.connection.exec_trace = None
    return [db.all(f"EXPLAIN QUERY PLAN {sql}", *values) for sql, values in queries if sql.startswith("SELECT")]


@pytest.mark.parametrize("path", ["/orders", "/invoices", "/customers", "/products", "/inventory", "/reviews"])
def test_no_order_of_a_list_scans_a_table_for_each_row(manager, db, path):
    for link in manager.get(path).page.select("th a"):
        for plan in plans(manager, db, link["href"]):
            for_each_row = {step.id for step in plan if step.detail.startswith("CORRELATED")}
            assert not [step for step in plan if step.parent in for_each_row and step.detail.startswith("SCAN")]


@pytest.mark.parametrize("report", [report for report in REPORTS if report.subjects], ids=lambda report: report.slug)
def test_a_report_reads_only_the_rows_of_its_days(manager, db, report):
    found = plans(manager, db, f"/reports/{report.slug}?from=2024-06-18&to=2025-06-17")
    sums = [plan for plan in found if any("GROUP BY" in step.detail for step in plan)]
    assert len(sums) == 2 and all(any(">? AND" in step.detail for step in plan) for plan in sums)


def test_a_whole_sku_finds_one_product_even_if_it_is_part_of_another(manager, db):
    db.update("variants", SHIRT, sku="XZYZZY-LAMP-9")
    assert manager.get("/products?q=ZYZZY-LAMP").texts("td a") == ["Zyzzy Lamp"]
    assert manager.get("/products?q=YZZY-LAMP").texts("td a") == ["Zyzzy Lamp", "Zyzzy Shirt"]


def test_the_sidebar_leads_to_the_filters_that_each_person_left_and_an_address_keeps_its_meaning(manager, signed_in):
    def link(client):
        return client.get("/").page.find("a", string="Products")["href"]

    everything = count(manager.get("/products"))
    manager.get("/products?status=0&sort=price&page=2")
    assert (link(manager), link(signed_in("support"))) == ("/products?status=0", "/products")
    assert count(manager.get("/products")) == everything
    assert link(manager) == "/products"


def test_all_that_match_are_selected_up_to_a_limit(manager, db):
    address = manager.get("/products?status=0&page=2").page.select_one("[data-matching]")["data-matching"]
    assert sorted(manager.get(address).json["ids"]) == db.column("SELECT id FROM products WHERE NOT enabled ORDER BY 1")
    assert not manager.get("/products").page.select("[data-matching]")
    assert "At most 1,000" in manager.get("/products.ids", headers={"accept": "application/json"}).json["error"]
    manager.get("/products")
    assert "At most 1,000" in manager.press("Disable", elsewhere=",".join(map(str, range(1, 1002)))).toasts[0]
