"""What goes wrong on a code host when several people work at once, or on a small screen. In real Chromium."""

import gymnasium as gym
import pytest

from support import code_host
from support.code_host import DOING, OPEN, OPEN_ID, SECRET, USERS, commit_as
from support.playing import double_click, errand_at, evaluate, play_errand
from support.site_client import Client
from webenv.actions import Goto
from webenv.solution import containing
from webenv_sites.gitlab import SITE

HOME = "http://gitlab.test"
ISSUE = f"{OPEN}/-/issues/1"
REQUEST = f"{OPEN}/-/merge_requests/1"


class Browser:
    def __init__(self, env):
        self.env = env

    def play(self, role, path, steps, plant=lambda db: None):
        """Takes the steps from a page, as the planted user with this role, and returns the database."""

        def planted(db):
            code_host.plant(db)
            plant(db)

        errand = errand_at(HOME + path, plant=planted, user=f"t.{role}")
        return play_errand(self.env, errand, steps).after["gitlab"]

    def colleague(self, role):
        """Someone else, who is at work in the same world."""
        return Client(SITE, self.env.unwrapped.instance.world, f"t.{role}")

    def evaluate(self, script):
        return evaluate(self.env, script)

    def double_click(self, selector):
        return double_click(self.env, selector)


def browser_of(size):
    with gym.make("webenv/Task-v0", task=errand_at(HOME), viewport=size, max_steps=60) as env:
        yield Browser(env)


@pytest.fixture(scope="module")
def browser():
    yield from browser_of((1280, 1000))


@pytest.fixture(scope="module")
def phone():
    yield from browser_of((390, 844))


def add_threads(db):
    for line, text in ((1, "one"), (3, "three")):
        where = {"merge_request_id": OPEN_ID, "created_at": "2025-06-17 09:00:00"}
        thread_id = db.insert("threads", path="docs/poem.txt", old_line=line, new_line=line, line_text=text, **where)
        db.insert("comments", thread_id=thread_id, author_id=USERS["t.guest"], body="Why?", **where)


def typed(page, label):
    return [box.states.get("value", "") for box in page.all("textbox", label)]


def test_a_double_click_creates_one_issue_and_one_comment(browser):
    def steps(page):
        yield page.fill("Title", "Only once")
        yield browser.double_click("main .actions button")
        yield page.fill("Add a comment", "Also once")
        yield browser.double_click(".markdown-editor + button")

    db = browser.play("guest", f"{OPEN}/-/issues/new", steps)
    assert (len(db.find("issues", title="Only once")), len(db.find("comments", body="Also once"))) == (1, 1)


def test_a_double_click_replies_to_a_thread_once(browser):
    def steps(page):
        yield page.fill("Your reply", "Just because")
        yield browser.double_click(".thread .primary")

    assert len(browser.play("owner", REQUEST, steps, add_threads).find("comments", body="Just because")) == 1


def test_saving_the_edit_form_keeps_a_label_that_was_added_meanwhile(browser):
    def steps(page):
        browser.colleague("reporter").post(f"{ISSUE}/set/labels", {"labels": [OPEN_ID, DOING]})
        yield page.fill("Title", "Quokka falls over")
        yield page.click("button", "Save changes")

    db = browser.play("owner", f"{ISSUE}/edit", steps)
    assert db.find("issues", id=OPEN_ID)[0].title == "Quokka falls over"
    assert db.column("SELECT label_id FROM issue_labels WHERE issue_id = ? ORDER BY 1", OPEN_ID) == [OPEN_ID, DOING]


def test_a_fork_of_a_private_project_cannot_be_made_public(browser):
    def steps(page):
        yield page.click("button", "Fork project")
        yield page.click("link", "Settings")
        yield page.click("radio", "Public")
        yield page.click("button", "Save changes")
        assert "The original is private" in page.text

    db = browser.play("guest", f"{SECRET}/-/forks/new", steps)
    assert db.find("projects", path="t.guest/zyzzy")[0].visibility == "private"


def test_a_maintainer_cannot_clear_their_own_expiry(browser):
    key = {"project_id": OPEN_ID, "user_id": USERS["t.maintainer"]}

    def steps(page):
        assert page.has("button", "Edit date: @t.guest") and not page.has("button", "Edit date: @t.maintainer")
        # The row offers no editor, so this posts what one would.
        address = f"{OPEN}/-/project_members/t.maintainer/expiry"
        browser.evaluate(f"void request('{address}', {{expires_on: ''}}).then((reply) => toast(reply.error))")
        yield page.hover("link", "Members")
        assert "You cannot change the expiration date of your own access." in page.text

    def expiring(db):
        db.update("project_members", key, expires_on="2025-07-01")

    db = browser.play("maintainer", f"{OPEN}/-/project_members", steps, expiring)
    assert db.find("project_members", **key)[0].expires_on == "2025-07-01"


def test_a_commit_that_came_after_the_page_is_not_merged_unseen(browser):
    def steps(page):
        commit_as(browser.colleague("developer"), "fix/two", "Slipped in")
        yield page.click("button", "Merge")
        assert "Nothing was merged: the source branch has changed" in page.text and "Slipped in" in page.text
        yield page.click("button", "Merge")

    assert browser.play("owner", REQUEST, steps).find("merge_requests", id=OPEN_ID)[0].state == "merged"


def test_resolving_a_thread_keeps_all_that_was_typed(browser):
    def steps(page):
        for place, text in enumerate(("First draft", "Second draft")):
            yield page.type(page.all("textbox", "Your reply")[place], text=text)
        yield page.click("generic", "2 + 2")
        assert browser.evaluate("document.activeElement.matches('.added + form textarea')")
        yield page.fill("Comment on this line", "Third draft")
        yield page.click("button", "Resolve thread")
        assert page.has("button", "Reopen thread") and typed(page, "Your reply") == ["First draft", "Second draft"]
        assert browser.evaluate("document.querySelector('.added + form').body.value") == "Third draft"
        yield page.click("button", "Start thread")
        assert typed(page, "Your reply") == ["First draft", "", "Second draft"]
        yield page.click("button", "Reply")
        assert typed(page, "Your reply") == ["", "", "Second draft"]

    db = browser.play("owner", f"{REQUEST}/diffs", steps, add_threads)
    assert db.find("comments", body="First draft") and db.find("threads", merge_request_id=OPEN_ID, line_text="2")


def test_saving_one_field_of_the_sidebar_keeps_what_is_entered_in_others(browser):
    def steps(page):
        yield page.click("button", "Edit due date")
        yield page.fill("Due date", "2025-08-01")
        yield page.click("button", "Edit assignees")
        yield page.click("checkbox", "Tess Guest @t.guest")
        yield page.click("button", "Assign yourself")
        yield page.click("button", "Save assignees")
        assert typed(page, "Due date") == ["2025-08-01"] and not page.has("button", "Save assignees")
        yield page.click("button", "Save due date")

    db = browser.play("owner", ISSUE, steps)
    assert db.find("issues", id=OPEN_ID)[0].due_date == "2025-08-01"
    assert len(db.find("issue_assignees", issue_id=OPEN_ID)) == 2


@pytest.mark.parametrize("name", ["label_name", "milestone_title", "assignee_username", "author_username"])
def test_a_filter_on_an_unknown_name_finds_nothing_and_says_why(browser, name):
    def steps(page):
        for _ in range(2):
            assert "matches “nosuch”" in page.text and not page.has("article")
            yield page.click("link", "All 0")
        yield page.click("link", "Clear filters")
        assert page.has("link", "Quokka crashes")

    browser.play("guest", f"{OPEN}/-/issues?{name}=nosuch", steps)


def test_markdown_is_previewed_and_then_sent_as_it_was_typed(browser):
    def steps(page):
        yield page.fill("Add a comment", "**See** #2 <script>")
        yield page.click("button", "Preview: comment")
        preview = page.find("region", "Preview of comment")
        assert page.has("link", "#2", within=preview) and page.has(None, containing("<script>"), within=preview)
        assert not page.has("textbox", "Add a comment")
        yield page.click("button", "Continue editing: comment")
        assert typed(page, "Add a comment") == ["**See** #2 <script>"]
        yield page.click("button", "Preview: comment")
        yield page.click("button", "Comment")

    assert browser.play("guest", ISSUE, steps).find("comments", body="**See** #2 <script>")


def test_a_thread_that_was_cancelled_in_its_preview_starts_again_with_an_empty_box(browser):
    def steps(page):
        yield page.click("generic", "2 + 2")
        yield page.fill("Comment on this line", "Never mind")
        yield page.click("button", "Preview: new thread")
        yield page.click("button", "Cancel")
        yield page.click("generic", "2 + 2")
        assert typed(page, "Comment on this line") == [""] and "Never mind" not in page.text

    browser.play("guest", f"{REQUEST}/diffs", steps)


UNREADABLE = """(() => {
  const isSqueezed = (text) => text.textContent.trim().length > 12 && text.checkVisibility()
    && text.offsetWidth < 90 && text.offsetHeight > 60;
  const squeezed = [...document.querySelectorAll("main :is(h1, p)")].filter(isSqueezed).map((text) => text.textContent);
  return document.documentElement.scrollWidth > innerWidth ? ["The page is too wide.", ...squeezed] : squeezed;
})()"""


def test_pages_are_readable_on_a_phone(phone):
    in_project = "issues issues/1 issues/new boards labels milestones milestones/1 merge_requests/1 project_members"
    in_project += " merge_requests/1/diffs branches commits/main commit/main graphs/main blob/main/README.md new/main"
    elsewhere = "/explore /t.owner /dashboard/todos /dashboard/activity /-/profile /-/profile/emails /projects/new"
    paths = [OPEN, *(f"{OPEN}/-/{page}" for page in in_project.split()), *elsewhere.split()]
    found = {}

    def steps(page):
        for path in paths:
            yield Goto(HOME + path)
            found[path] = phone.evaluate(UNREADABLE)

    phone.play("owner", "/help", steps, add_threads)
    assert found == {path: [] for path in paths}
