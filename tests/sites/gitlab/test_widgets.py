"""The code host's scripts, in real Chromium and through the public actions."""

import gymnasium as gym
import pytest

from support import code_host
from support.code_host import DOING, OPEN, OPEN_ID, USERS, file_at
from support.playing import errand_at, play_errand
from webenv.solution import containing


@pytest.fixture(scope="module")
def play():
    """Plays a solution as the owner, from a page of the public project, and returns the database."""
    with gym.make("webenv/Task-v0", task=_errand(""), max_steps=40) as env:
        yield lambda path, steps: play_errand(env, _errand(path), steps).after["gitlab"]


def _errand(path):
    return errand_at(f"http://gitlab.test{OPEN}{path}", plant=code_host.plant, user="t.owner")


def test_the_sidebar_saves_in_place(play):
    def steps(page):
        yield page.fill("Add a comment", "Half written")
        yield page.click("button", "Assign yourself")
        yield page.click("button", "Edit assignees")
        yield page.type("textbox", "Search assignees", text="guest", enter=True)
        assert [box.name for box in page.all("checkbox")] == ["Tess Guest @t.guest", "Tess Owner @t.owner"]
        yield page.click("checkbox", "Tess Guest @t.guest")
        yield page.click("button", "Save assignees")
        yield page.click("button", "Edit due date")
        yield page.type("textbox", "Due date", text="soon", enter=True)
        assert "Enter a date as" in page.text and "'soon'" in page.text
        assert "assigned to @t.guest" in page.text and "Half written" in page.text

    assert len(play("/-/issues/1", steps).find("issue_assignees", issue_id=OPEN_ID)) == 2


def test_a_card_is_dragged_to_another_list(play):
    def steps(page):
        yield page.drag(page.find("article", "Card #1"), page.find("region", "List: doing"))
        assert page.has("article", "Card #1", within=page.find("region", "List: doing"))
        yield page.drag(page.find("link", "Unlabelled wish"), page.find("region", "List: Closed"))
        assert page.has("heading", "Closed 1")

    assert play("/-/boards", steps).find("issue_labels", issue_id=OPEN_ID, label_id=DOING)


def test_the_invite_dialog_collects_people_and_comes_back_when_refused(play):
    def steps(page):
        yield page.click("button", "Invite members")
        yield page.type("combobox", "People", text="tess outs")
        yield page.click("option", "Tess Outsider @t.outsider")
        yield page.type("combobox", "People", text="no.such", enter=True)
        assert page.has("button", "Remove t.outsider") and page.has("button", "Remove no.such")
        yield page.select("Role", "Reporter")
        yield page.click("button", "Invite")
        assert "No user matches" in page.text
        yield page.type("combobox", "People", text="t.outsider", enter=True)
        yield page.click("button", "Invite")
        yield page.select("Role of @t.guest", "Developer")

    db = play("/-/project_members", steps)
    roles = {row.user_id: row.role for row in db.find("project_members", project_id=OPEN_ID)}
    assert (roles[USERS["t.outsider"]], roles[USERS["t.guest"]]) == ("reporter", "developer")


def test_a_click_on_a_line_starts_a_thread(play):
    def steps(page):
        yield page.click("generic", "2 - two")
        yield page.fill("Comment on this line", "Keep this.")
        yield page.click("button", "Start thread")
        yield page.click("button", "Resolve thread")
        yield page.click("generic", "3 three")
        assert page.has("button", "Reopen thread") and page.has("textbox", "Comment on this line")

    (thread,) = play("/-/merge_requests/1/diffs", steps).find("threads", merge_request_id=OPEN_ID)
    assert (thread.old_line, thread.new_line, thread.line_text) == (2, None, "two")


def test_a_licence_template_fills_the_editor(play):
    def steps(page):
        yield page.click("button", "Clone")
        assert "git@gitlab.test:t.owner/quokka.git" in page.text
        yield page.click("button", "Clone")
        yield page.select("Switch branch", "fix/two")
        yield page.click("link", "New file")
        yield page.select("License template", "MIT License")
        yield page.click("button", "Commit changes")
        yield page.click("link", "quokka")
        yield page.type("combobox", "Find file", text="poem")
        yield page.click("option", containing("poem.txt"))
        assert page.url.endswith("/blob/fix/two/docs/poem.txt")

    assert file_at(play("", steps), "fix/two", "LICENSE").startswith(b"MIT License\n\nCopyright (c) 2025 Tess Owner")
