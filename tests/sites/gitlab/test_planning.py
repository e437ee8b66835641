"""Issues, their lists, the board, milestones and to-dos."""

import pytest

from support.code_host import DOING, OPEN, OPEN_ID, SECRET, SECRET_ID, USERS
from support.site_rows import written

ISSUES = f"{OPEN}/-/issues"


def titles(reply):
    return reply.texts(".entry .title")


def test_a_new_issue_has_all_that_was_entered(visitor, db):
    reporter = visitor("reporter", f"{ISSUES}/new")
    planning = {"assignees": USERS["t.guest"], "labels": [OPEN_ID, DOING], "milestone_id": OPEN_ID}
    page = reporter.press("Create issue", title="<b>Slow</b>", due_date="7/4/2025", **planning)
    assert page.address == f"{ISSUES}/3" and page.texts("h1") == ["<b>Slow</b>"]
    assert page.texts("#facts a") == ["Tess Guest", "bug", "doing", "Quokka 1.0"]
    assert db.find("issues", project_id=OPEN_ID, number=3)[0].due_date == "2025-07-04"
    assert titles(visitor("guest", "/dashboard/todos").last) == ["<b>Slow</b>"]


def test_a_refused_issue_keeps_what_was_typed(visitor, world):
    reporter = visitor("reporter", f"{ISSUES}/new")
    page = reporter.press("Create issue", description="Details", due_date="soon", assignees=USERS["t.outsider"])
    assert set(page.errors) == {"title", "due_date", "assignees"} and page.texts("textarea") == ["Details"]
    assert not written(world)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("label_name=None", ["Unlabelled wish"]),
        ("label_name=bug", ["Quokka crashes"]),
        ("label_name=bug&label_name=doing", []),
        ("search=crash", ["Quokka crashes"]),
        ("search=%232", ["Unlabelled wish"]),
        ("author_username=t.guest", ["Unlabelled wish"]),
        ("author_username=nobody-at-all", []),
        ("assignee_username=Any", []),
        ("assignee_username=nobody-at-all", []),
        ("label_name=nosuch", []),
        ("label_name=bug&label_name=nosuch", []),
        ("milestone_title=nosuch", []),
        ("state=closed", []),
        ("milestone_title=None&sort=title_asc", ["Quokka crashes", "Unlabelled wish"]),
    ],
)
def test_filters(visitor, query, found):
    page = visitor(None, f"{ISSUES}?{query}").last
    assert titles(page) == found and page.address == f"{ISSUES}?{query}"


def test_near_matches_come_apart_and_are_not_counted(visitor):
    client = visitor("guest")
    for address in (f"{ISSUES}?search=quokka+chrashes", "/search?search=quokka+chrashes&scope=issues"):
        page = client.get(address)
        assert page.texts(".near .title")[0] == "Quokka crashes" and set(page.texts(".tabs .count")) == {"0"}
        assert titles(client.get(page.page.select_one(".near > p a")["href"]))[0] == "Quokka crashes"
    assert client.get(f"{ISSUES}?search=quokka+wish").texts(".near .title") != []
    assert client.get(f"{ISSUES}?search=quokka+wish&label_name=bug").texts(".near .title") == ["Quokka crashes"]
    assert client.get(f"{ISSUES}?search=quokka+wish&state=closed").texts(".near") == []
    assert client.get("/search?search=quokak").texts(".near .title") == ["Tess Owner / Quokka"]


def test_a_list_has_one_address(visitor):
    client = visitor("guest", "/T.Owner/QUOKKA/-/issues/?state=opened&x=1")
    assert client.last.address == ISSUES
    page = client.press("Apply", author_username="tess owner", assignee_username="none", label_name=["BUG", ""])
    assert page.address == f"{ISSUES}?author_username=t.owner&assignee_username=None&label_name=bug"


def test_changes_that_are_undone_leave_nothing(visitor, world):
    reporter = visitor("reporter", f"{ISSUES}/1")
    reporter.press("Assign yourself")
    reporter.press("Save due date", due_date="2025-08-01")
    reporter.press("Save labels", labels=[DOING])
    reporter.press("Comment", body="Hm")
    reporter.press("Close issue")
    assert len(written(world)) == 5
    reporter.press("Reopen issue")
    reporter.press("Save assignees", assignees=[])
    reporter.press("Save due date", due_date="")
    reporter.press("Save labels", labels=[OPEN_ID])
    reporter.press("Delete comment")
    assert not written(world)


def test_an_edit_writes_only_what_was_changed(visitor, world):
    visitor("owner", f"{ISSUES}/1/edit").press("Save changes", title="Renamed")
    assert written(world) == ["updated issues.title"]


def test_authors_change_only_their_own(visitor):
    guest = visitor("guest", f"{ISSUES}/2")
    assert "Reopen issue" in guest.press("Close issue").text
    assert guest.get(f"{ISSUES}/1/edit").status == guest.get(f"{ISSUES}/1/comments/{OPEN_ID}/edit").status == 403


def test_comments_link_what_exists_and_keep_markup_as_text(visitor):
    body = "@t.guest, @no.such: see #2, #99, !1, `#2` <script>x</script> [j](javascript:x)"
    note = visitor("outsider", f"{ISSUES}/1").press("Comment", body=body).page.select(".note .prose")[-1]
    assert [link["href"] for link in note.select("a")] == ["/t.guest", f"{ISSUES}/2", f"{OPEN}/-/merge_requests/1"]
    assert "<script>x</script>" in note.get_text()


def test_a_mention_tells_only_those_who_may_look(visitor, db):
    visitor("owner", f"{SECRET}/-/issues/1").press("Comment", body="@t.guest @t.outsider @t.owner")
    assert db.column("SELECT user_id FROM todos WHERE author_id = ?", USERS["t.owner"]) == [USERS["t.guest"]]


def test_to_dos_are_finished_by_their_user_alone(visitor, db, world):
    for number in (1, 2):
        visitor("owner", f"{ISSUES}/{number}").press("Comment", body="@t.guest")
    todo = db.find("todos", user_id=USERS["t.guest"])[0]
    assert visitor("owner").post(f"/dashboard/todos/{todo.id}/done").status == 404
    guest = visitor("guest", "/dashboard/todos")
    assert titles(guest.press("Mark as done: t.owner/quokka#1")) == ["Unlabelled wish"]
    guest.get("/dashboard/todos?reason=assigned")
    assert guest.post(guest.last.address).toasts == ["0 to-dos marked as done."]
    guest.get("/dashboard/todos")
    assert guest.press("Mark all as done").toasts == ["1 to-do marked as done."]
    guest.get("/dashboard/todos?state=done")
    assert titles(guest.press("Add back: t.owner/quokka#1")) == ["Unlabelled wish"]


def test_bulk_edit(visitor, world):
    reporter = visitor("reporter", ISSUES)
    assert reporter.press("Update selected", add_label=DOING).errors and not written(world)
    reporter.press("Update selected", numbers=[1, 2], add_label=DOING, remove_label=OPEN_ID)
    assert written(world) == ["deleted issue_labels", "inserted issue_labels", "inserted issue_labels"]


def test_moving_a_card_changes_its_label_or_its_state(visitor, world):
    reporter = visitor("reporter", f"{OPEN}/-/boards")

    def move(source, target):
        reporter.post(f"{OPEN}/-/boards/move/1", {"source": source, "target": target})
        return written(world)

    assert move("open", DOING) == ["inserted issue_labels"]
    assert reporter.last.texts(".list h2") == ["Open 1", "doing 1", "Closed 0"]
    assert move(DOING, "closed") == ["inserted issue_labels", "updated issues.state"]
    assert move("closed", "open") == []


@pytest.mark.parametrize("label", ["", DOING, SECRET_ID, "9" * 30])
def test_a_new_list_needs_an_unlisted_label_of_the_project(visitor, world, label):
    reporter = visitor("reporter", f"{OPEN}/-/boards?search=crashes")
    refused = reporter.press("Add list", label=label)
    assert (list(refused.errors), refused.address, written(world)) == (["label"], f"{OPEN}/-/boards?search=crashes", [])
    assert reporter.press("Add list", label=OPEN_ID).texts(".list h2") == ["Open 0", "doing 0", "bug 1", "Closed 0"]


def test_labels_that_differ_in_letter_case_alone_filter_apart(visitor, db):
    for name, issue_id in (("Été", OPEN_ID), ("été", 900_301)):
        label_id = db.insert("labels", project_id=OPEN_ID, name=name, color="#000000")
        db.insert("issue_labels", issue_id=issue_id, label_id=label_id)
    found = [visitor("guest").get(f"{OPEN}/-/issues?label_name={name}").texts(".title") for name in ("Été", "été")]
    assert found == [["Quokka crashes"], ["Unlabelled wish"]]


def test_marking_the_to_dos_of_a_lost_project_leaves_the_others(visitor, db, world):
    for project in (OPEN, SECRET):
        visitor("owner").post(f"{project}/-/issues/1/set/assignees", {"assignees": USERS["t.guest"]})
    guest = visitor("guest", f"/dashboard/todos?project={SECRET[1:]}")
    db.delete("project_members", project_id=SECRET_ID)
    world.take_writes()
    assert "nothing was marked" in guest.press("Mark all as done").toasts[0] and not world.take_writes()


def test_milestones_need_a_free_title_and_dates_in_order(visitor, world):
    reporter = visitor("reporter", f"{OPEN}/-/milestones/new")
    page = reporter.press("Create milestone", title="quokka 1.0", start_date="2025-08-02", due_date="2025-08-01")
    assert set(page.errors) == {"title", "due_date"} and not written(world)
    page = reporter.press("Create milestone", title="Summer", due_date="2025-08-20")
    assert page.address == f"{OPEN}/-/milestones/2" and "Starts Aug 2, 2025 · due Aug 20, 2025" in page.text


def test_labels_need_a_free_name_and_a_colour(visitor, db):
    reporter = visitor("reporter", f"{OPEN}/-/labels/new")
    assert set(reporter.press("Create label", name="none", color="red;x:y").errors) == {"name", "color"}
    assert set(reporter.press("Create label", name="BUG", color="ABCDEF").errors) == {"name"}
    reporter.press("Create label", name="idea")
    assert db.find("labels", project_id=OPEN_ID, name="idea")[0].color == "#abcdef"
