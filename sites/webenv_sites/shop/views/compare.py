"""Products side by side."""

from starlette.responses import Response

from webenv_sites.kit import Refusal, Router, Visit
from webenv_sites.shop import catalogue
from webenv_sites.shop.views.visitor import shopper

router = Router()

MOST_COMPARED = 6


@router.get("/compare")
def comparison(visit: Visit) -> Response:
    rows = visit.db.all(
        "SELECT p.id, p.sku, p.enabled, b.name AS brand FROM compare_items JOIN products p ON p.id = product_id"
        " JOIN brands b ON b.id = p.brand_id WHERE shopper = ? ORDER BY added_at, p.id",
        shopper(visit),
    )
    facts = [{"SKU": row.sku, "Brand": row.brand, **catalogue.specifications(visit.db, row.id)} for row in rows]
    return visit.render(
        "compare.html",
        products=catalogue.cards(visit.db, rows),
        withdrawn=[row.id for row in rows if not row.enabled],
        facts={name: [each.get(name, "–") for each in facts] for known in facts for name in known},
    )


@router.post("/compare/add/{product_id:int}")
def add(visit: Visit, product_id: int) -> Response:
    product = visit.find("products", id=product_id, enabled=1)
    compared = [row.product_id for row in visit.db.find("compare_items", shopper=shopper(visit))]
    if product.id in compared:
        return visit.back("/compare", f"Already in your comparison: {product.name}")
    if len(compared) >= MOST_COMPARED:
        raise Refusal(f"You can compare up to {MOST_COMPARED} products. Remove one first.")
    visit.db.insert("compare_items", shopper=shopper(visit), product_id=product.id, added_at=visit.now)
    return visit.back("/compare", f"Added to your comparison: {product.name}")


@router.post("/compare/remove/{product_id:int}")
def remove(visit: Visit, product_id: int) -> Response:
    visit.db.delete("compare_items", shopper=shopper(visit), product_id=product_id)
    return visit.redirect("/compare", "The product has been removed from your comparison.")


@router.post("/compare/clear")
def clear(visit: Visit) -> Response:
    visit.db.delete("compare_items", shopper=shopper(visit))
    return visit.redirect("/compare", "Your comparison has been cleared.")
