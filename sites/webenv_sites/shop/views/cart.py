"""The cart page and its coupon."""

from dataclasses import replace

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import Fields, Form, Router, Visit
from webenv_sites.kit.fields import Integer, Text
from webenv_sites.shop import catalogue
from webenv_sites.shop.cart import MOST_OF_ONE_ITEM, shortage
from webenv_sites.shop.pricing import Tariff
from webenv_sites.shop.views.visitor import cart_of, checkout_of

router = Router()

_COUPON: Fields = {"coupon": Text("Coupon code", longest=40)}


def _field_name(line: Row) -> str:
    return f"quantity-{line.variant_id}"


def _quantity_fields(lines: list[Row]) -> Fields:
    return {_field_name(line): Integer("Quantity", most=MOST_OF_ONE_ITEM, default=line.quantity) for line in lines}


def _render(visit: Visit, quantities: Form | None = None, coupon: Form | None = None) -> Response:
    lines, tariff = cart_of(visit).lines(), Tariff(visit.db)
    goods = checkout_of(visit).goods(visit.db, visit.user, visit.today)
    return visit.render(
        "cart.html",
        lines={_field_name(line): line for line in lines},
        quantities=quantities or Form(_quantity_fields(lines)),
        coupon_form=coupon or Form(_COUPON),
        coupon=goods.coupon,
        coupon_problem=goods.coupon and tariff.coupon_problem(goods),
        totals=tariff.totals(goods),
    )


@router.form("/cart")
def cart_page(visit: Visit) -> Response:
    cart = cart_of(visit)
    # A line that was added in another tab is not on the form, and stays as it is.
    lines = [line for line in cart.lines() if not visit.is_post or visit.posted.all(_field_name(line))]
    form = visit.form(_quantity_fields(lines))
    for line in lines:
        quantity = form[_field_name(line)]
        if form.submitted and quantity and (problem := shortage(line, quantity)):
            form.reject(_field_name(line), problem)
    if not form.accepted:
        return _render(visit, quantities=form)
    for line in lines:
        cart.set_quantity(line.variant_id, form[_field_name(line)])
    if visit.posted.get("then") == "checkout":
        return visit.redirect("/checkout")
    return visit.redirect("/cart", "Your cart has been updated.")


@router.post("/cart/add/{product_id:int}")
def add_from_list(visit: Visit, product_id: int) -> Response:
    product = visit.find("products", id=product_id, enabled=1)
    variants = catalogue.variants(visit.db, product.id)
    if len(variants) != 1:
        visit.flash("Choose this product's options, then add it to your cart.", "error")
        return visit.redirect(f"/p/{product.slug}")
    cart_of(visit).add(variants[0].id, 1, visit.now)
    return visit.back("/cart", f"Added to your cart: {product.name}")


@router.post("/cart/remove/{variant_id:int}")
def remove(visit: Visit, variant_id: int) -> Response:
    cart_of(visit).set_quantity(visit.find("variants", id=variant_id).id, 0)
    return visit.redirect("/cart", "The item has been removed from your cart.")


@router.post("/cart/empty")
def empty(visit: Visit) -> Response:
    cart_of(visit).empty()
    return visit.redirect("/cart", "Your cart has been emptied.")


@router.form("/cart/coupon")
def apply_coupon(visit: Visit) -> Response:
    if not visit.is_post:
        return visit.redirect("/cart")
    form, checkout = visit.form(_COUPON), checkout_of(visit)
    goods = replace(checkout.goods(visit.db, visit.user, visit.today), coupon=form["coupon"])
    tariff = Tariff(visit.db)
    if problem := tariff.coupon_problem(goods):
        form.reject("coupon", problem)
    if not form.accepted:
        return _render(visit, coupon=form)
    coupon = tariff.totals(goods).coupon
    checkout.save(visit.db, coupon=coupon)
    return visit.redirect("/cart", f"Coupon {coupon} has been applied.")


@router.post("/cart/coupon/remove")
def remove_coupon(visit: Visit) -> Response:
    checkout_of(visit).save(visit.db, coupon=None)
    return visit.redirect("/cart", "The coupon has been removed.")
