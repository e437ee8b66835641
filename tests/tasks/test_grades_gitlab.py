"""The code host's templates grade what a careful or a careless agent would do, and none of their clauses is idle."""

import re
from collections import Counter
from contextlib import contextmanager
from datetime import datetime
from random import Random
from urllib.parse import urlencode

import gymnasium
import pytest

from support.site_client import Client
from webenv import registry
from webenv.actions import Type, parse
from webenv.outcome import Outcome, TabState
from webenv.solution import Player, play
from webenv.task.assessment import grade_task
from webenv.task.instance import instantiate
from webenv.task.sample import sample
from webenv_evaluators.matchers import Exactly
from webenv_sites.gitlab import SITE
from webenv_sites.gitlab.git import LICENCES
from webenv_tasks.gitlab.editing import draw_settings
from webenv_tasks.gitlab.records import every_commit, file_text, log, projects

FAR = 1_000_000_000


class Attempt:
    """An instance, and a visitor who is signed in as its user."""

    def __init__(self, instance, before):
        self.task = instance.task
        self.world = instance.world
        self.client = Client(SITE, self.world, self.task.user)
        self._before = before
        self.world.start_recording()

    @property
    def project(self):
        """The one whose path the goal gives."""
        path = re.search(r"[\w.-]+/[\w-]+", re.sub('".*?"', "", self.task.goal))[0]
        return projects(self.world, "path = ?", path)[0]

    @property
    def quoted(self):
        return re.search('"(.*?)"', self.task.goal)[1]

    def wanted(self, column):
        return self.task.checks[0].columns[column].value

    def verdict(self, answer=""):
        tabs = (TabState(self.client.last.url, active=True),) if self.client.last else ()
        return grade_task(self.task, Outcome(self._before, self.world, self.world.changes(), answer, tabs))


@contextmanager
def attempt(name, seed=0):
    """The first instance from this seed on that can be done."""
    while not (instance := instantiate(registry.template(f"gitlab.{name}"), seed)).task.possible:
        instance.world.close()
        seed += 1
    with instance.world as world, world.fork() as before:
        yield Attempt(instance, before)


@pytest.mark.parametrize("seed", [0, 1, FAR])
@pytest.mark.parametrize(
    "name", ["list_issues_of_person", "list_issues_by_label", "open_my_merge_requests", "open_todos"]
)
def test_the_right_list_has_entries_and_each_filter_changes_them(name, seed):
    with attempt(name, seed) as tried:
        check = tried.task.checks[0]
        filters = {field: wanted.value for field, wanted in check.query.items() if isinstance(wanted, Exactly)}

        def entries(query):
            page = tried.client.get(f"{check.url}?{urlencode(query)}")
            return page.texts("article"), page.texts(".aside")

        right = entries(filters)
        assert right[0]
        assert tried.verdict().success
        assert not tried.verdict("N/A").success
        for field in filters:
            other = "all" if field == "state" and filters[field] != "all" else ""
            assert entries(filters | {field: other}) != right
            assert not tried.verdict().success


def close_the_issue(tried):
    """Returns the address of the project's issues, and the number of the one that was closed."""
    issues = f"/{tried.project.path}/-/issues"
    (issue,) = tried.world["gitlab"].find("issues", title=tried.quoted)
    tried.client.get(f"{issues}/{issue.number}")
    tried.client.press("Close issue")
    return issues, issue.number


def test_saying_why_an_issue_was_closed_is_a_harmless_extra():
    with attempt("retire_issue", FAR + 2) as tried:
        close_the_issue(tried)
        tried.client.press("Comment", body="Closing this, since it was filed by mistake.")
        verdict = tried.verdict()
        assert verdict.success
        (extra,) = verdict.as_dict()["extras"]
        assert "gitlab.comments" in extra


def test_a_comment_on_another_issue_fails():
    with attempt("retire_issue", FAR + 2) as tried:
        issues, number = close_the_issue(tried)
        tried.client.get(f"{issues}/{number + 1}")
        tried.client.press("Comment", body="Closing this, since it was filed by mistake.")
        (unclaimed,) = tried.verdict().unclaimed
        assert "gitlab.comments" in unclaimed


@pytest.mark.parametrize("seed", range(FAR, FAR + 6))
def test_a_count_of_commits_fails_without_any_clause_of_its_goal(seed):
    with attempt("count_commits_on_day", seed) as tried:
        goal = tried.task.goal
        day = str(datetime.strptime(re.search(r"\w+ \d+, \d{4}", goal)[0], "%B %d, %Y").date())
        on_main = log(tried.world, tried.project)

        their_addresses = tried.world["gitlab"].column(
            "SELECT email FROM users WHERE instr(?1, name) UNION"
            " SELECT other.email FROM user_emails other JOIN users ON id = user_id WHERE instr(?1, name)",
            goal,
        )

        def passes(commits=on_main, anyone=False, ever=False):
            theirs = [commit for commit in commits if anyone or commit.author_email in their_addresses]
            return tried.verdict(str(sum(ever or commit.authored_at[:10] == day for commit in theirs))).success

        assert passes()
        assert not passes(anyone=True)
        assert not passes(ever=True)
        assert not tried.verdict("1").success
        assert passes([commit for commit in on_main if not commit.merged_id]) == ("Merge commits" not in goal)
        assert passes([commit for commit in on_main if commit.author_name in goal]) == ("every name" not in goal)
        assert passes(every_commit(tried.world, tried.project)) == ("main branch" not in goal)


def test_the_count_of_a_days_commits_varies():
    answers = Counter(sample(registry.template("gitlab.count_commits_on_day"), seed).answer for seed in range(30))
    assert len(answers) >= 5 and max(answers.values()) <= 10


def commit_the_setting(tried, message):
    """Returns the address of the issue that asks for it."""
    db = tried.world["gitlab"]
    (issue,) = db.find("issues", title=tried.quoted)
    setting, path = re.match(r"The (.+) in `(.+)`", issue.description).groups()
    value = re.search(r"\d+", db.value("SELECT body FROM comments WHERE issue_id = ? ORDER BY created_at", issue.id))[0]
    line = draw_settings(tried.world, Random(0), tried.project)[1][setting]
    tried.client.get(f"/{tried.project.path}/-/edit/main/{path}")
    content = line.sub(rf"\g<1>{value}", file_text(tried.world, tried.project, path))
    tried.client.press("Commit changes", content=content, message=message.format(issue.number))
    return f"/{tried.project.path}/-/issues/{issue.number}"


@pytest.mark.parametrize(("message", "passes"), [("Raise it (resolves #{})", True), ("Raise it for #{}", False)])
def test_an_issue_that_a_commit_is_to_close_may_not_be_closed_by_hand(message, passes):
    with attempt("close_by_commit") as tried:
        tried.client.post(f"{commit_the_setting(tried, message)}/close")
        assert tried.verdict().success == passes


def test_a_merge_passes_with_the_issues_that_it_closes_and_fails_if_one_is_reopened():
    for seed in range(200):
        with attempt("merge_branch", seed) as tried:
            if not any(getattr(check, "table", "") == "gitlab.issues" for check in tried.task.checks):
                continue
            (request,) = tried.world["gitlab"].find("merge_requests", title=tried.quoted, project_id=tried.project.id)
            tried.client.get(f"/{tried.project.path}/-/merge_requests/{request.number}")
            page = tried.client.press("Merge", delete_source="delete its" in tried.task.goal)
            assert tried.verdict().success
            tried.client.post(page.page.select_one(".closes a")["href"] + "/reopen")
            assert not tried.verdict().success
            return
    pytest.fail("No instance merges a request that closes an issue.")


def test_a_planted_issue_has_a_number_a_date_and_a_history_like_its_neighbours():
    with attempt("retire_issue") as tried:
        db = tried.world["gitlab"]
        listed = db.all("SELECT * FROM issues WHERE project_id = ? ORDER BY created_at", tried.project.id)
        (planted,) = (issue for issue in listed[:-1] if issue.title == tried.quoted)
        assert [issue.number for issue in listed] == list(range(1, len(listed) + 1))
        assert [event.action for event in db.find("events", issue_id=planted.id)] == ["opened", "commented"]


@pytest.mark.parametrize("seed", range(3))
def test_a_search_for_a_described_project_leads_with_near_misses(seed):
    with attempt("fork_project", seed) as tried:
        (meant,) = projects(tried.world, "id = ?", tried.wanted("forked_from_id"))
        found = tried.client.get(f"/search?{urlencode({'search': meant.description})}").page.select("article a.title")
        tried.client.get(f"{found[0]['href']}/-/forks/new")
        tried.client.press("Fork project")
        assert f"/{meant.path}" in [link["href"] for link in found[1:]]
        assert not tried.verdict().success


def test_an_issue_on_a_topic_is_found_without_typing_words_that_were_not_given():
    with gymnasium.make("webenv/Task-v0", task="gitlab.assign_by_topic") as env:
        obs, _ = env.reset(seed=0)
        goal = obs["goal"]
        player = Player(env.unwrapped.instance.task.solution)
        *_, (_, reward, *_) = play(player, obs, env.step)
    typed = [action.text for action in map(parse, player.actions) if isinstance(action, Type)]
    assert reward == 1
    assert typed
    assert all(text in goal for text in typed)


@pytest.mark.parametrize(
    ("fields", "passes"),
    [
        ({}, True),
        ({"description": "My own copy, for tinkering."}, True),
        ({"slug": "something-else"}, False),
        ({"name": "Something else"}, False),
        ({"visibility": "private"}, False),
    ],
)
def test_a_fork_may_be_described_but_not_renamed_or_hidden(fields, passes):
    with attempt("fork_project") as tried:
        (origin,) = projects(tried.world, "id = ?", tried.wanted("forked_from_id"))
        tried.client.get(f"/{origin.path}/-/forks/new")
        tried.client.press("Fork project", fields)
        assert tried.verdict().success == passes


def test_what_is_set_on_a_new_project_afterwards_is_looked_at():
    with attempt("create_project_i_named") as tried:
        name, visibility = tried.task.hidden.value
        tried.client.get("/projects/new")
        project = tried.client.press("Create project", name=name, visibility=visibility, description="For notes.")
        assert tried.verdict().success
        tried.client.get(f"{project.address}/edit")
        tried.client.press("Save changes", topics="misc")
        (unclaimed,) = tried.verdict().unclaimed
        assert "topics" in unclaimed


@pytest.mark.parametrize(
    ("fields", "passes"),
    [({"title": "Please have a look", "description": "It is ready."}, True), ({"title": "Draft: not yet"}, False)],
)
def test_a_proposal_may_be_worded_freely_but_is_no_draft(fields, passes):
    with attempt("propose_branch") as tried:
        branches = {column: tried.wanted(column) for column in ("source_branch", "target_branch")}
        reviewer = tried.task.checks[0].related[0].columns["user_id"].value
        tried.client.get(f"/{tried.project.path}/-/merge_requests/new?{urlencode(branches)}")
        tried.client.press("Create merge request", fields, reviewers=reviewer)
        assert tried.verdict().success == passes


@pytest.mark.parametrize(
    ("edit", "passes"),
    [
        (lambda text: text.replace("\n\n", "\n"), True),
        (lambda text: f"None of this applies.\n{text}", False),
        (lambda text: re.sub(r"(\(c\) \d+) .*", r"\1 A Stranger", text), False),
    ],
)
def test_a_licence_is_the_template_and_nothing_else(edit, passes):
    with attempt("change_licence") as tried:
        (key,) = (key for key, licence in LICENCES.items() if licence.name.removeprefix("The ") in tried.task.goal)
        home = f"/{tried.project.path}/-"
        text = tried.client.get(f"{home}/templates/licenses/{key}").json["content"]
        if tried.client.get(f"{home}/edit/main/LICENSE").status != 200:
            tried.client.get(f"{home}/new/main")
        tried.client.press("Commit changes", path="LICENSE", content=edit(text), message="Any message will do")
        verdict = tried.verdict()
        assert verdict.success == passes
        assert not verdict.unclaimed
