"""The list of customers, and the page of each."""

from functools import partial

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, among, days, quantities, words
from webenv_sites.admin.lookups import GROUPS, NET, by_customer, customer_name, looked_up
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Visit
from webenv_sites.kit.fields import Choice, Email, LongText, Phone, Text
from webenv_sites.kit.places import CITIES
from webenv_sites.shop.addresses import address_book

router = Area("customers")

_CITY = "(SELECT city FROM addresses WHERE customer_id = c.id AND default_shipping)"
_ORDER_COUNT = "(SELECT count(*) FROM orders WHERE customer_id = c.id)"
_ACCOUNT: Fields = {
    "first_name": Text("First name", longest=60),
    "last_name": Text("Last name", longest=60),
    "email": Email("Email"),
    "phone": Phone("Phone", required=False),
    "customer_group": Choice("Group", options=GROUPS, default=GROUPS[0]),
}
_NOTE: Fields = {"body": LongText("Note", longest=2000, hint="Only staff see it.")}


def _move(visit: Visit, customer: Row, group: str) -> None:
    visit.db.update("customers", customer.id, customer_group=group)


_CUSTOMERS = Grid(
    path="/customers",
    title="Customers",
    noun="customer",
    table="customers c",
    key="c.id",
    columns=(
        Column("name", "Name", "c.first_name || ' ' || c.last_name", link="/customers/{id}", right="customers"),
        Column("email", "Email", "c.email"),
        Column("phone", "Phone", "c.phone", "code"),
        Column("city", "City", _CITY),
        Column("group", "Group", "c.customer_group"),
        Column("orders", "Orders", _ORDER_COUNT, "count"),
        Column("joined", "Joined", "c.created_at", "day"),
    ),
    sort="joined-desc",
    search=words("q", "Search by name, email or phone", by_customer("c.id")),
    criteria=(
        *days("c.created_at", "Joined"),
        *quantities("orders", "Orders", _ORDER_COUNT),
        among("group", "Group", GROUPS, "c.customer_group = ?"),
        among("city", "City", sorted(city.name for city in CITIES), f"{_CITY} = ?"),
    ),
    actions=[
        BulkAction(group, f"Move to {group}", f"moved to {group}", partial(_move, group=group), "customers")
        for group in GROUPS
    ],
)
add_grid(router, "/customers", lambda visit: _CUSTOMERS)


@router.form("/customers/{customer_id:int}")
def customer_page(visit: Visit, customer_id: int) -> Response:
    db, customer = visit.db, visit.find("customers", id=customer_id)
    form = visit.form(_NOTE)
    if form.accepted:
        db.insert("customer_notes", customer_id=customer.id, staff_id=visit.me.id, created_at=visit.now, **form.values)
        return visit.redirect(visit.path, "Note added.")
    notes = f"SELECT *, {looked_up('staff', 'name', 'staff_id')} AS author FROM customer_notes WHERE customer_id = ?"
    returns = "SELECT count(*) FROM orders o CROSS JOIN returns ON order_id = o.id WHERE customer_id = ?"
    orders = f"SELECT *, {customer_name('customer_id')} AS customer FROM orders WHERE customer_id = ?"
    figures = (
        "SELECT count(*) AS orders, coalesce(sum(refunded), 0) AS refunded,"
        f" coalesce(sum({NET}), 0) AS spent FROM orders o WHERE customer_id = ?"
    )
    return visit.render(
        "customer.html",
        customer=customer,
        form=form,
        notes=db.all(f"{notes} ORDER BY created_at DESC, id DESC", customer.id),
        merges=db.find("customer_merges", customer_id=customer.id),
        return_count=db.value(returns, customer.id),
        figures=db.one(figures, customer.id),
        latest=db.all(f"{orders} ORDER BY placed_at DESC, id DESC LIMIT 5", customer.id),
        addresses=address_book(db, customer.id),
        review_count=db.value("SELECT count(*) FROM reviews WHERE customer_id = ?", customer.id),
        is_subscribed=bool(db.find("newsletter_subscribers", email=customer.email)),
    )


@router.form("/customers/{customer_id:int}/edit")
def edit_customer(visit: Visit, customer_id: int) -> Response:
    customer = visit.find("customers", id=customer_id)
    form, path = visit.form(_ACCOUNT, customer), f"/customers/{customer.id}"
    visit.reject_if_taken(form, "email", "customers", "Another customer has this email address.", own=customer)
    if form.accepted:
        visit.save("customers", customer.id, form)
        return visit.redirect(path, "The customer has been saved.")
    trail = [("Customers", "/customers"), (f"{customer.first_name} {customer.last_name}", path)]
    return visit.render("form.html", form=form, title="Edit customer", button="Save customer", note="", trail=trail)
