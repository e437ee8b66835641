"""The reports. Each sums one table over a range of days, by period and perhaps by a subject such as the product."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from webenv_sites.admin.grid import Column, Criterion, Grid, days
from webenv_sites.admin.lookups import NET, customer_name, looked_up, order_status
from webenv_sites.kit import Fields
from webenv_sites.kit.fields import Choice

WHOLE_RANGE = "all"
_PERIODS = {"day": "Day", "month": "Month", "year": "Year", WHOLE_RANGE: "Whole range"}
_DATE_LENGTHS = {"day": len("2025-03-28"), "month": len("2025-03"), "year": len("2025")}


@dataclass(frozen=True)
class Subject:
    """What a report's rows are about."""

    key: str
    columns: Sequence[Column]


@dataclass(frozen=True, kw_only=True)
class Report:
    slug: str
    title: str
    summary: str
    right: str
    table: str
    date: str = "o.placed_at"
    figures: Sequence[Column]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    """If there are several, the reader chooses. The first is the default."""
    criteria: Sequence[Criterion] = (order_status("o.status"),)
    ranked_by: str = ""
    """The figure that orders a ranking, which by default covers the whole range. Other reports run by month."""

    @property
    def layout(self) -> Fields:
        """The choices that decide what the rows are."""
        default = WHOLE_RANGE if self.ranked_by else "month"
        fields = {"period": Choice("Period", options=_PERIODS, required=False, default=default)}
        if len(self.subjects) > 1:
            labels = {name: name.title() for name in self.subjects}
            fields["by"] = Choice("Group by", options=labels, required=False, default=next(iter(labels)))
        return fields

    def grid(self, period: str, by: str | None = None) -> Grid:
        subject = self.subjects.get(by or next(iter(self.subjects), ""))
        keys, columns = ([subject.key], [*subject.columns]) if subject else ([], [])
        if period != WHOLE_RANGE or not subject:
            sql = f"substr({self.date}, 1, {_DATE_LENGTHS[period]})" if period != WHOLE_RANGE else "'Whole range'"
            keys, columns = [sql, *keys], [Column("period", "Period", sql, "code"), *columns]
        return Grid(
            path=f"/reports/{self.slug}",
            title=self.title,
            noun="row",
            table=self.table,
            key=keys[-1],
            columns=[*columns, *self.figures],
            sort=f"{self.ranked_by}-desc" if self.ranked_by else columns[0].key,
            criteria=[*days(self.date), *self.criteria],
            # The plus keeps SQLite from walking a subject's index, and with it the rows of every other day.
            group_by=", ".join(f"+{key}" for key in keys),
            more_fields=self.layout,
        )


def _money(key: str, label: str, sql: str) -> Column:
    return Column(key, label, f"sum({sql})", "money")


def _paid_back(part: str) -> str:
    """How much of an order's tax or shipping its refunds had. Most orders have none, and need no look-up."""
    return f"iif(o.refunded, (SELECT sum({part}) FROM refunds WHERE order_id = o.id), 0)"


def _after_refunds(charged: str, paid_back: str) -> tuple[Column, Column]:
    """What was paid back of a figure, and what is left of it. Nothing was charged for a cancelled order."""
    net = f"iif(o.status = 'cancelled', 0, {charged} - {paid_back})"
    return _money("refunded", "Refunded", paid_back), _money("net", "Net", net)


def _product_subjects(product_id: str) -> dict[str, Subject]:
    name = looked_up("products", "name", product_id)
    product = Column("name", "Product", name, link="/products/{id}", right="catalog")
    subjects = {
        "product": Subject(
            product_id, [product, Column("sku", "SKU", looked_up("products", "sku", product_id), "code")]
        )
    }
    for noun, table in (("brand", "brands"), ("category", "categories")):
        key = looked_up("products", f"{noun}_id", product_id)
        subjects[noun] = Subject(key, [Column("name", noun.title(), looked_up(table, "name", key))])
    return subjects


_ORDER_COUNT = Column("orders", "Orders", "count(*)", "count")
_TOTALS = (_money("total", "Total", "o.total"), _money("refunded", "Refunded", "o.refunded"), _money("net", "Net", NET))
_COUPON_DISCOUNT = "(SELECT amount FROM order_discounts WHERE order_id = o.id AND is_coupon)"
# An order can be refunded in full by an adjustment, which names no units.
_UNITS_BACK = (
    "CASE WHEN o.status = 'refunded' THEN i.quantity WHEN o.refunded"
    " THEN (SELECT coalesce(sum(quantity), 0) FROM refund_items WHERE item_id = i.id) ELSE 0 END"
)
_METHOD = "(SELECT name FROM shipping_methods WHERE code = o.shipping_method)"
_CUSTOMER = (
    Column("name", "Customer", customer_name("o.customer_id"), link="/customers/{id}", right="customers"),
    Column("email", "Email", looked_up("customers", "email", "o.customer_id")),
)

REPORTS = (
    Report(
        slug="orders",
        title="Orders",
        summary="How many orders were placed, and what they came to.",
        right="finance",
        table="orders o",
        figures=(
            _ORDER_COUNT,
            *(_money(part, part.title(), f"o.{part}") for part in ("subtotal", "discount", "shipping", "tax")),
            *_TOTALS,
        ),
    ),
    Report(
        slug="refunds",
        title="Refunds",
        summary="Money paid back, by the day of the refund.",
        right="finance",
        table="refunds r",
        date="r.created_at",
        figures=(
            Column("refunds", "Refunds", "count(*)", "count"),
            _money("goods", "Goods", "r.subtotal - r.discount"),
            _money("shipping", "Shipping", "r.shipping"),
            _money("tax", "Tax", "r.tax"),
            _money("adjustments", "Adjustments", "r.amount - r.subtotal + r.discount - r.shipping - r.tax"),
            _money("amount", "Amount", "r.amount"),
        ),
        criteria=(),
    ),
    Report(
        slug="tax",
        title="Tax",
        summary="Tax charged, by the region shipped to.",
        right="finance",
        table="orders o CROSS JOIN order_addresses a ON a.order_id = o.id AND a.kind = 'shipping'",
        subjects={"region": Subject("a.region", [Column("region", "Region", "a.region")])},
        figures=(
            _ORDER_COUNT,
            _money("taxable", "Taxable", "o.subtotal - o.discount"),
            _money("tax", "Tax", "o.tax"),
            *_after_refunds("o.tax", _paid_back("tax")),
        ),
    ),
    Report(
        slug="shipping",
        title="Shipping",
        summary="Shipping fees charged, by method.",
        right="finance",
        table="orders o",
        subjects={"method": Subject("o.shipping_method", [Column("method", "Method", _METHOD)])},
        figures=(
            _ORDER_COUNT,
            _money("shipping", "Shipping", "o.shipping"),
            *_after_refunds("o.shipping", _paid_back("shipping")),
        ),
    ),
    Report(
        slug="coupons",
        title="Coupons",
        summary="How often each coupon was used, and what it took off.",
        right="finance",
        table="(SELECT * FROM orders WHERE coupon NOT NULL) o",
        subjects={"coupon": Subject("o.coupon", [Column("coupon", "Coupon", "o.coupon", "code")])},
        figures=(_ORDER_COUNT, _money("discount", "Discount", _COUPON_DISCOUNT), *_TOTALS),
    ),
    Report(
        slug="customers",
        title="Customer totals",
        summary="How many orders each customer placed, and what they came to.",
        right="finance",
        table="orders o",
        subjects={"customer": Subject("o.customer_id", _CUSTOMER)},
        figures=(_ORDER_COUNT, *_TOTALS),
        ranked_by="orders",
    ),
    Report(
        slug="bestsellers",
        title="Bestsellers",
        summary="Units ordered, by product, brand or category.",
        right="insights",
        table="orders o CROSS JOIN order_items i ON i.order_id = o.id",
        subjects=_product_subjects("i.product_id"),
        figures=(
            Column("units", "Units", "sum(i.quantity)", "count"),
            _money("sales", "Sales", "i.price * i.quantity"),
            Column("returned", "Units refunded", f"sum({_UNITS_BACK})", "count"),
            *_after_refunds("i.price * i.quantity", f"i.price * ({_UNITS_BACK})"),
        ),
        ranked_by="units",
    ),
    Report(
        slug="views",
        title="Product views",
        summary="How often product pages were opened.",
        right="insights",
        table="product_views v",
        date="v.day",
        subjects=_product_subjects("v.product_id"),
        figures=[Column("views", "Views", "sum(v.views)", "count")],
        criteria=(),
        ranked_by="views",
    ),
)
