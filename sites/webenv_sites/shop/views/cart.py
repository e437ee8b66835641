"""The cart page and its coupon."""

from dataclasses import replace

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import Fields, Form, Router, Visit
from webenv_sites.kit.fields import Integer, Text
from webenv_sites.shop import catalogue
from webenv_sites.shop.cart import MOST_OF_ONE_ITEM, shortage
from webenv_sites.shop.pricing import Cart, Tariff
from webenv_sites.shop.views.visitor import cart_of, checkout_of

router = Router()

_COUPON: Fields = {"coupon": Text("Coupon code", required=False, longest=40)}


def _field_name(line: Row) -> str:
    return f"quantity-{line.variant_id}"


def _quantity_fields(lines: list[Row]) -> Fields:
    return {_field_name(line): Integer("Quantity", most=MOST_OF_ONE_ITEM, default=line.quantity) for line in lines}


def _render(visit: Visit, form: Form, lines: list[Row], goods: Cart) -> Response:
    tariff = Tariff(visit.db)
    return visit.render(
        "cart.html",
        lines={_field_name(line): line for line in lines},
        form=form,
        coupon=goods.coupon,
        coupon_notice=tariff.coupon_notice(goods),
        totals=tariff.totals(goods),
    )


@router.form("/cart")
def cart_page(visit: Visit) -> Response:
    """The quantities and the coupon are one form, so that no button loses what was typed for the other."""
    cart, checkout = cart_of(visit), checkout_of(visit)
    held = cart.lines()
    # A line that was added in another tab is not on the form, and stays as it is.
    lines = [line for line in held if not visit.is_post or visit.posted.all(_field_name(line))]
    form = visit.form({**_quantity_fields(lines), **_COUPON}, Row({_field_name(line): line.quantity for line in lines}))
    for line in lines:
        quantity = form[_field_name(line)]
        if form.submitted and quantity and (problem := shortage(line, quantity)):
            form.reject(_field_name(line), problem)
    goods, then = checkout.goods(visit.db, visit.user, visit.today), visit.posted.get("then")
    subtotal = sum(line.price * form.values.get(_field_name(line), line.quantity) for line in held)
    wanted = replace(goods, subtotal=subtotal, coupon=form["coupon"] or goods.coupon)
    tariff = Tariff(visit.db)
    if then == "remove-coupon":
        wanted = replace(wanted, coupon=None)
    elif form["coupon"] and (refusal := tariff.coupon_problem(wanted)):
        form.reject("coupon", refusal)
    elif then == "apply-coupon" and not form["coupon"]:
        form.reject("coupon", "Enter a coupon code.")
    if not form.accepted:
        return _render(visit, form, held, goods)
    for line in lines:
        cart.set_quantity(line.variant_id, form[_field_name(line)])
    honoured = tariff.totals(wanted).coupon
    checkout.save(visit.db, coupon=honoured or wanted.coupon)
    if then == "checkout":
        return visit.redirect("/checkout")
    if notice := tariff.coupon_notice(wanted):
        visit.flash(notice, "error")
    if then == "remove-coupon":
        return visit.redirect("/cart", "The coupon has been removed.")
    message = f"Coupon {honoured} has been applied." if form["coupon"] else "Your cart has been updated."
    return visit.redirect("/cart", message)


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
