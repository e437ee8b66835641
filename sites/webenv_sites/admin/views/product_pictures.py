"""A product's pictures: uploading, removing, ordering, and saying which colour each shows."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Form, NotFound, Refusal, Visit
from webenv_sites.kit.fields import Choice
from webenv_sites.kit.uploads import Image, keep_upload
from webenv_sites.shop.catalogue import colors_of
from webenv_sites.shop.pictures import gallery, save_gallery

router = Area("products")

MOST_PICTURES = 12

_PAGE = "/products/{product_id:int}/pictures"
_FILE = Image("Picture file", hint="A PNG, JPEG, GIF or WebP file of at most 2 MB.")


@router.form(_PAGE)
def pictures_page(visit: Visit, product_id: int) -> Response:
    product = visit.find("products", id=product_id)
    pictures = gallery(visit.db, product.id)
    form = visit.form(_upload_fields(visit, product))
    if form.accepted and any(shown.picture == form["file"].name for shown in pictures):
        form.reject("file", "The product has this picture already.")
    if form.accepted and len(pictures) >= MOST_PICTURES:
        form.reject("file", f"A product can have at most {MOST_PICTURES} pictures. Remove one first.")
    if not form.accepted:
        coloring = Form(*_coloring(visit, product, pictures))
        return visit.render("product_pictures.html", product=product, pictures=pictures, form=form, coloring=coloring)
    keep_upload(visit, form["file"])
    added = Row({"picture": form["file"].name, "color": form.values.get("color")})
    return _saved(visit, product, [*pictures, added], "The picture has been added.")


@router.post(_PAGE + "/colors")
def save_colors(visit: Visit, product_id: int) -> Response:
    product = visit.find("products", id=product_id)
    pictures = gallery(visit.db, product.id)
    # A picture that was added in another tab is not on the form, and stays as it is.
    fields, _, initial = _coloring(visit, product, [shown for shown in pictures if visit.posted.all(_field(shown))])
    changes = visit.accepted_form(fields, initial).changes
    colored = [Row({**shown, "color": changes.get(_field(shown), shown.color)}) for shown in pictures]
    return _saved(visit, product, colored, "The colors have been saved.")


@router.post(_PAGE + "/{key}/{step}")
def arrange(visit: Visit, product_id: int, key: str, step: str) -> Response:
    product = visit.find("products", id=product_id)
    pictures = gallery(visit.db, product.id)
    keys = [shown.picture for shown in pictures]
    if key not in keys:
        raise Refusal("The product no longer has this picture.")
    place = keys.index(key)
    chosen = pictures.pop(place)
    if step == "remove":
        return _saved(visit, product, pictures, "The picture has been removed.")
    places = {"first": 0, "up": max(0, place - 1), "down": place + 1}
    if step not in places:
        raise NotFound
    pictures.insert(places[step], chosen)
    return _saved(visit, product, pictures, "The picture has been moved.")


def _color_choice(colors: list[str]) -> Choice:
    return Choice("Color shown", options=colors, required=False, blank="No particular color")


def _upload_fields(visit: Visit, product: Row) -> Fields:
    colors = colors_of(visit.db, product.id)
    return {"file": _FILE, "color": _color_choice(colors)} if colors else {"file": _FILE}


def _field(shown: Row) -> str:
    return f"color-{shown.picture}"


def _coloring(visit: Visit, product: Row, pictures: list[Row]) -> tuple[Fields, None, Row]:
    """The arguments of the form that has a colour for each picture. It is empty for a product without colours."""
    colors = colors_of(visit.db, product.id)
    fields = {_field(shown): _color_choice(colors) for shown in pictures if colors}
    return fields, None, Row({_field(shown): shown.color for shown in pictures})


def _saved(visit: Visit, product: Row, pictures: list[Row], message: str) -> Response:
    save_gallery(visit.db, product.id, pictures)
    visit.db.update("products", product.id, updated_at=visit.now)
    return visit.redirect(f"/products/{product.id}/pictures", message)
