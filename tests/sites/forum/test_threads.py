"""Long threads, permalinks and edit histories."""

import pytest

from webenv_sites.forum.branches import BRANCHES_PER_PAGE, DEEPEST, LONG_THREAD

THREAD = "/f/quince/900001/zyzzy-jam"
TEXTS = "#branches .text"


def add_comment(db, body, parent_id=None, score=0):
    comment = {"post_id": 900_001, "author_id": 900_003, "created_at": "2025-06-02 00:00:00"}
    return db.insert("comments", body=body, parent_id=parent_id, score=score, **comment)


def add_branches(db, count):
    """They all rank above the fixture's comment."""
    return [add_comment(db, f"Branch {number}", score=1000 - number) for number in range(count)]


def add_chain(db, length):
    """The ids of the fixture's comment and of replies below it, by depth."""
    ids = [900_001]
    for depth in range(1, length + 1):
        ids.append(add_comment(db, f"Level {depth}", ids[-1]))
    return ids


def link(reply, text):
    return reply.page.find("a", string=text)["href"]


def test_pages_hold_whole_branches_and_every_comment_once(db, guest):
    last_on_first_page = add_branches(db, BRANCHES_PER_PAGE + 2)[BRANCHES_PER_PAGE - 1]
    add_comment(db, "A reply", last_on_first_page)
    first = guest.get(THREAD)
    assert first.texts(TEXTS) == [*(f"Branch {number}" for number in range(BRANCHES_PER_PAGE)), "A reply"]
    assert guest.get(link(first, "Next")).texts(TEXTS) == ["Branch 25", "Branch 26", "More xylopectin."]
    assert guest.get(f"{THREAD}?page=9").address == f"{THREAD}?page=2"
    assert guest.get("/f/quince/900001?sort=old&page=2").address == f"{THREAD}?sort=old&page=2"


@pytest.mark.parametrize(("others", "folded"), [(3, []), (LONG_THREAD, ["2 replies"])])
def test_only_a_long_thread_starts_with_replies_to_replies_folded(db, guest, others, folded):
    add_branches(db, others)
    add_chain(db, 3)
    thread = guest.get(f"{THREAD}?sort=old")
    assert thread.texts("summary") == ["3 replies", "2 replies", "1 reply"]
    assert thread.texts("details:not([open]) > summary") == folded
    if folded:
        expanded = guest.get(link(thread, "Expand all"))
        assert expanded.texts("summary") and not expanded.texts("details:not([open])")


def test_a_deep_branch_continues_on_a_comments_page(db, guest):
    add_chain(db, DEEPEST + 2)
    thread = guest.get(THREAD)
    assert thread.texts(TEXTS)[-1] == f"Level {DEEPEST}"
    assert f"Level {DEEPEST + 2}" in guest.get(link(thread, "Continue this thread")).text


def test_a_permalink_leads_to_a_page_that_has_the_comment_at_any_depth(db, guest):
    add_branches(db, BRANCHES_PER_PAGE)
    for depth, comment_id in enumerate(add_chain(db, 3 * DEEPEST + 1)):
        landed = guest.get(f"/comments/{comment_id}/context")
        assert landed.url.endswith(f"#c{comment_id}") and landed.page.find(id=f"c{comment_id}")
        assert (landed.address == f"{THREAD}?page=2") == (depth <= DEEPEST)


def test_a_chain_of_any_length_can_be_opened(db, guest):
    assert guest.get(f"/comments/{add_chain(db, 1200)[-1]}/context").status == 200


def test_a_new_comment_is_shown_on_the_page_that_it_lands_on(db, bob):
    add_branches(db, BRANCHES_PER_PAGE)
    bob.get(THREAD)
    landed = bob.press("Post comment", body="Late to this.")
    assert landed.address == f"{THREAD}?page=2" and "Late to this." in landed.texts(TEXTS)


def test_an_edit_is_marked_and_every_wording_can_be_read(world, cyd, guest):
    assert not guest.get(THREAD).texts(".edited")
    for body in ("Less <b>xylopectin</b>.", "Less <b>xylopectin</b>.", "None at all."):
        world.clock.steps += 360
        cyd.get("/comments/900001/edit")
        cyd.press("Save comment", body=body)
    history = guest.get(link(guest.get(THREAD), "edited Jun 17, 2025, 12:00 PM"))
    assert history.texts(".version .text") == ["None at all.", "Less <b>xylopectin</b>.", "More xylopectin."]
    times = ["Jun 17, 2025, 12:00 PM", "Jun 17, 2025, 10:00 AM", "Jun 1, 2025, 12:00 PM"]
    assert history.texts(".version .byline") == times


def test_a_posts_history_has_its_titles(bob, guest):
    bob.get("/posts/900001/edit")
    bob.press("Save post", title="Zyzzy jelly")
    assert guest.get("/posts/900001/history").texts(".version h3") == ["Zyzzy jelly", "Zyzzy jam"]


def test_earlier_wordings_are_hidden_with_a_removed_comment_and_go_with_a_deleted_one(db, ann, bob, cyd, guest):
    cyd.post("/comments/900001/edit", {"body": "Never mind."})
    bob.post("/comments/900001", {"body": "Why?"})
    ann.post("/comments/900001/remove", {"reason": "Off topic"})
    statuses = [client.get("/comments/900001/history").status for client in (ann, cyd, bob, guest)]
    assert statuses == [200, 200, 404, 404]
    cyd.get(THREAD)
    cyd.press("Delete comment")
    assert ann.get("/comments/900001/history").status == 404 and not db.find("revisions", comment_id=900_001)
