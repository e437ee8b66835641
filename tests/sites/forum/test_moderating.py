"""Starting a forum, and what only its moderators may do."""

import pytest

from support.site_rows import written

THREAD = "/f/quince/900001/zyzzy-jam"


def test_a_new_forum_has_its_founder_as_moderator_and_can_be_deleted_while_empty(bob, ann, world):
    bob.get("/forums/new")
    assert list(bob.press("Create forum", name="QUINCE", title="T", description="D").errors) == ["name"]
    assert list(bob.press("Create forum", name="a/b").errors) == ["name"]
    assert "Moderator tools" in bob.press("Create forum", name="medlar", sidebar="Be *kind*").text
    assert written(world) == ["inserted forums", "inserted moderators", "inserted subscriptions"]
    bob.get("/f/medlar/edit")
    bob.press("Delete forum")
    assert "cannot be deleted" in ann.post("/f/quince/delete").toasts[0]
    assert not world.changes()


@pytest.mark.parametrize(
    "path",
    [
        *(f"/posts/900001/moderate/{action}" for action in ("pin", "unpin", "lock", "unlock", "restore")),
        *("/posts/900001/remove", "/comments/900001/remove", "/comments/900001/restore"),
        *(f"/f/quince/{page}" for page in ("edit", "delete", "bans", "bans/cyd/lift", "moderators")),
        "/f/quince/moderators/ann/dismiss",
    ],
)
def test_moderating_another_forum_gives_no_rights(bob, db, world, path):
    db.insert("moderators", forum_id=1, user_id=900_002)
    world.take_writes()
    fields = {"reason": "Because", "username": "cyd", "name": "mine", "title": "T", "description": "D"}
    assert bob.post(path, fields).status == 403 and not world.take_writes()


def test_a_lock_stops_all_but_moderators_and_is_logged(ann, bob, guest, world):
    ann.get(THREAD)
    ann.press("Lock")
    assert written(world) == ["updated posts.locked"]
    assert {bob.post(path, {"body": "Hi"}).status for path in (THREAD, "/comments/900001")} == {403}
    assert ann.press("Post comment", body="Closing this.").status == 200
    ann.press("Delete comment")
    ann.press("Unlock")
    assert not world.changes()
    assert guest.get("/f/quince/log").texts("td:nth-child(3)") == ["Unlocked a post", "Locked a post"]


def test_a_removed_post_shows_only_to_its_author_and_moderators(ann, bob, cyd, world):
    ann.post("/posts/900001/remove", {"reason": "Off topic"})
    assert [client.get(THREAD).status for client in (ann, bob, cyd)] == [200, 200, 404]
    assert (cyd.get("/comments/900001").status, cyd.get("/f/quince/removed").status) == (404, 403)
    for address in (
        "/f/quince",
        "/user/bob",
        "/user/cyd/comments",
        "/search?q=zyzzy",
        "/search?in=comments&author=cyd",
    ):
        assert "Zyzzy jam" not in cyd.get(address).text
    assert "Zyzzy jam" in ann.get("/f/quince/removed").text
    ann.get(THREAD)
    ann.press("Restore post")
    assert "1 post" in cyd.get("/f/quince").text and not world.changes()


def test_a_removed_comment_shows_only_to_its_author_and_moderators(ann, bob, cyd):
    ann.post("/comments/900001/remove", {"reason": "Be civil"})
    for address in (THREAD, "/comments/900001"):
        assert ["xylopectin" in client.get(address).text for client in (ann, bob, cyd)] == [True, False, True]
    assert "More xylopectin" not in bob.get("/search?q=xylopectin&in=comments").text


def test_a_ban_stops_writing_in_that_forum_only(ann, bob, db):
    ann.get("/f/quince/bans")
    refused = ann.press("Ban member", username="ann", reason="Why not", last_day="2025-06-16")
    assert set(refused.errors) == {"username", "last_day"}
    ann.press("Ban member", username="u/bob", last_day="2025-06-17")
    for path in (THREAD, "/posts/900001/vote", "/comments/900001/vote", "/posts/900001/edit"):
        assert bob.post(path, {"title": "T", "body": "B", "value": 1}).status == 403
    assert "banned" in bob.post("/submit", {"forum": "quince", "title": "T"}).errors["forum"]
    assert bob.post("/submit", {"forum": "books", "title": "T"}).status == 200
    db.update("bans", {"user_id": 900_002}, last_day="2025-06-16")
    assert bob.post(THREAD, {"body": "Back again."}).status == 200


def test_a_banned_member_is_offered_no_edit_in_that_forum(ann, cyd):
    pages = (THREAD, "/comments/900001", "/user/cyd/comments", "/search?in=comments&author=cyd")
    assert all("Edit comment" in cyd.get(address).text for address in pages)
    ann.post("/f/quince/bans", {"username": "cyd", "reason": "Rude"})
    for address in pages:
        assert "Edit comment" not in cyd.get(address).text and "Delete comment" in cyd.last.text
    elsewhere = cyd.post("/submit", {"forum": "books", "title": "T"})
    cyd.post(elsewhere.address, {"body": "Still here."})
    assert cyd.get("/user/cyd/comments").text.count("Edit comment") == 1


def test_only_the_founder_dismisses_others(ann, bob, world):
    ann.post("/f/quince/moderators", {"username": "bob"})
    bob.post("/f/quince/moderators", {"username": "cyd"})
    assert {bob.post(f"/f/quince/moderators/{name}/dismiss").status for name in ("ann", "cyd")} == {403}
    ann.get("/f/quince/moderators")
    ann.press("Dismiss: cyd")
    bob.get("/f/quince/moderators")
    bob.press("Step down")
    assert not world.changes()
