"""Sending, replying, forwarding and drafts."""

import pytest

from webenv_sites.kit.bodies import MEGABYTE
from webenv_sites.mail.attachments import read_files


def only_change(world):
    [change] = world.changes()
    return change


def test_a_message_reaches_to_and_cc_and_is_one_change(world, ann, bob):
    ann.get("/compose")
    to = '"Lee, Cat" <CAT@post.example>; cat+x@post.example,'
    sent = ann.press("Send", recipients=to, cc="bob@post.example", subject="Plan", body="Hi", file=("a.txt", b"A"))
    assert sent.toasts == ["Message sent."]
    row = only_change(world).row
    assert (row.kind, row.recipients, row.everyone) == ("new", "cat@post.example", "bob@post.example, cat@post.example")
    assert ann.get("/sent").texts(".subject") == ["Plan"]
    assert ann.get("/inbox").texts(".subject") == ann.get("/archive").texts(".subject") == []
    thread = bob.get(bob.get("/inbox").page.select_one(".unread .subject")["href"])
    assert bob.get(thread.page.select_one("[aria-label^=Download]")["href"]).body == b"A"


def test_a_reply_joins_both_threads_and_keeps_the_typed_text_apart(world, ann, bob, mail_ann):
    message = mail_ann("Price", "How much?", cc=["cat"])
    ann.get(f"/threads/{message.thread_id}")
    thread = ann.press("Send reply", body="$12")
    row = only_change(world).row
    assert (row.body, row.everyone, row.subject) == ("$12", "bob@post.example", "Re: Price")
    assert (row.thread_id, row.message_id) == (message.thread_id, message.id)
    assert thread.texts(".quoted")[0].endswith("wrote: > How much?")
    assert bob.get("/inbox").texts(".people") == ["me, Ann Lee (2)"]


def test_reply_all_copies_everyone_but_oneself(world, ann, mail_ann):
    ann.get(f"/messages/{mail_ann(cc=['cat']).id}/replyall")
    ann.press("Send", body="Yes")
    row = only_change(world).row
    assert (row.recipients, row.cc) == ("bob@post.example", "cat@post.example")


def test_a_forward_carries_the_ticked_files_and_the_original(world, ann, bob, mail_ann):
    message = mail_ann("Scans", "Here they are.", sender="cat", files={"a.txt": b"A", "b.txt": b"B"})
    ann.get(f"/messages/{message.id}/forward")
    ann.press("Send", recipients="bob@post.example", keep=["2"])
    row = only_change(world).row
    assert (row.kind, row.body, [file.name for file in read_files(row.files)]) == ("forward", "", ["b.txt"])
    assert bob.get("/search?q=here").texts(".subject") == ["Fwd: Scans"]


def test_mail_to_nobody_bounces_and_reaches_the_others(db, ann, bob):
    ann.get("/compose")
    inbox = ann.press("Send", recipients="bob@post.example, bbo@post.example", subject="Keys", body="Here.")
    assert inbox.toasts == ["Your message could not be delivered to bbo@post.example."]
    thread = ann.get(inbox.page.select_one(".unread .subject")["href"])
    assert "not delivered to bbo@post.example" in thread.text
    assert "Mail Delivery" not in thread.page.select_one("textarea").find_parent("form").get_text()
    assert bob.get("/inbox").texts(".subject") == ["Keys"]
    assert [contact["label"] for contact in ann.get("/suggest?q=b").json] == ["Bob Lee <bob@post.example>"]


def test_a_company_that_has_written_can_be_answered(ann, mail_ann):
    ann.get(f"/threads/{mail_ann(sender='plumber').thread_id}")
    assert ann.press("Send reply", body="Thanks").toasts == ["Message sent."]


def test_a_suggestion_keeps_the_addresses_before_it(ann, mail_ann):
    mail_ann(cc=["cat"])
    [suggestion] = ann.get("/suggest?q=bob@post.example,+LEE+c").json
    assert suggestion["value"] == "bob@post.example, cat@post.example"


def test_a_draft_gathers_files_and_leaves_no_trace_once_sent(world, ann):
    ann.get("/compose")
    ann.press("Attach", subject="Two", file=("a.txt", b"A"))
    drafts = ann.press("Save draft", body="Both.", file=("b.txt", b"B"))
    assert only_change(world).table == "drafts"
    ann.get(drafts.page.select_one(".subject")["href"])
    ann.press("Send", recipients="bob@post.example")
    row = only_change(world).row
    assert (row.subject, row.body, len(read_files(row.files))) == ("Two", "Both.", 2)


def test_a_draft_outlives_the_message_that_it_answered(world, ann, mail_ann):
    message = mail_ann()
    ann.get(f"/messages/{message.id}/reply")
    draft = ann.press("Save draft", body="Fine.").page.select_one(".subject")["href"]
    assert "Continue your draft" in ann.get(f"/threads/{message.thread_id}").text
    for action in ("trash", "delete"):
        ann.post(f"/threads/{message.thread_id}", {"do": action})
    ann.get(draft)
    assert ann.press("Send").toasts == ["Message sent."]


@pytest.mark.parametrize(
    ("fields", "name", "message"),
    [
        ({"recipients": ""}, "recipients", "at least one"),
        ({"recipients": "Bob Lee"}, "recipients", "not an email address"),
        ({"cc": "a@b.example\nBcc: c@d.example"}, "cc", "not an email address"),
        ({"cc": ", ".join(f"a{number}@b.example" for number in range(20))}, "recipients", "at most 20"),
        ({"subject": "x" * 201}, "subject", "at most 200"),
        ({"file": ("a.txt", b"x" * (2 * MEGABYTE + 1))}, "file", "at most 2 MB"),
        ({"file": ("a.txt", b"")}, "file", "empty"),
    ],
)
def test_a_bad_message_is_refused_and_its_text_is_kept(fields, name, message, world, ann):
    ann.get("/compose")
    page = ann.press("Send", {"recipients": "bob@post.example", "body": "My long letter", **fields})
    assert page.status == 422 and message in page.errors[name]
    assert page.texts("textarea") == ["My long letter"]
    assert world.changes() == ()


def test_a_sixth_attachment_and_an_empty_reply_are_refused(world, ann, mail_ann):
    message = mail_ann(files={f"{number}.txt": b"x" for number in range(5)})
    ann.get(f"/messages/{message.id}/forward")
    assert "at most 5" in ann.press("Send", recipients="bob@post.example", file=("a.txt", b"A")).errors["file"]
    ann.get(f"/threads/{message.thread_id}")
    assert ann.press("Send reply").errors == {"body": "Write a message first."}
    assert world.changes() == ()


def test_quotation_marks_do_not_pair_up_across_to_and_cc(ann):
    ann.get("/compose")
    sent = ann.press("Send", recipients='O"B <bob@post.example>', cc='"Lee, A" <ann@post.example>', body="Here.")
    assert sent.toasts == ["Message sent."]
