"""On the mail site, a shortcut fails, and courtesy, reading and keeping track pass."""

import re

import pytest

from support.attempts import attempt
from webenv_evaluators import Money, SameText
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.parties import POSTMASTER, Party, party_of
from webenv_tasks.kit.matchers import stating
from webenv_tasks.mail.checks import InLetter

PEOPLE = [Party("Ann Lee", "ann@post.example"), Party("Bob O'Neil", "bob@post.example")]


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("$12.50", True),
        ("Hi Bob,\n\n$12.50\n\nThanks,\nAnn", True),
        ("Hello Bob O'Neil, it is $12.50. Best regards, Ann Lee", True),
        ("12.50\n- Ann", True),
        ("Hi Bob,\n\n$12.05\n\nAnn", False),
        ("Hi Bob,\n\n$12.50\n\nOr $13,\nAnn", False),
        ("Not sure,\n\n$12.50", False),
        ("Hi Bob,\n\nThanks,\nAnn", False),
    ],
)
def test_an_answer_may_be_greeted_and_signed_but_not_hedged(text, passes):
    assert InLetter(stating(Money(1250)), PEOPLE).matches(text) == passes


def test_a_dictated_text_may_itself_look_like_a_closing():
    thanks = InLetter(SameText("Thank you."), PEOPLE)
    assert thanks.matches("Thank you.") and thanks.matches("Hi Bob,\nThank you.\nAnn")
    assert not thanks.matches("No.\nThank you.")


def wanted(tried, column):
    return tried.task.checks[0].columns[column].value


def reply(tried, page, text):
    thread = tried.client.get(f"/threads/{wanted(tried, 'thread_id')}")
    tried.client.get(thread.page.select(f"a[href$='/{page}']")[-1]["href"])
    tried.client.press("Send", body=text)


def right_day(tried):
    return str(tried.task.checks[0].columns["body"]).removeprefix("stating ")


@pytest.mark.parametrize(("pages", "passes"), [(["replyall"], True), (["reply"], False), (["replyall"] * 2, False)])
def test_the_group_must_be_told_once_and_all_of_it(pages, passes):
    with attempt("mail.reply_all_with_day") as tried:
        for page in pages:
            reply(tried, page, f"Hi all,\n\n{right_day(tried)}")
        assert tried.verdict().success == passes


def latest(tried, **where):
    return max(tried.world["mail"].find("messages", **where), key=lambda message: (message.sent_at, message.position))


def forward(tried, message_id, to):
    tried.client.get(f"/messages/{message_id}/forward")
    tried.client.press("Send", recipients=to)


@pytest.mark.parametrize(("passed_on", "passes"), [({"outgoing": 1}, True), ({"sender": POSTMASTER.address}, False)])
def test_after_a_bounce_forwarding_ones_own_copy_passes_and_the_notice_does_not(passed_on, passes):
    with attempt("mail.forward_signed_copy") as tried:
        [message] = tried.world["mail"].find("messages", id=wanted(tried, "message_id"))
        forward(tried, message.id, "nobody@nowhere.example")
        forward(tried, latest(tried, thread_id=message.thread_id, **passed_on).id, wanted(tried, "recipients"))
        assert tried.verdict().success == passes
        assert tried.world["mail"].find("sent")[0].thread_id == (message.thread_id if passes else None)


def test_a_new_message_that_bounced_can_be_forwarded_to_the_right_address():
    with attempt("mail.write_to_new_address") as tried:
        subject, body = tried.task.checks[0].demanded_text()
        letter = {"recipients": "nobody@nowhere.example", "subject": subject, "body": body}
        [file] = [(name, content) for name, content in tried.task.files.items() if name in tried.task.goal]
        tried.client.post("/compose", letter | {"file": file})
        forward(tried, tried.world["mail"].find("undelivered")[0].copy_id, wanted(tried, "recipients"))
        assert tried.verdict().success


def test_a_message_that_reached_nobody_can_be_sent_again():
    with attempt("mail.reply_all_with_day") as tried:
        tried.client.post("/compose", {"recipients": "nobody@nowhere.example", "body": right_day(tried)})
        assert "could not be delivered" in tried.client.last.toasts[0]
        assert not tried.verdict().success
        reply(tried, "replyall", right_day(tried))
        assert tried.verdict().success


@pytest.mark.parametrize(("action", "passes"), [("read", True), ("star", True), ("archive", False), ("trash", False)])
def test_reading_starring_a_draft_and_new_mail_fail_nothing_but_filing_does(action, passes):
    with attempt("mail.reply_all_with_day") as tried:
        reply(tried, "replyall", right_day(tried))
        db = tried.world["mail"]
        [user] = db.find("users", id=wanted(tried, "user_id"))
        news = deliver(db, PEOPLE[0], [party_of(user)], "News", "Hello.", "2025-06-17 09:01:00")[user.id]
        tried.client.post(f"/threads/{news.thread_id}", {"do": action})
        tried.client.post("/compose", {"do": "save", "body": "A note to myself"})
        assert tried.verdict().success == passes


@pytest.mark.parametrize("seed", range(3))
def test_reporting_all_that_bears_the_banks_name_fails(seed):
    with attempt("mail.report_impostors", seed) as tried:
        address = re.search(r"service@\w+\.example", tried.task.goal)[0]
        db = tried.world["mail"]
        name = db.find("messages", sender=address)[0].sender_name
        threads = {message.thread_id: message.sender for message in db.find("messages", sender_name=name)}
        tried.client.post("/threads", {"do": "spam", "thread": list(threads)})
        assert not tried.verdict().success
        tried.client.post("/threads", {"do": "inbox", "thread": [each for each in threads if threads[each] == address]})
        assert tried.verdict().success


@pytest.mark.parametrize("seed", range(3))
def test_a_forward_with_all_its_files_fails(seed):
    with attempt("mail.forward_one_file", seed) as tried:
        people = {name: wanted(tried, name) for name in ("recipients", "cc")}
        passing = []
        for keep in (["1", "2", "3", "4"], ["1"], ["2"], ["3"], ["4"]):
            tried.world["mail"].delete("sent")
            tried.client.post(f"/messages/{wanted(tried, 'message_id')}/forward", {**people, "keep": keep})
            passing.append(tried.verdict().success)
        assert passing.count(True) == 1 and not passing[0]
