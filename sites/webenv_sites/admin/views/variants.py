"""The variant generator, and the sizes and colours that it draws on."""

from itertools import product as combinations

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.product_forms import MOST_VARIANTS, PRICE, QUANTITY, unused
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Form, Refusal, Visit, counted
from webenv_sites.kit.errors import HttpError
from webenv_sites.kit.fields import Choice, Choices, Text
from webenv_sites.kit.prose import slugify
from webenv_sites.shop import catalogue
from webenv_sites.shop.catalogue import option_values
from webenv_sites.shop.summaries import refresh_product

router = Area("products")

_ATTRIBUTES = {"size": "Size", "color": "Color"}
_NEW_VALUE: Fields = {"attribute": Choice("Attribute", options=_ATTRIBUTES), "value": Text("Value", longest=30)}


@router.form("/products/{product_id:int}/variants")
def generate(visit: Visit, product_id: int) -> Response:
    db, product = visit.db, visit.find("products", id=product_id)
    variants = catalogue.variants(db, product.id)
    # A variant without one of the product's options could not be told from the others at the storefront.
    offered = {
        name: Choices(f"{label}s", options=option_values(db, name), required=True)
        for name, label in _ATTRIBUTES.items()
        if variants[0][name]
    }
    if not offered:
        raise HttpError(409, "This product is sold without sizes or colors, so it cannot have more variants.")
    form = visit.form({**offered, "price": PRICE, "stock": QUANTITY}, {"price": min(each.price for each in variants)})
    missing = _missing(form, variants) if form.accepted else []
    if not form.accepted:
        return visit.render("generator.html", product=product, variants=variants, form=form)
    for size, color in missing:
        sku = unused(db, slugify(" ".join(filter(None, (product.sku, size, color)))).upper(), "sku", "variants")
        values = {"size": size, "color": color, "price": form["price"], "stock": form["stock"]}
        db.insert("variants", product_id=product.id, sku=sku, **values)
    refresh_product(db, product.id)
    return visit.redirect(f"/products/{product.id}", f"{counted(len(missing), 'variant')} added.")


def _missing(form: Form, variants: list[Row]) -> list[tuple[str | None, ...]]:
    """The ticked combinations that the product lacks. Too few or too many are rejected."""
    present = {(variant.size, variant.color) for variant in variants}
    ticked = combinations(*(form.values.get(name, [None]) for name in _ATTRIBUTES))
    missing = [combination for combination in ticked if combination not in present]
    if not missing:
        form.reject(next(iter(form.fields)), "The product already has every combination that is ticked.")
    elif len(variants) + len(missing) > MOST_VARIANTS:
        form.reject(next(iter(form.fields)), f"A product can have at most {MOST_VARIANTS} variants.")
    return missing


@router.post("/variants/{variant_id:int}/remove")
def remove_variant(visit: Visit, variant_id: int) -> Response:
    db, variant = visit.db, visit.find("variants", id=variant_id)
    if db.find("order_items", product_id=variant.product_id, variant_id=variant.id):
        raise Refusal(f"{variant.sku} has been ordered, so it cannot be removed. Mark it out of stock instead.")
    if len(db.find("variants", product_id=variant.product_id)) == 1:
        raise Refusal("A product needs at least one variant.")
    db.delete("variants", id=variant.id)
    if variant.color not in catalogue.colors_of(db, variant.product_id):
        db.update("product_pictures", {"product_id": variant.product_id, "color": variant.color}, color=None)
    refresh_product(db, variant.product_id)
    return visit.redirect(f"/products/{variant.product_id}", f"{variant.sku} has been removed.")


@router.form("/options")
def options(visit: Visit) -> Response:
    db, form = visit.db, visit.form(_NEW_VALUE)
    if form.accepted and form["value"].casefold() in map(str.casefold, option_values(db, form["attribute"])):
        form.reject("value", f"This {form['attribute']} exists already.")
    if form.accepted:
        last = db.value("SELECT max(position) FROM option_values WHERE attribute = ?", form["attribute"])
        db.insert("option_values", position=last + 1, **form.values)
        return visit.redirect("/options", f"The {form['attribute']} {form['value']} has been added.")
    values = {name: option_values(db, name) for name in _ATTRIBUTES}
    used = {name: set(db.column(f"SELECT DISTINCT {name} FROM variants")) for name in _ATTRIBUTES}
    return visit.render("options.html", form=form, values=values, used=used)


@router.post("/options/remove")
def remove_option(visit: Visit) -> Response:
    option = visit.find("option_values", attribute=visit.query.get("attribute"), value=visit.query.get("value"))
    if visit.db.value(f"SELECT 1 FROM variants WHERE {option.attribute} = ? LIMIT 1", option.value):
        raise Refusal(f"Some variants have the {option.attribute} {option.value}, so it cannot be removed.")
    visit.db.delete("option_values", attribute=option.attribute, value=option.value)
    return visit.redirect("/options", f"The {option.attribute} {option.value} has been removed.")
