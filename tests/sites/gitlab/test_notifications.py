"""Who gets mail, and what it says."""

import pytest

from support.code_host import OPEN, SECRET, USERS

ISSUE = f"{OPEN}/-/issues/1"
REQUEST = f"{OPEN}/-/merge_requests/1"


@pytest.fixture
def sent(db):
    """Takes the mail out of the outbox: the first line of each, after the role of its recipient."""

    def sent():
        rows = db.all("SELECT * FROM outbox ORDER BY id")
        db.run("DELETE FROM outbox")
        return [(row.recipient[2:].partition("@")[0], row.body.partition("\n")[0].partition(") ")[2]) for row in rows]

    return sent


def test_being_assigned_or_asked_for_a_review_brings_mail_but_not_from_oneself(visitor, sent):
    owner = visitor("owner")
    owner.post(f"{ISSUE}/set/assignees", {"assignees": [USERS["t.owner"], USERS["t.guest"]]})
    owner.post(f"{REQUEST}/set/reviewers", {"reviewers": USERS["t.reporter"]})
    owner.post(f"{ISSUE}/set/assignees", {})
    assert sent() == [
        ("guest", "assigned you to issue t.owner/quokka#1."),
        ("reporter", "asked you to review merge request t.owner/quokka!1."),
    ]


def test_a_comment_reaches_each_participant_once(visitor, db, sent):
    visitor("guest", ISSUE).press("Comment", body="Me <b>too</b>")
    (mail,) = db.all("SELECT * FROM outbox")
    assert mail.subject == "Quokka | Quokka crashes (#1)"
    assert mail.body.endswith(f"\n\nMe <b>too</b>\n\nView it on Keelson: http://gitlab.test{ISSUE}")
    assert sent() == [("owner", "commented on issue t.owner/quokka#1:")]
    visitor("reporter", ISSUE).press("Comment", body="@t.guest, which version?")
    assert sent() == [
        ("guest", "mentioned you in issue t.owner/quokka#1:"),
        ("owner", "commented on issue t.owner/quokka#1:"),
    ]


def test_a_merge_is_told_to_the_author(visitor, sent):
    visitor("maintainer", REQUEST).press("Merge")
    assert sent() == [("owner", "merged merge request t.owner/quokka!1.")]


def test_an_invitation_brings_mail_only_if_it_is_made(visitor, sent):
    owner = visitor("owner", f"{SECRET}/-/project_members")
    owner.press("Invite", people="t.outsider, t.guest")
    assert sent() == []
    owner.press("Invite", people="t.outsider", role="reporter", expires_on="2025-08-01")
    assert sent() == [("outsider", "added you to the project t.owner/zyzzy as Reporter, until Aug 1, 2025.")]


def test_no_mail_tells_an_outsider_of_a_private_project(visitor, sent):
    visitor("owner", f"{SECRET}/-/issues/1").press("Comment", body="@t.outsider @t.guest")
    assert [role for role, _ in sent()] == ["guest"]
