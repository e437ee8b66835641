"""Posts, comments and votes."""

from io import BytesIO

import pytest
from PIL import Image

from support.site_rows import written

THREAD = "/f/quince/900001/zyzzy-jam"
FETCH = {"headers": {"accept": "application/json"}}


def png(size=(8, 8)):
    file = BytesIO()
    Image.new("1", size).save(file, "PNG")
    return file.getvalue()


def test_a_post_writes_one_row_and_deleting_it_leaves_none(bob, cyd, world):
    bob.get("/submit?forum=quince")
    post = bob.press("Submit post", title="<b>Ripe</b> yet?", body="**Soft** <i>and</i>\nyellow")
    assert post.texts("h1") == ["<b>Ripe</b> yet?"] and post.texts(".whole strong") == ["Soft"]
    assert not post.page.select(".whole i") and written(world) == ["inserted posts"]
    cyd.post(post.address, {"body": "Nearly."})
    cyd.post("/posts/900002/vote", {"value": 1}, **FETCH)
    bob.press("Delete post")
    assert not world.changes() and bob.get(post.address).status == 404


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("forum", {"forum": "nowhere"}),
        ("forum", {"forum": "announcements"}),
        ("title", {"title": " "}),
        ("title", {"title": "x" * 301}),
        ("url", {"url": "javascript:alert(1)"}),
        ("url", {"url": "http://a.example\\@forum.test/"}),
        ("image", {"image": ("a.png", b"<svg onload=alert(1)>")}),
        ("image", {"image": ("a.png", png()[:45])}),
        ("image", {"image": ("a.png", png((5001, 1)))}),
        ("image", {"image": ("a.png", png()), "url": "https://a.example/"}),
    ],
)
def test_a_bad_post_is_refused_and_kept(bob, world, field, fields):
    reply = bob.post("/submit", {"forum": "quince", "title": "Title", "body": "Kept", **fields})
    assert list(reply.errors) == [field] and reply.texts("textarea") == ["Kept"] and not world.changes()


def test_an_upload_is_served_shared_by_link_and_gone_with_its_post(bob, guest, world):
    post = bob.post("/submit", {"forum": "quince", "title": "Fruit", "image": ("misnamed.jpg", png())})
    source = post.page.select_one(".whole img")["src"]
    assert (guest.get(source).body, guest.get(source).headers["content-type"]) == (png(), "image/png")
    assert written(world) == ["inserted posts"]
    shared = bob.post("/submit", {"forum": "pics", "title": "Shared", "url": post.texts(".outside a")[0]})
    assert shared.page.select_one(".whole img")["src"] == source
    bob.post("/posts/900002/delete")
    assert guest.get(source).status == 404


def test_the_upload_of_a_removed_post_shows_only_to_its_author_and_moderators(ann, bob, cyd, guest):
    post = bob.post("/submit", {"forum": "quince", "title": "Fruit", "image": ("fruit.png", png())})
    ann.post("/posts/900002/remove", {"reason": "Off topic"})
    source = post.page.select_one(".whole img")["src"]
    assert [client.get(source).status for client in (ann, bob, cyd, guest)] == [200, 200, 404, 404]


def test_a_file_in_place_of_text_is_refused_rather_than_clearing_it(bob, world):
    bob.get("/posts/900001/edit")
    assert list(bob.press("Save post", body=("body.txt", b"Text")).errors) == ["body"] and not world.changes()


def test_an_edit_writes_only_what_changed_and_can_be_undone(bob, world):
    bob.get("/posts/900001/edit")
    assert "edited Jun 17, 2025" in bob.press("Save post", body="It set.").text
    assert written(world) == ["updated posts.body"]
    bob.get("/posts/900001/edit")
    bob.press("Save post", body="It will not set.")
    assert not world.changes()


def test_replies_nest_and_a_deleted_comment_holds_its_place_only_for_them(bob, cyd, guest, db):
    bob.get("/comments/900001")
    bob.press("Post reply", body="How much?")
    assert guest.get(THREAD).texts(".replies .text") == ["How much?"] and "2 comments" in guest.last.text
    assert cyd.get("/replies").texts(".comment .text") == ["How much?"]
    assert bob.get("/replies").texts(".comment .text") == ["More xylopectin."]
    cyd.get(THREAD)
    thread = cyd.press("Delete comment")
    assert "xylopectin" not in thread.text and "How much?" in thread.text and "1 comment" in thread.text
    assert bob.post("/comments/900001", {"body": "Hello?"}).status == 403
    bob.post("/comments/900002/delete")
    assert not db.find("comments", post_id=900_001)


@pytest.mark.parametrize("kind", ["posts", "comments"])
def test_votes_count_once_and_can_be_taken_back(ann, bob, guest, world, kind):
    def vote(client, value):
        return client.post(f"/{kind}/900001/vote", {"value": value}, **FETCH)

    scores = [vote(client, value).json["score"] for client, value in [(ann, 1), (ann, 1), (ann, -1), (bob, -1)]]
    assert scores == ["1 point", "1 point", "-1 points", "-2 points"]
    assert [arrow["value"] for arrow in ann.get(THREAD).page.select("[aria-pressed=true]")] == ["-1"]
    assert (vote(ann, 2).status, vote(guest, 1).status) == (422, 403)
    assert [vote(client, 0).json["score"] for client in (ann, bob)] == ["-1 points", "0 points"]
    assert not world.changes()


@pytest.mark.parametrize(
    "path", ["posts/900001/edit", "posts/900001/delete", "comments/900001/edit", "comments/900001/delete"]
)
def test_not_even_a_moderator_changes_what_others_wrote(ann, world, path):
    assert ann.post(f"/{path}", {"title": "Mine", "body": "Mine"}).status == 403 and not world.changes()


def test_guests_cannot_comment(guest, world):
    assert guest.post(THREAD, {"body": "Hello"}).status == 403 and not world.changes()
