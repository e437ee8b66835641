"""From an outcome to a verdict: every check must pass, and every change must be claimed by one of them."""

from webenv.actions import IMPOSSIBLE
from webenv.grading.checks import Check, Claim, Examined, Finding, Target, claims_impossible
from webenv.grading.grader import Harmless, grade
from webenv.grading.verdict import ErrandVerdict, Verdict

__all__ = [
    "IMPOSSIBLE",
    "Check",
    "Claim",
    "ErrandVerdict",
    "Examined",
    "Finding",
    "Harmless",
    "Target",
    "Verdict",
    "claims_impossible",
    "grade",
]
