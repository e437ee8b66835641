"""Moving, labelling and deleting, which are graded, and delivery, which is not."""

import pytest

from support.site_client import Client
from webenv.site import find_site, new_world
from webenv_sites.kit.outbox import Sender
from webenv_sites.mail import SITE
from webenv_sites.mail.delivery import notification_thread
from webenv_sites.mail.ids import ARCHIVE, DELETED

SENDER = Sender("Trestle", "notifications@trestle.example")


def changed(world):
    return [(change.kind, change.table) for change in world.changes()]


def test_moving_is_one_change_a_thread_and_moving_back_is_none(world, ann, mail_ann):
    threads = [mail_ann(subject).thread_id for subject in ("One", "Two")]
    ann.get("/inbox")
    assert ann.press("Archive").toasts == ["Tick at least one conversation first."]
    assert ann.press("Archive", thread=threads).toasts == ["2 conversations moved to Archive."]
    assert changed(world) == [("inserted", "filings")] * 2
    ann.get("/archive")
    ann.press("Move to inbox", thread=threads)
    assert changed(world) == []


def test_filing_an_open_thread_returns_to_the_list_that_it_came_from(ann, mail_ann):
    message = mail_ann()
    ann.get("/search?q=hello")
    ann.get(f"/threads/{message.thread_id}")
    assert ann.press("Archive").address == "/search?q=hello"
    for elsewhere in ("//else.example/inbox", "http://else.example/", "/logout"):
        assert ann.post(f"/threads/{message.thread_id}", {"do": "unread", "list": elsewhere}).address == "/archive"


def test_new_mail_brings_a_thread_back_without_undoing_the_filing(world, ann, mail_ann):
    message = mail_ann("Order")
    ann.post(f"/threads/{message.thread_id}", {"do": "archive"})
    before = world.changes()
    mail_ann("Re: Order", thread=message.thread_id)
    assert ann.get("/inbox").texts(".unread .subject") == ["Order"]
    assert world.changes() == before and before[0].row.folder_id == ARCHIVE


def test_only_trash_and_spam_can_be_deleted_forever(world, ann, mail_ann):
    message = mail_ann("Old")
    address = f"/threads/{message.thread_id}"
    ann.get("/inbox")
    assert "Only what is in Trash" in ann.post(address, {"do": "delete"}).toasts[0]
    assert "no longer exists" in ann.post(address, {"folder": DELETED}).toasts[0]
    ann.post(address, {"do": "trash"})
    ann.get("/trash")
    ann.press("Empty trash")
    assert changed(world) == [("inserted", "erasures")]
    assert ann.get(address).status == 404
    assert ann.get("/search?q=in%3Aanywhere+old").texts(".subject") == []
    mail_ann("Re: Old", thread=message.thread_id)
    for action in ("archive", "inbox"):
        ann.post(address, {"do": action})
    assert len(ann.get(address).texts(".message")) == 1
    assert changed(world) == [("inserted", "erasures")]


def test_a_folder_is_made_renamed_and_deleted(db, ann, bob, mail_ann):
    message = mail_ann("Bill")
    ann.get("/settings/folders")
    ann.press("Create folder", name="Bills")
    for name in ("bills", "Inbox"):
        assert "in use" in ann.press("Create folder", name=name).errors["name"]
    [folder] = db.find("folders", user_id=9001)
    ann.post(f"/threads/{message.thread_id}", {"folder": folder.id})
    assert ann.post(f"/folders/{folder.id}/rename", {"name": "Paid"}).json["value"] == "Paid"
    assert ann.get(f"/folders/{folder.id}").texts("h1, .subject") == ["Paid", "Bill"]
    assert bob.post(f"/folders/{folder.id}/delete").status == 404
    ann.post(f"/folders/{folder.id}/delete")
    assert ann.get("/archive").texts(".subject") == ["Bill"]


def test_a_label_is_added_removed_and_nobody_elses(world, db, ann, bob, mail_ann):
    address = f"/threads/{mail_ann('Bill').thread_id}"
    for client in (ann, bob):
        client.post("/settings/labels", {"name": "Due"})
    own, other = (db.find("labels", user_id=user_id)[0].id for user_id in (9001, 9002))
    ann.get(address)
    assert "no longer exists" in ann.post(address, {"add_label": other}).toasts[0]
    ann.post(address, {"add_label": own})
    assert ann.get(f"/labels/{own}").texts(".subject") == ["Bill"]
    ann.post(address, {"remove_label": own})
    assert changed(world) == [("inserted", "labels")] * 2


@pytest.fixture
def two_sites(plant):
    with new_world([SITE, find_site("classifieds"), find_site("home")]) as world:
        plant(world["mail"])
        world.start_recording()
        yield world


def notify(world, store, subject, body, to="ann@post.example", **file):
    SENDER.send(world[store], "2025-06-17 09:00:00", to, subject, body, **file)


def test_a_notification_arrives_unread_and_only_its_filing_is_a_change(two_sites):
    ann = Client(SITE, two_sites, "ann")
    notify(two_sites, "home", "Sold", "First.", attachment=("slip.txt", b"Paid"))
    notify(two_sites, "home", "Sold", "Second.")
    notify(two_sites, "home", "Lost", "For nobody.", to="nobody@post.example")
    assert ann.get("/search?q=is%3Aunread+second").texts(".subject") == ["Sold"]
    thread = ann.get(f"/threads/{notification_thread(9001, SENDER.address, 'Sold')}")
    assert thread.texts(".text, .file a:first-child") == ["First.", "slip.txt", "Second."]
    assert changed(two_sites) == []
    ann.press("Delete")
    assert changed(two_sites) == [("inserted", "filings")]
    assert "classifieds" not in two_sites.in_use


def test_mail_is_the_same_whenever_it_was_collected_and_in_a_fork(two_sites):
    def mailbox(world, looks_each_time):
        ann = Client(SITE, world, "ann")
        for store, subject in (("home", "A"), ("classifieds", "B"), ("home", "C"), ("home", "A"), ("home", "A")):
            notify(world, store, subject, "The same words.")
            if looks_each_time:
                ann.get("/inbox")
        ann.get("/inbox")
        with world.fork() as fork:
            return Client(SITE, fork, "ann").get("/inbox").texts(".line"), fork["mail"].all(own)

    own = "SELECT * FROM messages WHERE id > 9000e10 ORDER BY id"
    with two_sites.fork() as other:
        lines, messages = mailbox(two_sites, looks_each_time=True)
        assert len(messages) == 5
        assert (lines, messages) == mailbox(other, looks_each_time=False)


def test_a_refused_request_loses_no_notification(two_sites):
    ann = Client(SITE, two_sites, "ann")
    ann.get("/compose")
    notify(two_sites, "home", "Sold", "Yes.")
    assert ann.press("Send").status == 422
    assert ann.get("/inbox").texts(".people") == ["Trestle"]
