"""Comparing two accounts, and merging one into the other."""

from starlette.responses import Response

from webenv.world import Database, Row
from webenv_sites.admin.merging import merge_accounts
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Filters, Refusal, Visit, day
from webenv_sites.kit.fields import Email
from webenv_sites.shop.addresses import one_line

router = Area("customers")

_OTHER: Fields = {"email": Email("Email of the duplicate", required=False)}


@router.form("/customers/{customer_id:int}/merge")
def merge(visit: Visit, customer_id: int) -> Response:
    kept, filters = visit.find("customers", id=customer_id), visit.filters(_OTHER)
    duplicate, path = _duplicate(visit.db, kept, filters), f"/customers/{kept.id}"
    if visit.is_post:
        if not duplicate:
            raise Refusal(filters.errors.get("email", "Enter the email address of the duplicate first."))
        merge_accounts(visit.db, kept, duplicate, visit.now)
        return visit.redirect(path, f"{duplicate.email} has been merged into this account.")
    return visit.render(
        "merge.html",
        kept=kept,
        duplicate=duplicate,
        filters=filters,
        facts=[_facts(visit.db, account) for account in (kept, duplicate) if account],
        trail=[("Customers", "/customers"), (f"{kept.first_name} {kept.last_name}", path)],
    )


def _duplicate(db: Database, kept: Row, filters: Filters) -> Row | None:
    if not filters["email"]:
        return None
    found = db.first("SELECT * FROM customers WHERE email = ?", filters["email"])
    if not found:
        filters.reject("email", "No customer has this email address.")
    elif found.id == kept.id:
        filters.reject("email", "This is the account that stays. Enter the other one's address.")
    return None if filters.errors else found


def _facts(db: Database, account: Row) -> dict[str, object]:
    homes = db.find("addresses", customer_id=account.id, default_billing=1)
    return {
        "Name": f"{account.first_name} {account.last_name}",
        "Email": account.email,
        "Phone": account.phone or "Not given",
        "Billing address": one_line(homes[0]) if homes else "Not given",
        "Group": account.customer_group,
        "Joined": day(account.created_at),
        "Orders": db.value("SELECT count(*) FROM orders WHERE customer_id = ?", account.id),
    }
