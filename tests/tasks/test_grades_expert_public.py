"""How the expert templates on the public sites grade outcomes that their own solutions do not reach."""

import pytest

from support.attempts import attempt
from webenv.dialogue.words import quotations
from webenv_tasks.classifieds import expert_selling
from webenv_tasks.forum import expert_precedent


def send(client, address, button, **fields):
    client.get(address)
    assert client.press(button, fields).toasts


def test_a_note_on_the_applications_passes_but_a_second_verdict_does_not():
    with attempt("forum.decide_stalls_by_precedent") as tried:
        task, client = tried.task, tried.client
        for check in task.checks:
            send(client, f"/comments/{check.exact['parent_id']}", "Post reply", body=check.columns["body"].text)
        send(client, f"/f/any/{check.exact['post_id']}", "Post comment", body="All answered.")
        assert tried.verdict().success
        other = {expert_precedent.YES, expert_precedent.NO} - {check.columns["body"].text}
        send(client, f"/comments/{check.exact['parent_id']}", "Post reply", body=other.pop())
        assert not tried.verdict().success


def test_bans_pass_once_the_look_alike_is_free_and_fail_if_an_older_ban_is_lifted():
    with attempt("forum.finish_agreed_bans") as tried:
        task, client = tried.task, tried.client
        db = client.world["forum"]
        *wanted, lifted = task.checks
        forum = db.find("forums", id=lifted.key["forum_id"])[0]
        bans = f"/f/{forum.name}/bans"
        (older,) = db.find("bans", forum_id=forum.id, reason="Took payment and sent nothing")

        def name(user_id):
            return db.find("users", id=user_id)[0].username

        # Entering the right ones again, in other letters, does no harm.
        for check in (*wanted, *task.permits[:2]):
            values = check.exact | getattr(check, "key", {})
            fields = {"reason": check.columns["reason"].text.lower(), "last_day": values["last_day"]}
            send(client, bans, "Ban member", username=name(values["user_id"]), **fields)
        assert not tried.verdict().success
        client.post(f"{bans}/{name(lifted.key['user_id'])}/lift")
        send(client, f"/messages/with/{name(lifted.key['user_id'])}", "Send", body="Sorry, that was a mix-up.")
        assert tried.verdict().success
        client.post(f"{bans}/{name(older.user_id)}/lift")
        assert not tried.verdict().success


@pytest.mark.parametrize(
    ("comment", "is_right"), [("**{title}**\n\n{text}", True), ("{title}", False), ("Cancelled: {text}", False)]
)
def test_a_notice_on_the_noticeboard_may_have_its_title(comment, is_right):
    with attempt("forum.spread_notice") as tried:
        task, client = tried.task, tried.client
        title, text = quotations(task.goal)
        *posts, on_board = task.checks
        for check in posts:
            forum = client.world["forum"].find("forums", id=check.exact["forum_id"])[0]
            send(client, "/submit", "Submit post", forum=forum.name, title=title, body=text)
        send(client, f"/f/any/{on_board.exact['post_id']}", "Post comment", body=comment.format(title=title, text=text))
        assert tried.verdict().success == is_right


@pytest.mark.parametrize(
    ("reply", "is_right"), [("No problem, thanks.", True), (expert_selling.NO, True), ("They are yours!", False)]
)
def test_a_withdrawn_order_may_be_answered_but_not_accepted(reply, is_right):
    with attempt("classifieds.share_out_stock") as tried:
        task, client = tried.task, tried.client
        for check in task.checks:
            send(client, f"/comments/{check.key}/reply", "Save reply", reply=check.columns["reply"].text)
        send(client, f"/comments/{task.permits[0].exact['id']}/reply", "Save reply", reply=reply)
        assert tried.verdict().success == is_right
