"""Pushes and edits in the timeline, stale approvals, and closing by reference."""

import pytest

from support.code_host import OPEN, OPEN_ID, POEM, SECRET_ID, commit_as
from support.site_rows import written
from webenv_sites.gitlab.references import closed_numbers

ISSUE = f"{OPEN}/-/issues/1"
REQUEST = f"{OPEN}/-/merge_requests/1"


def notes(page):
    """The site's own notes, without their times."""
    return [text.partition(" · ")[0] for text in page.texts(".event > p:first-child")]


def states(db):
    return db.column("SELECT state FROM issues WHERE project_id IN (?, ?) ORDER BY id", OPEN_ID, SECRET_ID)


def test_a_push_shows_in_the_merge_request_of_its_branch_only(visitor):
    developer = visitor("developer")
    commit_as(developer, "clash", "Elsewhere")
    commit_as(developer, "fix/two", "Add <a> note")
    page = developer.get(REQUEST)
    assert notes(page) == ["Tess Developer added 1 commit"]
    assert developer.get(page.page.select_one(".event a")["href"]).texts("h1") == ["Add <a> note"]
    assert "added_commits" not in developer.get(f"{OPEN}/activity").text


def test_edits_of_a_title_and_a_description_keep_what_was_there(visitor, world):
    owner = visitor("owner")
    for fields in ({"description": "Kept\nOld <b>"}, {"title": "<i>New</i>", "description": "Kept\nNew"}):
        owner.get(f"{ISSUE}/edit")
        page = owner.press("Save changes", fields)
    assert notes(page)[1] == "Tess Owner changed the title from “Quokka crashes” to “<i>New</i>”"
    assert page.texts(".event:last-child .line") == ["Kept", "- Old <b>", "+ New"]
    assert written(world) == ["updated issues.title+description"]


def test_an_edited_comment_lists_its_earlier_versions_with_their_times(visitor, world):
    owner = visitor("owner")
    for body in ("Second", "Third"):
        world.clock.steps += 6
        owner.get(f"{ISSUE}/comments/{OPEN_ID}/edit")
        page = owner.press("Save comment", body=body)
    assert page.texts(".note .prose") == ["Quokka remark", "Second", "Third"]
    assert [text[-7:] for text in page.texts(".versions .small-print")] == ["9:00 AM", "9:01 AM"]
    assert "edited Jun 17, 2025, 9:02 AM" in page.text and written(world) == ["updated comments.body"]


def test_an_approval_goes_stale_with_a_push_and_then_does_not_count(visitor, db, world):
    db.update("projects", OPEN_ID, approvals_required=1)
    owner = visitor("owner", REQUEST)
    assert "it needs 1 more approval" in owner.last.text
    developer = visitor("developer", REQUEST)
    assert "Ready to merge" in developer.press("Approve").text
    commit_as(owner, "fix/two", "One more thing")
    assert "Stale, since commits were added afterwards: Tess Developer" in owner.get(REQUEST).text
    sha = db.value("SELECT commit_id FROM branches WHERE project_id = ? AND name = 'fix/two'", OPEN_ID)
    assert "needs 1 more" in owner.post(f"{REQUEST}/merge", {"sha": sha}).toasts[0]
    developer.get(REQUEST)
    assert "Stale" not in developer.press("Approve").text
    owner.get(REQUEST)
    assert "Approved by Tess Developer" in owner.press("Merge").text and "Merged by" in owner.last.text


def test_a_commit_that_was_not_on_the_page_is_not_approved(visitor, db):
    developer = visitor("developer", REQUEST)
    commit_as(visitor("owner"), "fix/two", "Unseen")
    assert "Nothing was approved" in developer.press("Approve").toasts[0]
    assert not db.find("approvals", merge_request_id=OPEN_ID)


def test_a_maintainer_sets_how_many_approvals_are_required(visitor, world):
    visitor("maintainer", f"{OPEN}/edit").press("Save changes", approvals_required=2)
    assert "it needs 2 more approvals" in visitor("owner", REQUEST).last.text
    assert written(world) == ["updated projects.approvals_required"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Closes #1", {1}),
        ("this FIXES: #1, #2 and #3. See #4", {1, 2, 3}),
        ("Resolved issue #7\nimplements #8", {7, 8}),
        ("A fix for #1, related to #2", set()),
        ("Prefixes #1; closes !2; closes #3rd; closes other/place#4", set()),
        ("Write `Closes #1`, or\n```\nfixes #2\n```", set()),
        ("Closes\n#1", set()),
    ],
)
def test_which_words_close_an_issue(text, numbers):
    assert closed_numbers(text) == numbers


def test_a_commit_on_main_closes_what_it_says_and_mentions_the_rest(visitor, db):
    owner = visitor("owner")
    commit_as(owner, "main", "Mend it\n\nFixes #1 and #99. See #2 and !1.")
    assert states(db) == ["closed", "opened", "opened"]
    sha = db.value("SELECT substr(commit_id, 1, 8) FROM branches WHERE project_id = ? AND name = 'main'", OPEN_ID)
    assert notes(owner.get(ISSUE))[-1] == f"Tess Owner closed this issue with commit {sha}"
    for page in (f"{OPEN}/-/issues/2", REQUEST):
        assert notes(owner.get(page)) == [f"Tess Owner mentioned this in commit {sha}"]
    assert owner.get(f"{OPEN}/-/commit/main").texts(".lines a") == ["#1", "#2", "!1"]


def test_a_merge_closes_what_its_description_and_its_commits_say(visitor, db):
    owner = visitor("owner", f"{REQUEST}/edit")
    owner.press("Save changes", description="Closes #2")
    commit_as(owner, "fix/two", "Resolves #1")
    assert states(db) == ["opened"] * 3
    assert owner.get(REQUEST).texts(".closes a") == ["#1 Quokka crashes", "#2 Unlabelled wish"]
    assert owner.press("Merge").texts(".closes") == ["It closed #1 Quokka crashes", "It closed #2 Unlabelled wish"]
    assert states(db) == ["closed", "opened", "closed"]
    page = owner.get(ISSUE)
    assert notes(page)[-1] == "Tess Owner closed this issue with merge request !1"
    assert page.texts(".linked p") == ["Merged !1 Quokka fix"]


def test_a_merge_into_another_branch_closes_nothing_and_is_a_push_to_that(visitor, db):
    owner = visitor("owner", f"{OPEN}/-/edit/main/docs/poem.txt")
    owner.press("Commit changes", content=f"{POEM}seven\n", message="Closes #1", branch="seven")
    owner.get(f"{OPEN}/-/merge_requests/new?source_branch=seven&target_branch=fix/two")
    assert owner.press("Create merge request").texts(".closes") == []
    owner.press("Merge")
    assert states(db) == ["opened"] * 3
    assert notes(owner.get(REQUEST)) == ["Tess Owner added 2 commits"]
    assert owner.last.texts(".closes a") == ["#1 Quokka crashes"]


def test_a_comment_only_mentions_and_does_so_once(visitor, world):
    guest = visitor("guest", f"{OPEN}/-/issues/2")
    for _ in range(2):
        page = guest.press("Comment", body="Closes #1, unlike #2")
    assert notes(page) == [] and notes(guest.get(ISSUE)) == ["Tess Guest mentioned this in issue #2"]
    assert written(world) == ["inserted comments"] * 2
    visitor("owner").post(f"{OPEN}/-/issues/2/delete")
    assert guest.get(ISSUE).page.select(".event a") == []


def test_a_preview_renders_as_a_comment_does_and_writes_nothing(visitor, world):
    guest = visitor("guest")

    def preview(text):
        return guest.post(f"{OPEN}/-/preview_markdown", {"text": text}, headers={"accept": "application/json"}).json

    assert preview("**#1** <img>")["html"] == f'<p><strong><a href="{ISSUE}">#1</a></strong> &lt;img&gt;</p>\n'
    assert "at most 20,000" in preview("x" * 20_001)["error"]
    assert not written(world)


def test_every_box_for_markdown_has_a_preview(visitor):
    owner = visitor("owner")
    owner.post(f"{REQUEST}/threads", {"path": "docs/poem.txt", "line": ":2", "body": "Why?"})
    pages = "issues/new issues/1 issues/1/edit merge_requests/1 merge_requests/1/diffs merge_requests/1/edit"
    pages += f" merge_requests/new?source_branch=clash issues/1/comments/{OPEN_ID}/edit"
    pages += " milestones/new milestones/1/edit"
    for address in pages.split():
        page = owner.get(f"{OPEN}/-/{address}").page
        assert len(page.select(".markdown-editor textarea")) == len(page.select("textarea")) > 0, address
