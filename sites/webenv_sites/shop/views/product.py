"""A product's page, with its options and reviews."""

from typing import Any

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.kit import PAGE, Fields, Form, Refusal, Router, Visit, Where, counted, day, paginate
from webenv_sites.kit.fields import Checkbox, Choice, Field, Integer, LongText, Radios, Text
from webenv_sites.kit.money import dollars
from webenv_sites.shop import catalogue, pictures, promotions
from webenv_sites.shop.cart import MOST_OF_ONE_ITEM
from webenv_sites.shop.views.visitor import cart_of

router = Router()
router.routes += pictures.router.routes

_OPTIONS = {"size": "Size", "color": "Color"}
_STARS = {stars: counted(stars, "star") for stars in range(1, 6)}
_REVIEW: Fields = {
    "stars": Radios("Your rating", options=_STARS),
    "nickname": Text("Nickname", longest=40),
    "title": Text("Title", longest=120),
    "body": LongText("Review", longest=3000),
}
_REVIEW_FILTERS: Fields = {"stars": Choice("Rating", options=_STARS, required=False), "page": PAGE}
_LOW_STOCK = 5


@router.form("/p/{slug}")
def product_page(visit: Visit, slug: str) -> Response:
    db, product = visit.db, visit.find("products", slug=slug, enabled=1)
    variants = catalogue.variants(db, product.id)
    extra = promotions.extra(db, product.id)
    form = visit.form(_purchase_fields(variants, extra), {"extra": True})
    if form.accepted and _add_to_cart(visit, form, variants):
        if extra and form["extra"]:
            cart_of(visit).add(extra.variant_id, 1, visit.now)
        return visit.redirect(visit.url, f"Added to your cart: {product.name}")
    reviews = _reviews(visit, product)
    db.run(
        "INSERT INTO product_views (day, product_id, views) VALUES (date(?), ?, 1)"
        " ON CONFLICT DO UPDATE SET views = views + 1",
        *(visit.now, product.id),
    )
    return visit.render(
        "product.html",
        product=product,
        card=catalogue.cards(db, [product])[0],
        brand=visit.find("brands", id=product.brand_id).name,
        categories=catalogue.lineage(db, product.category_id),
        pictures=pictures.gallery(db, product.id),
        former_names=catalogue.former_names(db, product.id),
        specifications=catalogue.specifications(db, product.id),
        offers=[_offer(product, variant) for variant in variants],
        form=form,
        options=[name for name in form.fields if name in _OPTIONS],
        review_form=Form(_REVIEW),
        **reviews,
    )


@router.form("/p/{slug}/review", login=True)
def write_review(visit: Visit, slug: str) -> Response:
    product = visit.find("products", slug=slug, enabled=1)
    form = visit.form(_REVIEW)
    if form.accepted:
        author = {"customer_id": visit.me.id, "created_at": visit.now}
        visit.db.insert("reviews", product_id=product.id, status="pending", **author, **form.values)
        return visit.redirect(f"/p/{slug}", "Thank you. Your review will appear once it has been approved.")
    return visit.render("review.html", product=catalogue.cards(visit.db, [product])[0], form=form)


def _purchase_fields(variants: list[Row], extra: Row | None) -> Fields:
    fields: dict[str, Field] = {}
    for name, label in _OPTIONS.items():
        if values := list(dict.fromkeys(variant[name] for variant in variants if variant[name])):
            fields[name] = Radios(label, options=values, default=values[0] if len(values) == 1 else None)
    fields["quantity"] = Integer("Quantity", least=1, most=MOST_OF_ONE_ITEM, default=1)
    if extra:
        fields["extra"] = Checkbox(f"Also add {extra.name} for {dollars(extra.price)}", hint=extra.pitch)
    return fields


def _add_to_cart(visit: Visit, form: Form, variants: list[Row]) -> bool:
    chosen = [each for each in variants if all(each[name] in (None, form.values.get(name)) for name in _OPTIONS)]
    if not chosen:
        form.reject(next(iter(form.fields)), "We do not sell this combination of options.")
        return False
    try:
        cart_of(visit).add(chosen[0].id, form["quantity"], visit.now)
    except Refusal as refusal:
        form.reject("quantity", str(refusal))
    return form.accepted


def _offer(product: Row, variant: Row) -> dict[str, Any]:
    """A variant as the page shows it, and as its script does once the options are chosen."""
    reduced = product.on_sale and (variant.list_price or 0) > variant.price
    return {
        "size": variant.size,
        "color": variant.color,
        "sku": variant.sku,
        "price": dollars(variant.price),
        "was": f"Was {dollars(variant.list_price)}" if reduced else "",
        "stock": _availability(variant),
    }


def _availability(variant: Row) -> str:
    due = day(variant.restock_on) if variant.in_stock and variant.restock_on else ""
    if variant.available > _LOW_STOCK:
        return "In stock"
    if variant.available:
        return f"Only {variant.available} left" + (f", more due {due}" if due else "")
    return f"Out of stock. Back order, due {due}" if due else "Out of stock"


def _reviews(visit: Visit, product: Row) -> dict[str, Any]:
    filters = visit.filters(_REVIEW_FILTERS)
    where = Where("product_id = ? AND status = 'approved'", product.id)
    counts = visit.db.all(f"SELECT stars, count(*) AS n FROM reviews WHERE {where} GROUP BY 1", *where.parameters)
    where.given("stars = ?", filters["stars"])
    sql = f"SELECT * FROM reviews WHERE {where}"
    return {
        "reviews": paginate(visit.db, filters, sql, *where.parameters, order="created_at DESC, id DESC", size=10),
        "star_counts": {row.stars: row.n for row in counts},
    }
