"""Lists, threads, searches and attachments."""

from io import BytesIO
from urllib.parse import urlencode

import pytest
from PIL import Image

from webenv_sites.kit.pictures import Traits


def subjects(reply):
    return reply.texts(".line .subject")


def found(client, query):
    return client.get(f"/search?{urlencode({'q': query})}")


def test_opening_a_thread_lowers_the_unread_count_and_changes_nothing(world, ann, mail_ann):
    first = mail_ann("One")
    mail_ann("Re: One", thread=first.thread_id)
    mail_ann("Two", day="2025-06-11")
    inbox = ann.get("/")
    assert subjects(inbox) == ["Two", "One"]
    assert inbox.page.title.text == "Inbox | Wrenpost (2 unread)"
    thread = ann.get(f"/threads/{first.thread_id}")
    assert thread.texts(".count") == ["1 unread"] and len(thread.texts(".message.unread")) == 2
    assert subjects(ann.get("/inbox?show=unread")) == ["Two"]
    ann.get(thread.address)
    assert ann.press("Mark as unread").texts(".count") == ["2 unread"]
    assert world.changes() == ()


def test_nobody_else_reaches_a_mailbox(world, bob, guest, mail_ann):
    message = mail_ann(sender="cat", files={"a.txt": b"secret"})
    file = f"/messages/{message.id}/files/1"
    for path in (f"/threads/{message.thread_id}", f"/messages/{message.id}/forward", file, f"{file}/download"):
        assert bob.get(path).status == 404
        assert guest.get(path).address.startswith("/login")
    assert bob.post("/threads", {"thread": message.thread_id, "do": "trash"}).status == 404
    assert world.changes() == ()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ladder", ["Roof", "Garden"]),
        ('"long ladder"', ["Garden"]),
        ("ladder -roof", ["Garden"]),
        ("from:cat", ["Roof"]),
        ('from:"Bob Lee" ladder', ["Garden"]),
        ("from:cat@post.example", ["Roof"]),
        ("to:cat", ["Dinner"]),
        ("subject:ladder", []),
        ("SUBJECT:garden", ["Garden"]),
        ("has:attachment", ["Garden"]),
        ("filename:csv", ["Garden"]),
        ("is:unread", ["Dinner", "Garden"]),
        ("is:starred", ["Roof"]),
        ("label:to-do", ["Dinner"]),
        ('label:"To do"', ["Dinner"]),
        ("after:2025-06-02", ["Dinner", "Roof"]),
        ("before:2025/06/02", ["Garden"]),
        ("in:anywhere ladder", ["Prize", "Roof", "Garden"]),
        ("in:spam", ["Prize"]),
    ],
)
def test_a_search(query, expected, db, ann, mail_ann):
    mail_ann("Garden", "Bring the long ladder.", day="2025-06-01", files={"plan.csv": b"a,b"})
    roof = mail_ann("Roof", "Is your ladder long?", day="2025-06-02", sender="cat")
    dinner = mail_ann("Dinner", "At seven.", day="2025-06-03", cc=["cat"])
    prize = mail_ann("Prize", "You won a ladder.", day="2025-06-04")
    ann.get(f"/threads/{roof.thread_id}")
    ann.post(f"/threads/{roof.thread_id}/star")
    ann.post("/settings/labels", {"name": "To do"})
    ann.post(f"/threads/{dinner.thread_id}", {"add_label": db.find("labels", user_id=9001)[0].id})
    ann.post(f"/threads/{prize.thread_id}", {"do": "spam"})
    assert subjects(found(ann, query)) == expected


def test_near_matches_come_below_exact_ones_and_are_counted_apart(ann, mail_ann):
    mail_ann("Exact", "The long ladder.", day="2025-06-01")
    mail_ann("Near", "A short ladder.", day="2025-06-09")
    page = found(ann, "long ladder")
    assert page.texts(".lines-of-mail .subject, .lines-of-mail h2") == ["Exact", "Near matches", "Near"]
    assert "1 conversation found, and 1 near match" in page.text
    assert found(ann, "from:bob laddre").texts(".notice a") == ["from:bob ladder"]


def test_a_search_learns_nothing_from_another_mailbox(ann, bob, mail_ann):
    mail_ann("Secret", "zeppelin", sender="cat")
    assert subjects(found(ann, "zeppelin")) == ["Secret"]
    page = found(bob, "zepelin")
    assert subjects(page) == [] and "zeppelin" not in page.text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("before:soon", "YYYY-MM-DD"),
        ("is:purple", "Use is:unread"),
        ("label:nosuch", "no label"),
        ("in:nosuch", "no folder"),
        (" ".join("a" * 21), "at most 20"),
        ("x" * 301, "at most 300"),
    ],
)
def test_a_bad_search_is_explained_and_stays_in_the_box(query, message, ann):
    page = found(ann, query)
    assert message in page.errors["q"]
    assert page.page.select_one("[name=q]")["value"] == query


@pytest.mark.parametrize("query", ['"', 'from:"', "from:*", "-", "a OR (", "to:{x}: NEAR", "'; --", "\0"])
def test_query_syntax_is_only_text(query, ann, mail_ann):
    mail_ann()
    assert found(ann, query).status == 200


def test_attachments_are_shown_by_what_they_hold(ann, mail_ann):
    files = {
        "t.csv": b'\xef\xbb\xbfItem,Note\nPen,"<b>a, b</b>"\n',
        "n.txt": b"<script>alert(1)</script>",
        "p.jpg": Traits("mug", "red"),
        "fake.png": b"<svg onload=alert(1)>",
        "b.bin": b"\xff\0",
    }
    base = f"/messages/{mail_ann(files=files).id}/files"
    assert ann.get(f"{base}/1").texts("th, td") == ["Item", "Note", "Pen", "<b>a, b</b>"]
    assert ann.get(f"{base}/2").texts("pre") == ["<script>alert(1)</script>"]
    picture = ann.get(ann.get(f"{base}/3").page.select_one("main img")["src"])
    assert Image.open(BytesIO(picture.body)).format == "JPEG"
    assert "No preview" in ann.get(f"{base}/4").text and ann.get(f"{base}/4/picture").status == 404
    assert "No preview" in ann.get(f"{base}/5").text
    assert [ann.get(f"{base}/{number}").status for number in (0, 6)] == [404, 404]


def test_a_long_table_is_cut_in_the_page_and_whole_as_a_download(ann, mail_ann):
    content = b"".join(b"%d,x\n" % number for number in range(500))
    address = f"/messages/{mail_ann(files={'big.csv': content}).id}/files/1"
    page = ann.get(address)
    assert len(page.texts("tr")) == 200 and "Only the beginning" in page.text
    assert ann.get(f"{address}/download").body == content


def test_subjects_bodies_and_file_names_stay_text(ann, mail_ann):
    nasty = '<img src=x onerror=alert(1)>"\r\nSet-Cookie: a=b'
    others = "javascript:alert(1) http://else.example/ http://shop.test/ http://mail.test@else.example/"
    body = f"{nasty} {others} http://mail.test/a?b=1&c."
    message = mail_ann(nasty, body, files={nasty: b"x"})
    file = f"/messages/{message.id}/files/1"
    for path in ("/inbox", f"/threads/{message.thread_id}", f"/messages/{message.id}/forward", file):
        assert not ann.get(path).page.select("img")
    links = ann.get(f"/threads/{message.thread_id}").page.select(".text a")
    assert [link["href"] for link in links] == ["http://mail.test/a?b=1&c"]
    headers = ann.get(f"{file}/download").headers
    assert headers["content-type"] == "application/octet-stream"
    assert not {"\r", "\n", '"'} & set(headers["content-disposition"])
