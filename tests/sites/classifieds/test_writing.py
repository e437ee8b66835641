"""Publishing, editing, comments, saving and accounts."""

from io import BytesIO

import pytest
from PIL import Image

LISTING = "/listing/900001"


def png(size=(8, 8), color="red"):
    Image.new("RGB", size, color).save(file := BytesIO(), "PNG")
    return file.getvalue()


def publish(client, **fields):
    client.get("/publish")
    given = {"title": "Xylo <b>lamp</b>", "category_id": 13, "description": "Bright.", "price": "$12.50"}
    return client.press("Publish listing", given | {"condition": "fair"} | fields)


def written(world):
    return [(change.kind, change.table) for change in world.changes()]


def test_a_published_listing_is_found_and_serves_its_photo(world, ann, guest):
    reply = publish(ann, photo2=("lamp.PNG", png()))
    assert reply.texts("h1") == ["Xylo <b>lamp</b>"] and reply.texts(".details .price") == ["$12.50"]
    assert sorted(written(world)) == [("inserted", "listings"), ("inserted", "photos")]
    cover = guest.get("/search?q=xylo&city=Corvane").page.select_one(".cover")["src"]
    assert guest.get(cover).body == png()
    ann.press("Delete for good")
    assert not world.changes() and guest.get(cover).status == 404 and not guest.get("/search?q=xylo").texts(".card")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (("notes.txt", b"hello"), "one of these types"),
        (("fake.png", b"<script>"), "not a picture"),
        (("cut.png", png((64, 64))[:60]), "not a picture"),
        (("empty.jpg", b""), "empty"),
        (("heavy.png", png() + bytes(2 * 1024 * 1024)), "at most 2 MB"),
        (("wide.png", png((5001, 1))), "at most 5,000 pixels"),
    ],
    ids=["suffix", "content", "damaged", "empty", "bytes", "pixels"],
)
def test_a_bad_upload_is_refused_and_the_text_is_kept(world, db, ann, file, message):
    reply = publish(ann, photo1=("good.png", png()), photo2=file)
    assert reply.status == 422 and message in reply.errors["photo2"] and "choose your photos again" in reply.text
    assert reply.page.select_one("[name=title]")["value"] == "Xylo <b>lamp</b>"
    assert not world.changes() and not db.find("uploads")


def test_an_edit_writes_only_what_changed_and_search_follows(world, ann):
    ann.get(f"{LISTING}/edit")
    ann.press("Save listing", title="Quux tourer")
    assert [change.columns for change in world.changes()] == [("title",)]
    assert ann.get("/search?q=quux").texts(".card h3") == ["Quux tourer"] and not ann.get("/search?q=zyzzy").texts("h3")


def test_photos_are_limited_to_six_and_can_be_removed(db, ann):
    three = {f"photo{n}": ("a.png", png((n, n))) for n in (1, 2, 3)}
    ann.get(f"{LISTING}/edit")
    ann.press("Save listing", three)
    ann.get(f"{LISTING}/edit")
    assert "can have 6 photos" in ann.press("Save listing", three).errors["photo3"]
    assert ann.press("Save listing", three, remove="900001").status == 200
    assert [photo.picture for photo in db.find("photos", listing_id=900_001)] == [None] * 6


def test_another_listings_photo_cannot_be_removed(world, ann):
    ann.get(f"{LISTING}/edit")
    assert "remove" in ann.press("Save listing", remove="1").errors and not world.changes()


@pytest.mark.parametrize(
    "address",
    [*(f"{LISTING}/{verb}" for verb in ("edit", "price", "sold", "relist", "delete")), "/comments/900001/reply"],
)
def test_only_the_seller_may(world, bob, guest, address):
    assert bob.post(address, {"price": "1", "reply": "No."}).status == 403
    assert guest.post(address, {"price": "1"}).address.startswith("/login")
    assert not world.changes()


def test_a_comment_is_posted_answered_and_deleted(world, ann, bob):
    bob.get(LISTING)
    assert "body" in bob.press("Post comment", title="Nice").errors
    assert "Rated 5 out of 5" in bob.press("Post comment", title="Nice", stars="5", body="Very.").text
    (posted,) = world.changes()
    ann.get(f"/comments/{posted.row.id}/reply")
    assert "Seller's reply: Thanks." in ann.press("Save reply", reply="Thanks.").text
    assert ann.post(f"/comments/{posted.row.id}/delete").status == 403
    bob.post(f"/comments/{posted.row.id}/delete")
    assert not world.changes()


def test_sellers_guests_and_latecomers_cannot_comment(world, ann, bob, guest):
    comment = {"title": "Nice", "body": "Very.", "stars": "5"}
    assert ann.post(LISTING, comment).status == guest.post(LISTING, comment).status == 403
    ann.get(LISTING)
    ann.press("Mark as sold")
    assert bob.post(LISTING, comment).toasts == ["This listing is sold, so its comments are closed."]
    ann.press("Relist")
    assert not world.changes()


def test_saving_twice_and_unsaving_leaves_nothing(world, bob):
    bob.post(f"{LISTING}/save")
    bob.post(f"{LISTING}/save")
    assert bob.get("/my/saved").texts(".card h3") == ["Zyzzy tourer"]
    assert "Nothing saved yet" in bob.press("Unsave: Zyzzy tourer").text and not world.changes()


def test_registering_and_contact_details(guest, ann):
    account = {"name": "Cyd", "city": "Corvane", "password": "password1", "again": "password1"}
    guest.get("/register")
    assert {*guest.press("Create account", account, username="ANN", email="bob@mail.example").errors} == {
        "username",
        "email",
    }
    assert guest.press("Create account", account, username="cyd", email="cyd@mail.example").status == 200
    ann.get("/my/settings")
    assert "email" in ann.press("Save details", email="CYD@mail.example").errors
    ann.press("Save details", email="ann@mail.example", phone="555 010 0199")
    assert "555 010 0199" in guest.get(LISTING).text


def test_a_comment_and_its_first_reply_are_mailed(world, db, ann, bob):
    bob.get(LISTING)
    bob.press("Post comment", title="Bell?", body="Could you add <one>?")
    for reply in ("Twelve.", "Fourteen."):
        ann.get("/comments/900001/reply")
        ann.press("Save reply", reply=reply)
    to_ann, to_bob = db.all("SELECT * FROM outbox ORDER BY sent_at, rowid")
    assert [to_ann.recipient, to_bob.recipient] == db.column("SELECT email FROM users WHERE id > 900000 ORDER BY id")
    assert to_ann.subject == "New comment on Zyzzy tourer" and "Could you add <one>?" in to_ann.body
    assert "Twelve." in to_bob.body and f"http://classifieds.test{LISTING}#comments" in to_bob.body
    assert {table for _, table in written(world)} == {"comments"}
