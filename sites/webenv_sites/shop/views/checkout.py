"""Checkout: shipping first, then payment and a last look."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import Fields, Form, Redirect, Refusal, Router, Visit, counted, token
from webenv_sites.kit.fields import Checkbox, Choice, LongText, Radios
from webenv_sites.kit.money import dollars
from webenv_sites.shop import pricing
from webenv_sites.shop.addresses import ADDRESS, address_book, one_line, postal
from webenv_sites.shop.cart import shortage
from webenv_sites.shop.checkout import Checkout
from webenv_sites.shop.pricing import shipping_methods
from webenv_sites.shop.views.visitor import cart_of, checkout_of, own

router = Router(login=True)


def _lines_to_buy(visit: Visit) -> list[Row]:
    """The cart's lines. If there are none, or one cannot be had, the cart page says so."""
    lines = cart_of(visit).lines()
    if not lines or any(shortage(line, line.quantity) for line in lines):
        raise Redirect("/cart")
    return lines


@router.form("/checkout")
def shipping(visit: Visit) -> Response:
    lines, checkout = _lines_to_buy(visit), checkout_of(visit)
    book = address_book(visit.db, visit.me.id)
    goods = checkout.goods(visit.db, visit.me, visit.today)
    form = visit.form(_fields(visit, book, goods), _first_choices(visit, checkout, book))
    if form["ship_to"] != "new":
        form.ignore(*ADDRESS)
    if form.accepted:
        _remember(visit, checkout, form)
        return visit.redirect("/checkout/payment")
    tariff = pricing.Tariff(visit.db)
    return visit.render(
        "checkout.html", form=form, lines=lines, totals=tariff.totals(goods), coupon_notice=tariff.coupon_notice(goods)
    )


@router.form("/checkout/payment")
def payment(visit: Visit) -> Response:
    lines, checkout = _lines_to_buy(visit), checkout_of(visit)
    if not (addresses := checkout.addresses(visit.db)):
        return visit.redirect("/checkout")
    totals = checkout.totals(visit.db, visit.me, visit.today)
    if visit.is_post:
        if visit.posted.get("total") != str(totals.total):
            raise Refusal("Your order has changed since this page was opened. Check it, then place it again.")
        order = checkout.complete(visit.db, visit.me, visit.clock.now)
        return visit.redirect(f"/checkout/done/{order.number}")
    return visit.render(
        "payment.html",
        checkout=checkout,
        lines=lines,
        totals=totals,
        addresses=addresses,
        method=visit.find("shipping_methods", code=checkout.shipping_method),
        coupon_notice=pricing.Tariff(visit.db).coupon_notice(checkout.goods(visit.db, visit.me, visit.today)),
    )


@router.get("/checkout/done/{number}")
def done(visit: Visit, number: str) -> Response:
    return visit.render("thanks.html", order=own(visit, "orders", number=number))


def _fields(visit: Visit, book: list[Row], goods: pricing.Cart) -> Fields:
    saved = {address.id: one_line(address) for address in book}
    tariff, methods = pricing.Tariff(visit.db), {}
    for method in shipping_methods(visit.db):
        fee = tariff.totals(replace(goods, shipping_method=method.code)).shipping
        methods[method.code] = f"{method.name}, {counted(method.days, 'day')}: {dollars(fee) if fee else 'Free'}"
    return {
        "ship_to": Radios("Ship to", options={**saved, "new": "A new address"}, default=next(iter(saved), "new")),
        **ADDRESS,
        "save_address": Checkbox("Save this address to my address book"),
        "bill_to": Choice("Billing address", options={"same": "Same as shipping address", **saved}, default="same"),
        "shipping_method": Radios("Shipping method", options=methods, default=next(iter(methods))),
        "gift_message": LongText("Gift message", required=False, longest=300, hint="Printed on a card in the parcel."),
    }


def _first_choices(visit: Visit, checkout: Checkout, book: list[Row]) -> dict[str, Any]:
    """What was chosen earlier in this checkout, or else the customer's defaults."""
    if not checkout.addresses(visit.db):
        defaults = {"ship_to": "default_shipping", "bill_to": "default_billing"}
        return {name: address.id for name, column in defaults.items() for address in book if address[column]}
    return {
        **(checkout.new_address or {}),
        "ship_to": checkout.ship_to or "new",
        "save_address": checkout.save_address,
        "bill_to": checkout.bill_to or "same",
        "shipping_method": checkout.shipping_method,
        "gift_message": checkout.gift_message,
    }


def _remember(visit: Visit, checkout: Checkout, form: Form) -> None:
    is_new = form["ship_to"] == "new"
    checkout.save(
        visit.db,
        customer_id=visit.me.id,
        ship_to=None if is_new else form["ship_to"],
        new_address=postal(form.values) if is_new else None,
        save_address=is_new and form["save_address"],
        bill_to=None if form["bill_to"] == "same" else form["bill_to"],
        shipping_method=form["shipping_method"],
        gift_message=form["gift_message"],
        payment_token=token("payment", visit.session.token),
    )
