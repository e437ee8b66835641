"""What signing in and registering mean in the shop."""

from itertools import count

from webenv.world import Row
from webenv_sites.kit import Fields, Form, Visit, add_account, login_routes
from webenv_sites.kit.fields import Email, Text
from webenv_sites.shop.cart import Cart, customer_shopper
from webenv_sites.shop.checkout import Checkout
from webenv_sites.shop.views.visitor import cart_of, checkout_of, shopper

IDENTITY: Fields = {
    "first_name": Text("First name", longest=50),
    "last_name": Text("Last name", longest=50),
    "email": Email("Email"),
}


def check_email_is_free(visit: Visit, form: Form) -> None:
    visit.reject_if_taken(form, "email", "customers", "Another account uses this email address.", own=visit.user)


def _register(visit: Visit, form: Form) -> int | None:
    check_email_is_free(visit, form)
    mailbox = form["email"].partition("@")[0].lower()
    candidates = (f"{mailbox}{number if number > 1 else ''}" for number in count(1))
    username = next(name for name in candidates if not visit.db.find("customers", username=name))
    return add_account(visit, form, IDENTITY, username=username)


def _keep_guest_choices(visit: Visit, customer: Row) -> None:
    db, guest, owner = visit.db, shopper(visit), customer_shopper(customer.id)
    Cart(db, owner).absorb(cart_of(visit))
    db.run("UPDATE OR IGNORE compare_items SET shopper = ? WHERE shopper = ?", owner, guest)
    db.delete("compare_items", shopper=guest)
    if coupon := checkout_of(visit).coupon:
        Checkout.of(db, owner).save(db, coupon=coupon)


router = login_routes(home="/account", on_sign_in=_keep_guest_choices, sign_up=IDENTITY, register=_register)
