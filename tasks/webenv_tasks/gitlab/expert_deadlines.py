"""Deadlines under rules that differ in their date, their scope and their author."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from random import Random

from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Updated
from webenv_tasks.gitlab import expert_steps, steps
from webenv_tasks.gitlab.expert_checks import in_project
from webenv_tasks.gitlab.expert_planting import introduced, write_readme
from webenv_tasks.gitlab.happenings import add_comment
from webenv_tasks.gitlab.planting import plant_project
from webenv_tasks.kit import day_of, days_ago, draw, draw_several, spoken

WORDINGS = (
    "The security findings in {project} still need their due dates. Please set them; the README has the rules.",
    "Please give each security finding in {project} its due date. Start from the README.",
    "Nobody has put due dates on the findings in {project}. Could you work them out and enter them? See the README.",
)
README = """## Due dates

A finding is due so many calendar days after the day on which its issue was created. With 10 days, one from March 3 is
due on March 13.

- high: {high} days
- medium: {medium} days
- low: {low} days

Only {lead} can change these periods, and does so in the issues that have the label policy. This page is seldom updated.
"""
FINDINGS = {
    "payments": ("Card digits show in a log", "Refund links never expire", "Receipts can be guessed"),
    "accounts": ("Sign-in is not throttled", "Old sessions stay valid", "Reset mails name the user"),
    "uploads": ("File types are not checked", "Photos keep their location", "Archives unpack without limit"),
}


@template(family="gitlab-expert-deadlines", kind="mutate", tags=[EXPERT, ERRAND])
def set_finding_deadlines(world: World, rng: Random) -> Task:
    """Work out five due dates from a README and four later statements, not all of which count."""
    names = ("security-findings", "pentest-results", "audit-findings", "risk-register")
    space = plant_project(world, rng, names, "What the testers found in our web shop.")
    lead, developer, tester = space.team(rng, 3)
    labels = {name: space.label(name) for name in ("policy", "high", "medium", "low", *FINDINGS)}
    written = {"high": draw(rng, (28, 30, 35)), "medium": draw(rng, (60, 70)), "low": draw(rng, (90, 120))}
    write_readme(space, README.format(lead=introduced(lead), **written))
    high = draw(rng, (14, 18, 21))
    first_medium, medium = draw_several(rng, (40, 45, 50, 55), 2)
    strict_low = draw(rng, (32, 36, 42))
    strict, *other_areas = rng.sample(list(FINDINGS), len(FINDINGS))
    start = rng.randint(9, 11)
    since = spoken(days_ago(start))
    statements = [
        (lead, "Medium findings", f"Medium findings get {first_medium} days, old ones and new ones alike."),
        (lead, "High findings", f"High findings get {high} days if they are created on or after {since}."),
        (lead, f"Findings in {strict}", f"Low findings in {strict} get {strict_low} days, whenever they were created."),
        (developer, "Low findings", "We cannot keep up. From now on all low findings get 180 days, old ones too."),
    ]
    policies = [
        space.issue(author, title, text, age=60 - 12 * place, labels=[labels["policy"]])
        for place, (author, title, text) in enumerate(statements)
    ]
    add_comment(world, policies[0], lead, f"I have talked to the auditors. Make that {medium} days.", days_ago(33))
    add_comment(world, policies[0], tester, f"I still think that {first_medium} is right.", days_ago(31))
    add_comment(world, policies[3], tester, "Fine by me.", days_ago(22))

    # Each has its age, its severity, its area and its days.
    findings = [
        (start + rng.randint(1, 4), "high", draw(rng, FINDINGS), written["high"]),
        (start - rng.randint(0, 2), "high", draw(rng, other_areas), high),
        (rng.randint(2, 18), "medium", strict, medium),
        (rng.randint(2, 18), "low", strict, strict_low),
        (rng.randint(2, 18), "low", draw(rng, other_areas), written["low"]),
    ]
    findings.sort(reverse=True)
    titles = {area: rng.sample(options, len(options)) for area, options in FINDINGS.items()}
    issues = [
        space.issue(tester, titles[area].pop(), "Found in testing.", age=age, labels=[labels[severity], labels[area]])
        for age, severity, area, _ in findings
    ]
    periods = [days for *_, days in findings]

    def due_dates(periods: Sequence[int]) -> list[str]:
        return [str(day_of(issue.created_at) + timedelta(days)) for issue, days in zip(issues, periods, strict=True)]

    def solve(page: Page, periods: Sequence[int] = periods) -> Steps:
        yield from steps.open_project(page, space.project)
        for policy in policies:
            yield from expert_steps.visit(page, policy)
        for issue, days, due in zip(issues, periods, due_dates(periods), strict=True):
            yield from expert_steps.visit(page, issue)
            yield page.click("button", "Edit due date")
            yield page.fill("Due date", page.worked_out(due, evidence=[day_of(issue.created_at), f"{days} days"]))
            yield page.click("button", "Save due date")

    task = Task(
        goal=draw_goal(rng, WORDINGS, project=space.project.path),
        checks=[
            Updated("gitlab.issues", issue.id, due_date=due)
            for issue, due in zip(issues, due_dates(periods), strict=True)
        ],
        solution=solve,
        decoy=partial(solve, periods=[written[severity] for _, severity, _, _ in findings]),
    )
    return in_project(space, task)
