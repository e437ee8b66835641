"""What pages and templates may take for granted about the code host's data."""

import ast
import json
import re
import tomllib

import pytest

from support.site_rows import tables_that_another_process_builds_differently
from webenv.world import World
from webenv.world.clock import START, stamp
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.references import closed_numbers
from webenv_sites.gitlab.store import STORE

NOW = f"'{stamp(START)}'"


@pytest.fixture(scope="module")
def db():
    with World([STORE]) as world:
        yield world["gitlab"]


AT_LEAST = {
    "projects WHERE forked_from_id IS NULL": 150,
    "projects WHERE forked_from_id IS NOT NULL": 20,
    "projects WHERE visibility = 'private'": 10,
    "projects WHERE visibility = 'internal'": 10,
    "groups": 10,
    "issues": 5_000,
    "merge_requests": 1_000,
    "merge_requests WHERE state = 'opened'": 200,
    "commits": 8_000,
    "threads WHERE resolved_by_id IS NULL": 50,
    "todos WHERE id NOT IN done_todos": 500,
    "(SELECT 1 FROM users GROUP BY name HAVING count(*) > 1)": 25,
    "user_emails": 100,
    "comment_versions": 300,
    "projects WHERE approvals_required": 10,
    "events WHERE action = 'added_commits'": 300,
    "events WHERE action = 'edited' AND detail = 'title'": 200,
    "events WHERE action = 'edited' AND detail = 'description'": 200,
    "events WHERE action = 'closed' AND commit_id IS NOT NULL": 50,
    "events WHERE action = 'closed' AND detail LIKE '!%'": 50,
    "events WHERE action = 'mentioned' AND detail LIKE '#%'": 50,
    "commits WHERE author_email IN (SELECT email FROM user_emails)": 1_000,
    "commits WHERE author_email NOT IN (SELECT email FROM user_emails UNION SELECT email FROM users)": 20,
    "approvals a JOIN merge_requests m ON m.id = merge_request_id JOIN branches b USING (project_id)"
    " WHERE state = 'opened' AND b.name = source_branch AND b.commit_id != a.commit_id": 15,
    "issues WHERE length(title) > 90": 50,
}

IN_PRIVATE = "JOIN projects p ON p.id = project_id WHERE visibility = 'private'"
NONE = [
    f"events WHERE created_at >= {NOW}",
    f"commits WHERE authored_at >= {NOW}",
    "events e JOIN users u ON u.id = user_id WHERE e.created_at < u.created_at",
    "events e JOIN projects p ON p.id = project_id WHERE e.created_at < p.created_at",
    "events e JOIN issues i ON i.id = issue_id"
    " WHERE e.created_at NOT BETWEEN i.created_at AND iif(action = 'mentioned', 'z', ifnull(closed_at, 'z'))",
    "events e JOIN merge_requests m ON m.id = merge_request_id"
    " WHERE e.created_at NOT BETWEEN m.created_at AND iif(action = 'mentioned', 'z', ifnull(closed_at, 'z'))",
    f"comments WHERE edited_at >= {NOW} OR edited_at <= created_at",
    "user_emails JOIN users USING (email)",
    "merge_requests m JOIN projects p ON p.id = project_id WHERE state = 'merged' AND approvals_required >"
    " (SELECT count(*) FROM approvals WHERE merge_request_id = m.id AND commit_id = source_commit_id)",
    "commits c JOIN commits p ON p.id IN (c.parent_id, c.merged_id) WHERE c.authored_at <= p.authored_at",
    "issues a JOIN issues b USING (project_id) WHERE b.number = a.number + 1 AND b.created_at < a.created_at",
    "issues WHERE (state = 'closed') != (closed_at IS NOT NULL)",
    "issues i WHERE comment_count != (SELECT count(*) FROM comments WHERE issue_id = i.id)",
    "projects p WHERE star_count != (SELECT count(*) FROM stars WHERE project_id = p.id)",
    "projects p WHERE last_issue_number != (SELECT count(*) FROM issues WHERE project_id = p.id)",
    "milestones WHERE due_date < start_date",
    "(SELECT 1 FROM issues GROUP BY project_id, title HAVING count(*) > 1)",
    "(SELECT 1 FROM namespaces GROUP BY lower(path) HAVING count(*) > 1)",
    "projects p JOIN groups g ON g.id = group_id WHERE g.visibility NOT IN ('public', p.visibility)",
    f"events {IN_PRIVATE} AND (project_id, user_id) NOT IN (SELECT project_id, user_id FROM memberships)",
    f"stars {IN_PRIVATE} AND (project_id, user_id) NOT IN (SELECT project_id, user_id FROM memberships)",
    "issue_assignees JOIN issues ON id = issue_id"
    " WHERE (project_id, user_id) NOT IN (SELECT project_id, user_id FROM memberships)",
    "merge_requests WHERE state = 'opened'"
    " AND (project_id, source_branch) NOT IN (SELECT project_id, name FROM branches)",
    "merge_requests m LEFT JOIN commits c ON c.id = merge_commit_id"
    " WHERE state = 'merged' AND (c.parent_id, c.merged_id) IS NOT (target_commit_id, source_commit_id)",
]


@pytest.mark.parametrize("rows", AT_LEAST)
def test_there_are_enough(db, rows):
    assert db.value(f"SELECT count(*) FROM {rows}") >= AT_LEAST[rows]


@pytest.mark.parametrize("rows", NONE)
def test_there_are_no(db, rows):
    assert db.value(f"SELECT count(*) FROM {rows}") == 0


def test_no_text_holds_a_leftover_pattern(db):
    columns = ["title FROM issues", "description FROM issues", "description FROM merge_requests", "body FROM comments"]
    texts = [text for column in [*columns, "message FROM commits"] for text in db.column(f"SELECT {column}")]
    assert not [text for text in texts if re.search(r"[{}|]|\(n\)|@\w+@", text)]


def test_most_open_merge_requests_merge_and_some_conflict(db):
    conflicting = []
    for request in db.find("merge_requests", state="opened"):
        repo = Repository(db, request.project_id)
        conflicting.append(bool(repo.conflicts(repo.head(request.target_branch), repo.head(request.source_branch))))
    assert 0.1 < sum(conflicting) / len(conflicting) < 0.4


def test_threads_sit_on_lines_of_the_diff(db):
    for thread in db.all("SELECT * FROM threads JOIN merge_requests m ON m.id = merge_request_id"):
        repo = Repository(db, thread.project_id)
        source = thread.source_commit_id or repo.head(thread.source_branch)
        base = repo.compare(thread.target_commit_id or repo.head(thread.target_branch), source).base
        [diff] = [diff for diff in repo.diff(base, source) if diff.path == thread.path]
        lines = [(line.old_number, line.new_number, line.text) for hunk in diff.hunks for line in hunk.lines]
        assert (thread.old_line, thread.new_line, thread.line_text) in lines


def test_what_closed_an_issue_has_the_words_for_it(db):
    closings = "SELECT * FROM events JOIN issues i ON i.id = issue_id WHERE action = 'closed'"
    for event in db.all(f"{closings} AND (detail != '' OR commit_id IS NOT NULL)"):
        repo = Repository(db, event.project_id)
        if event.commit_id:
            texts = [repo.get(event.commit_id).message]
        else:
            (request,) = db.find("merge_requests", project_id=event.project_id, number=int(event.detail[1:]))
            commits = repo.compare(request.target_commit_id, request.source_commit_id).commits
            texts = [request.description, *(commit.message for commit in commits)]
        assert event.number in closed_numbers("\n".join(texts))


def test_no_open_issue_has_been_closed_by_the_words_of_a_commit_on_main(db):
    for branch in db.all("SELECT * FROM branches JOIN projects ON id = project_id WHERE branches.name = 'main'"):
        messages = (commit.message for commit in Repository(db, branch.project_id).log(branch.commit_id))
        still_open = {issue.number for issue in db.find("issues", project_id=branch.project_id, state="opened")}
        assert not still_open & closed_numbers("\n".join(messages))


def test_files_are_valid_in_their_languages(db):
    parsers = {"py": ast.parse, "json": json.loads, "toml": tomllib.loads}
    seen = set()
    for branch in db.find("branches", name="main"):
        repo = Repository(db, branch.project_id)
        for path, blob in repo.files(branch.commit_id).items():
            text, ending = repo.objects.content(blob).decode(), path.rpartition(".")[2]
            parsers.get(ending, str)(text)
            assert not re.search(r"@\w+@", text)
            seen.add(ending)
    assert seen >= {*parsers, "ts", "go", "rs", "rb", "html", "css", "md"}


def test_another_process_builds_the_same_rows(db, tmp_path):
    assert not tables_that_another_process_builds_differently("gitlab", db, tmp_path)
