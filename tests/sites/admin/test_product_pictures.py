"""Uploading, ordering, labelling and removing a product's pictures."""

from support.site_rows import written
from support.storefront import SHIRT
from webenv_sites.admin.views.product_pictures import MOST_PICTURES
from webenv_sites.kit.pictures import COLORS, Traits, picture_file
from webenv_sites.kit.uploads import image_name
from webenv_sites.shop.pictures import gallery

PAGE = f"/products/{SHIRT}/pictures"


def photo(color):
    return picture_file(Traits("t-shirt", color), small=True)


def upload(client, color, /, **fields):
    client.get(PAGE)
    return client.press("Upload picture", file=("photo.jpg", photo(color)), **fields)


def test_pictures_are_ordered_labelled_and_removed(manager, world, db):
    names = {image_name(photo(color)): color for color in ("red", "blue", "green")}

    def shown():
        return [(names[each.picture], each.color) for each in gallery(db, SHIRT)]

    upload(manager, "red", color="Red")
    upload(manager, "blue")
    upload(manager, "green")
    manager.press("Make main: Picture 3")
    manager.press("Move down: Picture 1")
    manager.press("Move up: Picture 3")
    manager.press("Save colors", {f"color-{image_name(photo('blue'))}": "Blue"})
    assert shown() == [("red", "Red"), ("blue", "Blue"), ("green", None)]
    manager.post(f"/variants/{SHIRT + 2}/remove")
    assert shown()[1] == ("blue", None)
    manager.get(PAGE)
    for _ in names:
        manager.press("Remove: Picture 1")
    assert written(world) == ["deleted variants"]


def test_an_upload_is_served_only_while_a_product_shows_it(manager, tess):
    upload(manager, "red")
    address = tess.get("/p/zyzzy-shirt").page.select_one("#photo")["src"]
    assert tess.get(address).body == photo("red")
    stale = manager.last
    manager.press("Remove: Picture 1")
    assert tess.get(address).status == 404
    manager.last = stale
    assert manager.press("Remove: Picture 1").toasts == ["The product no longer has this picture."]


def test_bad_uploads_are_explained(manager, db):
    manager.get(PAGE)
    assert "not a picture" in manager.press("Upload picture", file=("photo.png", b"text")).errors["file"]
    for color in COLORS[:MOST_PICTURES]:
        upload(manager, color)
    assert "already" in upload(manager, COLORS[0]).errors["file"]
    assert "at most 12" in upload(manager, COLORS[-1]).errors["file"]
    assert len(gallery(db, SHIRT)) == MOST_PICTURES


def test_support_staff_cannot_change_pictures(manager, signed_in):
    upload(manager, "red")
    support = signed_in("support")
    assert support.get(PAGE).status == 403
    assert support.post(f"{PAGE}/{image_name(photo('red'))}/remove").status == 403
