"""Cart price rules. The storefront's checkout applies them through `shop.pricing`."""

from functools import partial

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, among, words
from webenv_sites.admin.lookups import GROUPS
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Form, Visit
from webenv_sites.kit.fields import Checkbox, Choice, Choices, Date, LongText, Money, Text

router = Area("rules")

KINDS = {"percent": "Percent off the subtotal", "fixed": "Dollars off the cart"}
_ACTIVE = {1: "Active", 0: "Inactive"}
_RULE: Fields = {
    "name": Text("Rule name"),
    "description": LongText("Description", required=False, longest=500),
    "active": Checkbox("Active"),
    "groups": Choices("Customer groups", options=GROUPS, required=True),
    "coupon": Text(
        "Coupon code",
        required=False,
        default=None,
        pattern="[A-Za-z0-9-]{3,20}",
        mismatch="Use 3 to 20 letters, digits and hyphens.",
        hint="Without one, the rule applies by itself.",
    ),
    "kind": Choice("Discount type", options=KINDS),
    "amount": Money("Discount", least=1, most=1_000_000, hint="A whole percentage, or dollars."),
    "min_subtotal": Money("Minimum subtotal", required=False, default=0),
    "starts_on": Date("First day", required=False),
    "ends_on": Date("Last day", required=False),
}
# The Discount field reads hundredths, whether of a dollar or of a percent. A percentage is stored whole.
_HUNDREDTHS = {"percent": 100, "fixed": 1}


class _DiscountColumn(Column):
    @property
    def order(self) -> str:
        """The percentages by their size, and then the sums of money by theirs."""
        return "r.amount + 100 * (r.kind = 'fixed')"


def _set_active(visit: Visit, rule: Row, active: int) -> None:
    visit.db.update("price_rules", rule.id, active=active)


def _delete(visit: Visit, rule: Row) -> None:
    visit.db.delete("price_rules", id=rule.id)


_RULES = Grid(
    path="/rules",
    title="Cart price rules",
    noun="rule",
    table="price_rules r",
    key="r.id",
    columns=(
        Column("name", "Rule", "r.name", link="/rules/{id}", right="rules"),
        Column("coupon", "Coupon", "r.coupon", "code"),
        _DiscountColumn(
            "discount", "Discount", "iif(kind = 'fixed', format('$%.2f', amount / 100.0), amount || '%')", "code"
        ),
        Column("minimum", "Minimum", "nullif(r.min_subtotal, 0)", "money"),
        Column("starts", "First day", "r.starts_on", "day"),
        Column("ends", "Last day", "r.ends_on", "day"),
        Column("status", "Status", "r.active", "badge", labels=_ACTIVE),
    ),
    sort="name",
    search=words("q", "Search by name or coupon", "instr(lower(concat_ws(' ', r.name, r.coupon)), lower(?))"),
    criteria=(among("status", "Status", _ACTIVE, "r.active = ?"), among("kind", "Discount type", KINDS, "r.kind = ?")),
    actions=(
        BulkAction("activate", "Activate", "activated", partial(_set_active, active=1), "rules"),
        BulkAction("deactivate", "Deactivate", "deactivated", partial(_set_active, active=0), "rules"),
        BulkAction("delete", "Delete", "deleted", _delete, "rules", "Delete the selected rules for good?"),
    ),
    adding=("New rule", "rules"),
)
add_grid(router, "/rules", lambda visit: _RULES)


@router.form("/rules/new")
def new_rule(visit: Visit) -> Response:
    return _edit(visit, None, visit.form(_RULE, {"active": 1}))


@router.form("/rules/{rule_id:int}")
def edit_rule(visit: Visit, rule_id: int) -> Response:
    rule = visit.find("price_rules", id=rule_id)
    groups = [row.customer_group for row in visit.db.find("price_rule_groups", rule_id=rule.id)]
    shown = Row({**rule, "groups": groups, "amount": rule.amount * _HUNDREDTHS[rule.kind]})
    return _edit(visit, rule, visit.form(_RULE, shown))


def _edit(visit: Visit, rule: Row | None, form: Form) -> Response:
    if form.submitted:
        _check(visit, rule, form)
    if not form.accepted:
        return visit.render("rule.html", rule=rule, form=form)
    db, values = visit.db, {name: value for name, value in form.values.items() if name != "groups"}
    values["amount"] //= _HUNDREDTHS[form["kind"]]
    if rule:
        db.update("price_rules", rule.id, **values)
    rule_id = rule.id if rule else db.insert("price_rules", **values)
    db.delete("price_rule_groups", rule_id=rule_id)
    db.insert_many("price_rule_groups", [{"rule_id": rule_id, "customer_group": group} for group in form["groups"]])
    return visit.redirect("/rules", f"The rule {form['name']} has been saved.")


def _check(visit: Visit, rule: Row | None, form: Form) -> None:
    if form["kind"] == "percent" and form["amount"] not in range(100, 10_001, 100):
        form.errors["amount"] = "Enter a whole percentage from 1 to 100, without the % sign."
    if form["starts_on"] and form["ends_on"] and form["ends_on"] < form["starts_on"]:
        form.reject("ends_on", "This is before the first day.")
    if form["coupon"]:
        visit.reject_if_taken(form, "coupon", "price_rules", "Another rule has this coupon code.", own=rule)
