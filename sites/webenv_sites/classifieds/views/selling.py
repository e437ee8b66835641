"""Publishing a listing, and what its seller can do with it afterwards."""

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.classifieds.addresses import listing_path
from webenv_sites.classifieds.catalog import CONDITIONS, REGION_OF, asking, departments
from webenv_sites.classifieds.views.listing import open_listing, photos_of
from webenv_sites.kit import Fields, Forbidden, Form, Router, Visit
from webenv_sites.kit.fields import Checkbox, Choice, Choices, LongText, Money, Radios, Text
from webenv_sites.kit.uploads import Image, keep_upload

router = Router(login=True)

MOST_PHOTOS = 6


class _Price(Money):
    """Also takes the word that the site shows for no price."""

    def parse(self, entered: str) -> int:
        return 0 if entered.casefold() == asking(0).casefold() else super().parse(entered)


_PRICE = _Price("Price", most=10_000_000, hint="In dollars. Enter 0 to give it away.")
# Three files of the largest size still fit in one request.
_UPLOADS: Fields = {f"photo{number}": Image(f"New photo {number}", required=False) for number in (1, 2, 3)}


def _details(visit: Visit) -> Fields:
    """The fields that are columns of `listings`."""
    categories = {row.id: row.name for department in departments(visit.db) for row in department.categories}
    return {
        "title": Text("Title", shortest=3, longest=100),
        "category_id": Choice("Category", options=dict(sorted(categories.items(), key=lambda item: item[1]))),
        "city": Choice("City", options=tuple(REGION_OF)),
        "description": LongText("Description"),
        "price": _PRICE,
        "negotiable": Checkbox("Open to offers"),
        "condition": Radios("Condition", options=CONDITIONS),
    }


def _own_listing(visit: Visit, listing_id: int) -> Row:
    listing = open_listing(visit, listing_id)
    if listing.seller_id != visit.me.id:
        raise Forbidden("Only its seller can change a listing.")
    return listing


def _add_photos(visit: Visit, listing_id: int, form: Form) -> None:
    for image in filter(None, (form[name] for name in _UPLOADS)):
        keep_upload(visit, image)
        visit.db.insert("photos", listing_id=listing_id, upload=image.name)


@router.form("/publish")
def publish(visit: Visit) -> Response:
    details = _details(visit)
    form = visit.form({**details, **_UPLOADS}, {"city": visit.me.city})
    if not form.accepted:
        return visit.render("publish.html", form=form, listing=None, photos=[], most=MOST_PHOTOS)
    values = {name: form[name] for name in details}
    listing_id = visit.db.insert("listings", seller_id=visit.me.id, published_at=visit.now, **values)
    _add_photos(visit, listing_id, form)
    return visit.redirect(listing_path(listing_id), "Your listing is published.")


@router.form("/listing/{listing_id:int}/edit")
def edit(visit: Visit, listing_id: int) -> Response:
    listing, details = _own_listing(visit, listing_id), _details(visit)
    photos = photos_of(visit, listing)
    removal = Choices("Photos to remove", options=[photo.id for photo in photos])
    form = visit.form({**details, **_UPLOADS, "remove": removal}, listing)
    added = [name for name in _UPLOADS if form[name]]
    if added and len(photos) - len(form["remove"]) + len(added) > MOST_PHOTOS:
        form.reject(added[-1], f"A listing can have {MOST_PHOTOS} photos. Remove one to make room.")
    if not form.accepted:
        return visit.render("publish.html", form=form, listing=listing, photos=photos, most=MOST_PHOTOS)
    changes = {name: value for name, value in form.changes.items() if name in details}
    if changes or added or form["remove"]:
        visit.db.update("listings", listing.id, edited_at=visit.now, **changes)
    for photo_id in form["remove"]:
        visit.db.delete("photos", id=photo_id)
    _add_photos(visit, listing.id, form)
    return visit.redirect(listing_path(listing.id), "Your listing was saved.")


@router.post("/listing/{listing_id:int}/price")
def reprice(visit: Visit, listing_id: int) -> Response:
    listing, form = _own_listing(visit, listing_id), visit.accepted_form({"price": _PRICE})
    visit.db.update("listings", listing.id, price=form["price"], edited_at=visit.now)
    return JSONResponse({"value": asking(form["price"]), "message": "The price was saved."})


@router.post("/listing/{listing_id:int}/sold")
def mark_sold(visit: Visit, listing_id: int) -> Response:
    visit.db.update("listings", _own_listing(visit, listing_id).id, sold=1)
    return visit.back(listing_path(listing_id), "The listing is marked as sold.")


@router.post("/listing/{listing_id:int}/relist")
def relist(visit: Visit, listing_id: int) -> Response:
    visit.db.update("listings", _own_listing(visit, listing_id).id, sold=0)
    return visit.back(listing_path(listing_id), "The listing is for sale again.")


@router.post("/listing/{listing_id:int}/delete")
def delete(visit: Visit, listing_id: int) -> Response:
    visit.db.delete("listings", id=_own_listing(visit, listing_id).id)
    return visit.redirect("/my/listings", "Your listing was deleted.")
