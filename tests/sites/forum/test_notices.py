"""The mail that the forum sends."""

import re

from support.site_rows import written

THREAD = "/f/quince/900001/zyzzy-jam"


def sent(db):
    sql = "SELECT username, subject, body FROM outbox JOIN users ON email = recipient ORDER BY outbox.id"
    return db.all(sql)


def address_in(mail):
    return re.search(r"http://\S+$", mail.body)[0]


def test_a_reply_is_mailed_to_the_author_of_what_it_answers(db, world, ann, cyd):
    ann.post(THREAD, {"body": "Boil it longer."})
    ann.post("/comments/900001", {"body": "How much?"})
    on_post, on_comment = sent(db)
    assert (on_post.username, on_comment.username, on_post.subject) == ("bob", "cyd", "New reply: Zyzzy jam")
    assert "How much?" in on_comment.body and "How much?" in cyd.get(address_in(on_comment)).text
    assert written(world) == ["inserted comments"] * 2


def test_nobody_is_told_of_their_own_comment_a_blocked_members_or_a_refused_one(db, ann, bob, cyd):
    bob.post(THREAD, {"body": "Anyone?"})
    bob.post("/user/cyd/block")
    cyd.post(THREAD, {"body": "Me."})
    ann.post(THREAD, {"body": " "})
    assert len(db.find("comments", post_id=900_001)) == 3 and not sent(db)


def test_a_private_message_is_mailed_with_the_way_to_answer_it(db, ann, bob):
    ann.post("/messages/new", {"to": "bob", "body": "Any jars to spare?"})
    (mail,) = sent(db)
    assert (mail.username, mail.subject) == ("bob", "Private message from ann")
    assert bob.get(address_in(mail)).texts(".bubble .text") == ["Any jars to spare?"]


def test_a_ban_is_mailed_with_its_reason_and_last_day(db, ann):
    ann.post("/f/quince/bans", {"username": "cyd", "reason": "Too much pectin", "last_day": "2025-07-01"})
    (mail,) = sent(db)
    assert (mail.username, mail.subject) == ("cyd", "You are banned from f/quince")
    assert "through Jul 1, 2025" in mail.body and "Reason: Too much pectin" in mail.body


def test_a_removal_is_mailed_with_a_link_that_its_author_can_open(db, ann, bob, cyd):
    ann.post("/comments/900001/remove", {"reason": "Off topic"})
    assert "More xylopectin." in cyd.get(address_in(sent(db)[0])).text
    ann.post("/posts/900001/remove", {"reason": "Asked already"})
    comment, post = sent(db)
    assert (comment.username, comment.subject) == ("cyd", "Your comment in f/quince was removed")
    assert (post.username, post.subject) == ("bob", "Your post in f/quince was removed")
    assert "Reason: Asked already" in post.body and "It will not set." in bob.get(address_in(post)).text
