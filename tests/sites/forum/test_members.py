"""Accounts, messages and blocking."""

from support.site_rows import written

THREAD = "/f/quince/900001/zyzzy-jam"


def test_a_biography_is_saved_alone_and_stays_text(bob, world):
    bob.get("/settings")
    assert bob.press("Save profile", bio="<u>Jam</u> *maker*").texts(".card .text") == ["<u>Jam</u> maker"]
    assert written(world) == ["updated users.bio"]


def test_renaming_needs_the_password_and_keeps_it(bob, guest, world):
    bob.get("/settings/account")
    assert set(bob.press("Save account", username="ANN", password="wrong").errors) == {"username", "password"}
    bob.press("Save account", username="robert", password="password1")
    assert guest.get("/user/bob").status == 404 and "robert" in guest.get(THREAD).text
    assert guest.post("/login", {"login": "robert", "password": "password1"}).toasts == ["You are signed in."]
    bob.press("Save account", username="bob", password="password1")
    assert not world.changes()


def test_registering(guest):
    guest.get("/register")
    passwords = {"password": "long enough", "again": "long enough"}
    assert list(guest.press("Create account", username="..", email="d@mail.example", **passwords).errors) == [
        "username"
    ]
    refused = guest.press("Create account", username="Bob", email="bob@mail.example", **passwords)
    assert set(refused.errors) == {"username", "email"}
    guest.press("Create account", username="dee", email="dee@mail.example", **passwords)
    assert "Edit profile" in guest.get("/user/dee").text


def test_messages_are_between_two_members(ann, bob, cyd, db, world):
    ann.post("/messages/new", {"to": "bob", "body": "A secret"})
    assert "Messages (1)" in bob.get("/messages").text and "A secret" in bob.last.text
    assert "Messages (1)" not in bob.get("/messages/with/ann").text
    assert written(world) == ["inserted messages"]
    assert all(
        "A secret" not in cyd.get(path).text for path in ("/messages", "/messages/with/ann", "/messages/with/bob")
    )
    delete = f"/messages/{db.value('SELECT max(id) FROM messages')}/delete"
    assert [client.post(delete).status for client in (cyd, bob, ann)] == [404, 403, 200]
    assert not world.changes()


def test_a_block_hides_posts_folds_comments_and_stops_messages(ann, bob, world):
    for name in ("bob", "cyd"):
        ann.get(f"/user/{name}")
        ann.press("Block")
    assert "0 posts" in ann.get("/f/quince").text and "Zyzzy jam" not in ann.get("/search?q=zyzzy").text
    assert ann.get(THREAD).texts("details .text") == ["More xylopectin."]
    assert bob.post("/messages/with/ann", {"body": "Hi"}).status == 403
    assert list(ann.post("/messages/new", {"to": "bob", "body": "Hi"}).errors) == ["to"]
    ann.get("/settings/blocked")
    for name in ("bob", "cyd"):
        ann.press(f"Unblock: {name}")
    assert not world.changes()
