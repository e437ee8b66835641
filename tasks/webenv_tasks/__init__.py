"""The built-in task templates, one package a site, and the suites."""

from webenv.premises import GoalRule

__all__ = ["GOAL_RULES"]

GOAL_RULES = (
    GoalRule(
        name="statuses",
        when=r"\b(how many|number of|count|totals?|sum|add up|average|most|fewest)\b[^.?]*\borders\b"
        r"|\borders\b[^.?]*\b(in total|in all|altogether|add up|come to)\b|\bspen[dt]\b",
        needs=r"status|cancel|refund|\b(completed?|pending|processing|shipped|delivered|closed|on hold)\b",
        advice='say which statuses count, as in "leave out cancelled orders" or "whatever their status"',
    ),
)
