"""What this machine has verified, so that a leaderboard replays each file once. Receipts are never in a submission."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from webenv.cache import cache_folder
from webenv.errors import UsageError
from webenv.run import Plan, Result
from webenv.run.storage import FORMAT, read_object, replace_file
from webenv.submission.contents import Submission
from webenv.submission.verification import Status, Verification


def receipts_folder() -> Path:
    return cache_folder("receipts")


def keep_receipt(verification: Verification) -> None:
    """A file that differs loses the receipt that it had."""
    path = _path(verification.submission, verification.plan)
    if verification.status is Status.VERIFIED:
        results = [asdict(result) for result in verification.results]
        receipt = {"format": FORMAT, "following_solution": verification.following_solution, "results": results}
        replace_file(path, json.dumps(receipt))
    elif verification.status is Status.DIFFERS:
        path.unlink(missing_ok=True)


def find_receipt(submission: Submission, plan: Plan) -> Verification | None:
    try:
        receipt = read_object(_path(submission, plan))
        results = [Result.read(line) for line in receipt["results"]]
        verification = Verification(submission, plan, results, following_solution=receipt["following_solution"])
    except (UsageError, KeyError, TypeError):
        return None
    return verification if verification.status is Status.VERIFIED else None


def _path(submission: Submission, plan: Plan) -> Path:
    # The suite's hash does not cover the checks' code, so another release replays again.
    return receipts_folder() / f"{submission.sha256}-{plan.record['suite']['hash']}-{version('webenv-gym')}.json"
