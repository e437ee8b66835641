"""Files, commits, branches and merge requests."""

import re
from io import BytesIO

import pytest
from PIL import ImageFont

from support.code_host import OPEN, OPEN_ID, POEM, USERS, file_at
from support.site_rows import written
from webenv_sites.gitlab.git import Repository

REQUEST = f"{OPEN}/-/merge_requests/1"
EDIT = f"{OPEN}/-/edit/main/docs/poem.txt"


def test_a_readme_links_to_the_files_that_exist(visitor):
    links = visitor(None, OPEN).last.page.select(".prose a")
    assert [link["href"] for link in links] == [f"{OPEN}/-/blob/main/docs/poem.txt"]


def test_the_editor_commits_text_exactly(visitor, db, world):
    owner = visitor("owner", EDIT)
    assert "Nothing was changed" in owner.press("Commit changes").errors["content"]
    page = owner.press("Commit changes", content="\r\n  <b>one</b> \r\n", message="Shorten")
    assert file_at(db, "main", "docs/poem.txt") == b"\n  <b>one</b> \n"
    assert "Shorten Tess Owner authored" in page.text and written(world) == ["updated branches.commit_id"]
    assert owner.get(f"{OPEN}/-/raw/main/docs/poem.txt").headers["content-type"].startswith("text/plain")
    assert "+ <b>one</b>" in owner.get(f"{OPEN}/-/commit/main").text


def test_the_editor_keeps_windows_line_ends(visitor, db):
    owner = visitor("owner", f"{OPEN}/-/upload/main/docs")
    owner.press("Commit changes", file=("poem.txt", b"a\r\nb\r\n"))
    owner.get(EDIT)
    owner.press("Commit changes", content="a\r\nc\r\n")
    assert file_at(db, "main", "docs/poem.txt") == b"a\r\nc\r\n"


def test_the_editor_warns_before_overwriting_a_newer_commit(visitor, db):
    first, second = visitor("owner", EDIT), visitor("maintainer", EDIT)
    first.press("Commit changes", content="first")
    assert "changed since" in second.press("Commit changes", content="second").errors["content"]
    second.press("Commit changes")
    assert file_at(db, "main", "docs/poem.txt") == b"second"


def test_a_developer_must_branch_off_a_protected_branch(visitor, db):
    developer = visitor("developer", EDIT)
    assert "Only maintainers" in developer.press("Commit changes", content="mine", branch="main").errors["branch"]
    assert "already exists" in developer.press("Commit changes", branch="clash").errors["branch"]
    developer.press("Commit changes", branch="idea/#1")
    assert developer.last.status == 200
    assert [file_at(db, branch, "docs/poem.txt") for branch in ("main", "idea/#1")] == [POEM.encode(), b"mine"]


@pytest.mark.parametrize("path", ["README.md", "docs", "../up", ".git/config", "README.md/inner", "a//b"])
def test_a_new_file_needs_a_free_and_valid_path(visitor, world, path):
    page = visitor("owner", f"{OPEN}/-/new/main").press("Commit changes", path=path, content="Kept", branch="fresh")
    assert set(page.errors) == {"path"} and page.texts(".editor") == ["Kept"] and not written(world)


def test_files_are_added_renamed_uploaded_and_deleted(visitor, db):
    owner = visitor("owner")
    for page, fields in (
        ("new_dir/main/docs", {"path": "old"}),
        ("new/main/docs/old", {"path": "a b?.txt"}),
        ("edit/main/docs/poem.txt", {"path": "verse.txt"}),
        ("delete/main/README.md", {}),
        ("upload/main", {"file": ("data.bin", b"\0\1")}),
    ):
        owner.get(f"{OPEN}/-/{page}")
        assert owner.press("Commit changes", fields).status == 200
    repository = Repository(db, OPEN_ID)
    files = {*repository.files(repository.head("main"))}
    assert files == {"docs/old/.gitkeep", "docs/old/a b?.txt", "verse.txt", "data.bin"}
    assert owner.get(f"{OPEN}/-/raw/main/data.bin").body == b"\0\1"


def test_history_filters_by_author_and_day(visitor):
    developer = visitor("developer", f"{OPEN}/-/edit/clash/README.md")
    developer.press("Commit changes", content="New", message="Reword")
    log = f"{OPEN}/-/commits/clash"
    for query, titles in (
        ("?author=t.developer@mail.example", ["Reword"]),
        ("?until=2025-06-16", ["Start Quokka"]),
        ("?since=2025-06-17&until=2025-06-17", ["Reword", "Write II"]),
        ("/docs", ["Write II", "Start Quokka"]),
    ):
        assert developer.get(log + query).texts(".entry .title") == titles
    rows = developer.get(f"{OPEN}/-/graphs/clash").texts("tr")
    assert "@t.owner 2 commits" in rows[1] and "@t.developer 1 commit" in rows[2]


@pytest.mark.parametrize(("branch", "reason"), [("main", "default"), ("fix/two", "!1")])
def test_a_branch_in_use_stays(visitor, world, branch, reason):
    assert reason in visitor("owner").post(f"{OPEN}/-/branches/delete/{branch}").toasts[0] and not written(world)


def test_a_merge_request_is_made_in_two_steps(visitor, db):
    developer = visitor("developer", f"{OPEN}/-/merge_requests/new")
    for source, problem in (("main", "different"), ("fix/two", "already open")):
        assert problem in developer.press("Compare branches and continue", source_branch=source).errors["source_branch"]
    developer.press("Compare branches and continue", source_branch="clash")
    page = developer.press("Create merge request", reviewers=USERS["t.reporter"])
    assert page.texts("h1") == ["Write II"] and developer.post(f"{page.address}/approve").status == 403
    reporter = visitor("reporter", "/dashboard/merge_requests?reviewer_username=t.reporter")
    assert reporter.last.texts(".entry .title") == ["Write II"]
    reporter.get(page.address)
    assert "Approved by Tess Reporter" in reporter.press("Approve").text


@pytest.mark.parametrize("gone", ["clash", "fix/two"])
def test_a_merge_request_whose_branch_went_meanwhile_is_refused_and_kept(visitor, db, world, gone):
    developer = visitor("developer", f"{OPEN}/-/merge_requests/new?source_branch=clash&target_branch=fix/two")
    Repository(db, OPEN_ID).delete_branch(gone)
    world.take_writes()
    reply = developer.press("Create merge request", description="Long and careful")
    assert reply.errors == {"branches": "One of the two branches does not exist."}
    assert reply.texts("textarea") == ["Long and careful"] and not world.take_writes()


def test_merging_joins_both_sides_and_keeps_the_changes_to_see(visitor, db):
    owner = visitor("owner", EDIT)
    owner.press("Commit changes", content=POEM.replace("six", "6"))
    owner.get(REQUEST)
    assert "Merged by Tess Owner" in owner.press("Merge", delete_source=True).text
    assert file_at(db, "main", "docs/poem.txt") == POEM.replace("two", "2").replace("six", "6").encode()
    assert Repository(db, OPEN_ID).head("fix/two") is None
    assert owner.get(f"{REQUEST}/diffs").texts(".added, .removed") == ["2 - two", "2 + 2"]
    assert owner.post(f"{REQUEST}/merge").toasts == ["This merge request is merged."]


def test_a_conflict_or_a_draft_is_not_merged(visitor, db):
    owner = visitor("owner", f"{REQUEST}/edit")
    owner.press("Save changes", title="Draft: Quokka fix")
    assert "draft" in owner.post(f"{REQUEST}/merge").toasts[0]
    assert "Ready to merge" in owner.press("Mark as ready").text
    owner.get(EDIT)
    owner.press("Commit changes", content=POEM.replace("two", "deux"))
    assert "conflict in docs/poem.txt" in owner.post(f"{REQUEST}/merge").toasts[0]
    assert b"deux" in file_at(db, "main", "docs/poem.txt")


def test_closing_and_reopening_leaves_nothing(visitor, world):
    owner = visitor("owner", REQUEST)
    assert "Commits 1" in owner.press("Close merge request").text
    owner.press("Reopen merge request")
    assert not written(world)


def test_a_thread_sits_on_its_line_until_that_changes(visitor, world):
    guest = visitor("guest", f"{REQUEST}/diffs")
    assert "no longer" in guest.press("Start thread", path="docs/poem.txt", line=":40", body="Hm").toasts[0]
    page = guest.press("Start thread", path="docs/poem.txt", line=":2", body="A digit?")
    assert "A digit?" in page.texts(".added + .thread")[0] and "Resolve thread" not in page.text
    owner = visitor("owner", REQUEST)
    owner.press("Reply", body="Shorter.")
    assert "Resolved by Tess Owner" in owner.press("Resolve thread").text
    owner.get(f"{OPEN}/-/edit/fix/two/docs/poem.txt")
    owner.press("Commit changes", content=POEM.replace("two", "Two"))
    assert not owner.get(f"{REQUEST}/diffs").texts(".thread") and owner.get(REQUEST).texts(".thread .line") == ["2"]
    owner.press("Delete comment")
    owner.press("Delete comment")
    assert written(world) == ["updated branches.commit_id"]


def test_code_is_set_in_a_monospace_font_that_the_site_serves(visitor):
    guest = visitor("guest", f"{OPEN}/-/blob/main/docs/poem.txt")
    styles = guest.get(guest.last.page.select_one("[rel=stylesheet]")["href"]).body.decode()
    (family,) = re.findall(r"font-family: ([^;,]+),[^;]*monospace", styles)
    (address,) = re.findall(rf"@font-face {{ font-family: {family};.*?url\((.*?)\)", styles)
    font = ImageFont.truetype(BytesIO(guest.get(address).body))
    assert font.getlength("iiii") == font.getlength("WWWW")
