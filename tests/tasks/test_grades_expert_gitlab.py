"""The code host's expert templates grade slips that were mended, courtesies and haste as a person would."""

from dataclasses import replace

import pytest

from support.attempts import attempt
from support.site_client import Client
from webenv.events import let_happen
from webenv.outcome import Outcome
from webenv.task.assessment import grade_task
from webenv_sites import mail


def project_of(tried):
    return tried.world["gitlab"].find("projects", id=min(tried.task.reads[0].ids))[0]


def comment(tried, address, text):
    tried.client.get(f"/{project_of(tried).path}/-/{address}")
    tried.client.press("Comment", body=text)


def test_a_request_to_the_wrong_branch_is_undone_by_closing_it():
    with attempt("gitlab.propose_pushed_fixes") as tried:
        requests = f"/{project_of(tried).path}/-/merge_requests"
        wanted = [(check.exact["source_branch"], check.exact["target_branch"]) for check in tried.task.checks]
        slip = next((source, "main") for source, target in wanted if target != "main")
        for source, target in (slip, *wanted):
            tried.client.get(f"{requests}/new?source_branch={source}&target_branch={target}")
            tried.client.press("Create merge request")
        tried.client.press("Assign yourself")
        comment(tried, "merge_requests/2", "Opened for a colleague who is away.")
        assert not tried.verdict().success
        tried.client.get(f"{requests}/1")
        tried.client.press("Close merge request")
        assert tried.verdict().success


def test_comments_are_free_only_in_the_errands_project():
    with attempt("gitlab.label_data_loss") as tried:
        comment(tried, "issues/1", "I have read this one.")
        assert not tried.verdict().unclaimed
        other = tried.world["gitlab"].first("SELECT * FROM projects WHERE visibility = 'public' AND last_issue_number")
        tried.client.get(f"/{other.path}/-/issues/1")
        tried.client.press("Comment", body="I have read this one.")
        assert tried.verdict().unclaimed


def test_the_reporter_answers_a_mention_elsewhere_but_not_any_comment():
    with attempt("gitlab.sort_fault_reports") as tried:
        [asks] = tried.task.events[0].on
        unclear = tried.task.checks[0].checks[0].key
        sql = "SELECT username FROM users JOIN issues ON author_id = users.id WHERE issues.id = ?"
        comment(tried, "issues/1", "Where was this?")
        assert not any(map(asks, tried.world.changes()))
        comment(tried, "issues/1", f"@{tried.world['gitlab'].value(sql, unclear)} where was your report from?")
        assert any(map(asks, tried.world.changes()))


@pytest.mark.parametrize("is_hasty", [False, True])
def test_merging_before_the_verdict_fails_even_if_the_guess_was_right(is_hasty):
    with attempt("gitlab.follow_live_review") as tried:
        first, second, _ = tried.task.checks

        def press(check, button):
            number = tried.world["gitlab"].find("merge_requests", id=check.key)[0].number
            tried.client.get(f"/{project_of(tried).path}/-/merge_requests/{number}")
            tried.client.press(button)

        if is_hasty:
            press(first.checks[0], "Merge")
        tried.world.take_writes()
        with let_happen(tried.task.events, tried.world, tried.before) as before:
            if not is_hasty:
                press(first.checks[0], "Merge")
            press(first.checks[1], "Close merge request")
            press(second.checks[0], "Merge")
            outcome = Outcome(before, tried.world, tried.world.changes(), "")
            verdict = grade_task(tried.task, replace(outcome, events={each.name: 1 for each in tried.task.events}))
        assert [finding.passed for finding in verdict.findings] == [True, True, not is_hasty]
        assert not verdict.unclaimed


@pytest.mark.parametrize("name", ["sort_fault_reports", "follow_live_review", "apply_final_rota"])
def test_events_write_nothing_once_the_project_is_deleted(name):
    with attempt(f"gitlab.{name}") as tried:
        tried.client.get(f"/{project_of(tried).path}/edit")
        tried.client.press("Delete project")
        changes = tried.world.changes()
        for event in tried.task.events:
            event.write(tried.world)
        assert tried.world.changes() == changes


def test_a_copy_of_a_mail_reaches_the_keeper_of_the_contracts_and_strangers_get_none():
    with attempt("cross.admit_contractors") as tried:
        db = tried.world["mail"]
        [asks] = tried.task.events[0].on
        clerk = tried.task.writes[0].where["everyone"]
        sender = db.value("SELECT sender FROM messages WHERE subject LIKE 'Agency people for %'")
        client = Client(mail.SITE, tried.world, tried.task.user)

        def send(to, cc=""):
            client.get("/compose")
            client.press("Send", recipients=to, cc=cc, subject="Dates", body="Does anybody know?")

        send(sender)
        assert not any(map(asks, tried.world.changes()))
        send(sender, clerk)
        assert any(map(asks, tried.world.changes()))
        assert not tried.verdict().unclaimed
        send(db.value("SELECT email FROM users WHERE username != ? ORDER BY id", tried.task.user))
        assert tried.verdict().unclaimed


@pytest.mark.parametrize(
    ("edit", "is_allowed"), [(lambda text: f"{text}\n\nAll done.", True), (lambda text: "All done.", False)]
)
def test_a_handover_plan_may_be_added_to_but_not_wiped(edit, is_allowed):
    with attempt("gitlab.finish_handover") as tried:
        db = tried.world["gitlab"]
        (plan,) = db.find("issues", **tried.task.permits[1].where)
        db.update("issues", plan.id, description=edit(plan.description))
        assert (not tried.verdict().unclaimed) == is_allowed
