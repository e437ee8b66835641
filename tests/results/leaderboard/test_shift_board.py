"""The leaderboard of a suite of shifts."""

import json
from dataclasses import replace

from playwright.sync_api import expect

from support.made_up_runs import shifts_passing
from support.own_browser import own_browser
from support.submitting import webenv
from webenv.results.leaderboard import write_site
from webenv.results.submission import plan_replay, read_submission, verify
from webenv.run import Job

ENTRIES = {
    "perfect": (5, 5, 5, 5, 5),
    "nearly": (5, 5, 5, 5, 3),
    "flatter": (5, 5, 4, 4, 3),
    "fewer passes, further horizon": (5, 3, 3, 3, 2),
    "steady": (5, 5, 4, 4, 0),
    "sharp": (5, 5, 5, 0, 0),
    "erratic": (0, 0, 0, 0, 5),
    "none": (0, 0, 0, 0, 0),
}


def test_shifts_are_ranked_by_horizon(tmp_path):
    suite = tmp_path / "suite.json"
    suite.write_text(json.dumps({"name": "days", "episodes": [{"task": "shift.1", "seed": 0}]}))
    assert webenv("run", "--agent", "reference", "--suite", suite, "--no-screenshots", "--out", tmp_path / "run") == 0
    assert webenv("submit", tmp_path / "run", "--out", tmp_path / "real.zip") == 0
    submission = read_submission(tmp_path / "real.zip")
    real = verify(submission, plan_replay(submission.manifest, [suite]))
    assert [kind["failed"] for kind in real.summary()["horizon"]["by_errand"]] == [0]

    def entry(name, passes):
        """The real verification, as if of larger shifts."""
        results = shifts_passing(*passes, cost=3.1)
        jobs = [Job(each.task, each.task, each.seed, 0) for each in results]
        record = real.plan.record | {"episodes": len(jobs), "tasks": {job.task: 1 for job in jobs}}
        given = submission.manifest.given.model_copy(update={"reference": False})
        stated = replace(submission, manifest=submission.manifest.model_copy(update={"name": name, "given": given}))
        plan = replace(real.plan, jobs=jobs, record=record)
        return replace(real, submission=stated, plan=plan, results=results, following_solution=0)

    path = write_site({name: entry(name, passes) for name, passes in sorted(ENTRIES.items())}, tmp_path / "site")
    (board,) = json.loads(path.with_name("leaderboard.json").read_text())["boards"]
    assert [(row["rank"], row["name"]) for row in board["tracks"]["Text"]] == list(enumerate(ENTRIES, 1))
    with own_browser() as browser:
        page = browser.new_page()
        page.goto(path.as_uri())
        cells = ["28.3 19.7 to 40.0", "5/5", "5/5", "5/5", "0/5", "0/5", "98.7%", "10.0", "$0.1000", "0"]
        expect(page.get_by_role("row", name="sharp").get_by_role("cell")).to_have_text(["6", *cells])
        expect(page.get_by_role("row", name="perfect")).to_contain_text("over 80 80.0 or more")
        expect(page.locator(".sizes circle")).to_have_count(25)
