"""The wish list."""

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.kit import PAGE, Refusal, Router, Visit, counted, paginate
from webenv_sites.kit.fields import Text
from webenv_sites.shop import catalogue
from webenv_sites.shop.views.visitor import cart_of

router = Router(login=True)


@router.get("/wishlist")
def wishlist(visit: Visit) -> Response:
    sql = (
        "SELECT id, note, added_at, enabled FROM wishlist_items JOIN products ON id = product_id WHERE customer_id = ?"
    )
    page = paginate(visit.db, visit.filters({"page": PAGE}), sql, visit.me.id, order="added_at DESC, id", size=20)
    wishes = zip(page.rows, catalogue.cards(visit.db, page.rows), strict=True)
    return visit.render("account/wishlist.html", page=page, wishes=wishes)


@router.post("/wishlist/add/{product_id:int}")
def add(visit: Visit, product_id: int) -> Response:
    product = visit.find("products", id=product_id, enabled=1)
    if visit.db.find("wishlist_items", **_key(visit, product_id)):
        return visit.back("/wishlist", f"Already on your wish list: {product.name}")
    visit.db.insert("wishlist_items", **_key(visit, product_id), added_at=visit.now)
    return visit.back("/wishlist", f"Added to your wish list: {product.name}")


@router.post("/wishlist/note/{product_id:int}")
def save_note(visit: Visit, product_id: int) -> Response:
    key = _key(visit, product_id)
    fields = {"note": Text("Note", required=False, longest=200)}
    form = visit.accepted_form(fields, visit.find("wishlist_items", **key))
    visit.save("wishlist_items", key, form)
    return JSONResponse({"value": form["note"], "message": "Your note has been saved."})


@router.post("/wishlist/remove")
def remove(visit: Visit) -> Response:
    products = _selected(visit)
    for product in products:
        visit.db.delete("wishlist_items", **_key(visit, product.id))
    return visit.back("/wishlist", f"Removed {counted(len(products), 'item')} from your wish list.")


@router.post("/wishlist/move")
def move_to_cart(visit: Visit) -> Response:
    products, moved = _selected(visit), 0
    for product in products:
        variants = catalogue.variants(visit.db, product.id)
        if len(variants) != 1:
            visit.flash(f"{product.name} has options. Choose them on its page to add it to your cart.", "error")
            if len(products) == 1 and product.enabled:
                return visit.redirect(f"/p/{product.slug}")
            continue
        try:
            cart_of(visit).add(variants[0].id, 1, visit.now)
            moved += visit.db.delete("wishlist_items", **_key(visit, product.id))
        except Refusal as refusal:
            visit.flash(str(refusal), "error")
    return visit.back("/wishlist", f"Moved {counted(moved, 'item')} to your cart." if moved else "")


def _key(visit: Visit, product_id: int) -> dict[str, int]:
    return {"customer_id": visit.me.id, "product_id": product_id}


def _selected(visit: Visit) -> list[Row]:
    """The product whose own button was pressed, or else those that are ticked."""
    chosen = visit.query.ids("product") or visit.posted.ids("product")
    wished = visit.db.all(
        "SELECT p.* FROM wishlist_items JOIN products p ON id = product_id WHERE customer_id = ? ORDER BY id",
        visit.me.id,
    )
    if products := [product for product in wished if product.id in chosen]:
        return products
    raise Refusal("Select at least one item on your wish list.")
