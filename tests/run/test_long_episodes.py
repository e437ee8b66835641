"""Shifts and other long episodes in runs and submissions."""

import json
import threading
import tracemalloc
from collections import deque

from support.running import BORROW, results, run
from support.serving import served_run, wait_until
from support.submitting import webenv
from webenv.env.options import Options
from webenv.results.submission import read_submission
from webenv.results.submission.pack import pack
from webenv.results.submission.plan import plan_replay
from webenv.results.submission.verification import Status, verify
from webenv.run import Limits, Result, RunFolder, Settings, dispatch, make_plan, settings
from webenv.run.attempt import Finished


def write_suite(path, task):
    path.write_text(json.dumps({"name": "one", "episodes": [{"task": task, "seed": 0}]}))
    return path


def test_the_default_deadline_grows_with_the_budget_and_a_given_one_does_not():
    assert [Limits().seconds_for(budget) for budget in (None, 30, 12_000)] == [3600, 3600, 360_000]
    assert Limits(deadline=60).seconds_for(12_000) == 60


def test_runs_and_servers_give_a_long_episode_its_time(tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "DEADLINE_SECONDS", 1e-6)
    for steps, end in ((30, "out_of_budget"), (10**12, "stopped")):
        assert run(tmp_path / f"run{steps}", "Idle", "--max-steps", str(steps), "--no-screenshots") == 0
        assert results(tmp_path / f"run{steps}")[0]["end"] == end
        with served_run(tmp_path / f"served{steps}", options=Options(max_steps=steps)) as client:
            assert client.finish(client.create()).ending.end == end


def test_a_worker_is_not_given_up_before_a_long_episode_has_had_its_time(monkeypatch):
    monkeypatch.setattr(dispatch, "_SECONDS_PAST_DEADLINE", 0)
    monkeypatch.setattr(settings, "DEADLINE_SECONDS", 1e-6)

    class Overdue:
        """Finishes only once the dispatcher has come to decide whether it is lost."""

        def __init__(self, send):
            self.send = send
            self.is_closed = False
            send(dispatch.Ready())

        def submit(self, job):
            threading.Thread(target=self.finish, args=[job], daemon=True).start()

        def finish(self, job):
            wait_until(lambda: self.is_closed or any(slot.extended for slot in dispatcher._slots))
            self.send(Finished(job, Result.of(job, success=True, end="stopped", steps=5000)))

        def begin_close(self):
            self.is_closed = True

        def close(self, seconds):
            self.is_closed = True

    plan = make_plan(Settings(agent="reference", tasks=(BORROW,), options=Options(max_steps=5000)))
    dispatcher = dispatch.Dispatcher(Overdue, 1, 1, plan.settings)
    assert [each.result.end for each in dispatcher.episodes(deque(plan.jobs))] == ["stopped"]


def test_a_shifts_errands_and_credit_reach_the_results_and_survive_a_submission(tmp_path):
    suite = write_suite(tmp_path / "suite.json", "shift.2")
    out = tmp_path / "run"
    assert (
        webenv("run", "--suite", suite, "--agent", "reference", "--step-rewards", "--no-screenshots", "--out", out) == 0
    )
    (line,) = results(out)
    assert (line["success"], line["credit"]) == (True, 1)
    assert [(each["id"][:3], each["success"]) for each in line["errands"]] == [("001", True), ("002", True)]
    submission = pack(RunFolder(out), tmp_path / "run.zip")
    verification = verify(submission, plan_replay(submission.manifest, [suite]))
    assert (verification.status, verification.following_solution) == (Status.VERIFIED, 1)
    assert verification.results[0].errands == line["errands"]


def test_a_trace_of_5000_steps_is_packed_without_being_held_in_memory(tmp_path):
    suite = write_suite(tmp_path / "suite.json", BORROW)
    out = tmp_path / "run"
    idle = ["--agent", "support.running:Idle", "--max-steps", "36000", "--no-screenshots"]
    assert webenv("run", "--suite", suite, *idle, "--out", out) == 0
    trace = out / results(out)[0]["trace"]
    start, stop, end = trace.read_text().splitlines()
    wait = json.dumps(json.loads(stop) | {"action": "wait", "turn": {"prompt": "x" * 10_000}})
    trace.write_text("\n".join([start, *[wait] * 4999, stop, end]))
    tracemalloc.start()
    pack(RunFolder(out), tmp_path / "run.zip")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < trace.stat().st_size / 2
    assert [len(episode.steps) for episode in read_submission(tmp_path / "run.zip").episodes.values()] == [5000]
