"""Finding the issue that another one repeats in different words."""

from functools import partial
from random import Random
from typing import NamedTuple

from webenv.premises import Clause, Incidental, Named, Settled
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Impossible, Inserted, SameText, Updated
from webenv_tasks.gitlab import steps, ticket_steps
from webenv_tasks.gitlab.happenings import give_label, plant_comment, replace_issue, spare_issues
from webenv_tasks.gitlab.records import at_work, members, strangers, whole_project
from webenv_tasks.kit import draw, draw_several, find_in_pages, is_impossible, read_pages, require_shown


class Case(NamedTuple):
    """Three titles with their descriptions. Only the lookalike shares words with the duplicate."""

    original: tuple[str, str]
    duplicate: tuple[str, str]
    lookalike: tuple[str, str]


CASES = (
    Case(
        ("Preferences revert after every upgrade", "Each new version puts all my choices back to how they came."),
        ("Update wipes the settings", "I installed the new release, and everything that I had configured is gone."),
        ("Update check ignores the settings", "I turned off looking for new releases, and it still looks each day."),
    ),
    Case(
        ("Nothing is ever cleared out of the temp folder", "Scratch files pile up, gigabytes of them, month by month."),
        ("Disk full after long use", "The drive filled up with small working files that the program left behind."),
        ("No warning when the disk is full", "My drive was full of films. Saving failed, and nothing said so."),
    ),
    Case(
        ("Same alert is delivered several times", "One event, and three identical messages in my inbox."),
        ("Notification mails come in triplicate", "Whenever something happens, I am told of it again and again."),
        ("Notification mails come without a subject", "The text is there, but the subject line is blank."),
    ),
    Case(
        ("Cannot be installed under Program Files", "It breaks wherever a folder's name has a blank in it."),
        ("Path with a space is not found", "It works in `tools`, and fails as soon as I move it to `my tools`."),
        ("Path with a symbolic link is not found", "The folder is a link to another drive, and is said to be missing."),
    ),
    Case(
        ("Have to enter my password every ten minutes", "Even while I am typing, it throws me out and asks again."),
        ("Session expires far too early", "I am signed out in the middle of my work, several times an hour."),
        ("Session never expires on shared computers", "A week later, the next person was still in my account."),
    ),
    Case(
        ("Restoring gives an empty database", "The nightly copies are all zero bytes long, as I found out too late."),
        ("Backup files have no content", "The job reports success, but there is nothing in what it writes."),
        ("Backup files have no date in their names", "They are complete, but I cannot tell which is from when."),
    ),
)
REMARKS = ("I can confirm this.", "Thanks for writing it up.", "We will get to it, though not this week.", "Same here.")
WORDINGS = (
    'The issue "{title}" in {project} repeats an earlier open issue, in other words. Find that one. Then close the'
    ' newer issue, with the comment "Duplicate of #N", where N is the earlier one\'s number.',
    'Somebody had reported the problem in "{title}" before, in another open issue of {project}. Comment "Duplicate of'
    ' #N" on the newer issue, with the number of the earlier one for N, and close the newer one.',
    'In {project}, close "{title}" as a duplicate of the open issue about the same fault. Say which in a comment on the'
    ' issue you close, in the form "Duplicate of #N".',
)


@template(family="gitlab-duplicate-issues", kind="mutate", tags=[ERRAND])
def close_duplicate(world: World, rng: Random) -> Task:
    """Close an issue as a duplicate of one that shares no words with it. There may be only a lookalike."""
    impossible = is_impossible(rng)
    me, project = at_work(
        world, rng, "reporter", where="visibility != 'private' AND last_issue_number BETWEEN 25 AND 90"
    )
    case, unrelated = draw_several(rng, CASES, 2)
    *earlier, latest = sorted(draw_several(rng, spare_issues(world, project), 3), key=lambda issue: issue.number)
    rng.shuffle(earlier)
    team = members(world, project)
    texts = (unrelated.original if impossible else case.original, case.lookalike, case.duplicate)
    original, lookalike, duplicate = (
        replace_issue(world, spare, author, *text)
        for spare, author, text in zip([*earlier, latest], strangers(world, rng, 3, *team), texts, strict=True)
    )
    for issue in draw_several(rng, (original, lookalike, duplicate), rng.randint(2, 3)):
        give_label(world, issue, "bug")
    for issue in (original, lookalike):
        for remark in draw_several(rng, REMARKS, rng.randint(0, 2)):
            plant_comment(world, rng, issue, draw(rng, team), remark)

    def solve(page: Page, meant: str = case.original[0]) -> Steps:
        """Telling which title means the same takes judgement."""
        yield from steps.open_project(page, project, "Issues")
        listed = yield from read_pages(page, ticket_steps.read_tickets)
        numbers = [ticket.number for ticket in listed if ticket.title == meant]
        if not numbers:
            yield page.give_up(evidence=[lookalike.title, listed[-1].title])
        yield from steps.open_section(page, "Issues")
        yield page.click((yield from find_in_pages(page, "link", duplicate.title)))
        require_shown(page, *duplicate.description.split("`"))
        yield from ticket_steps.comment(page, page.worked_out(f"Duplicate of #{numbers[0]}", evidence=[meant]))
        yield page.click("button", "Close issue")

    pointer = SameText(f"Duplicate of #{original.number}", quoted=False)
    checks = [
        Updated("gitlab.issues", duplicate.id, state="closed"),
        Inserted("gitlab.comments", issue_id=duplicate.id, author_id=me.id, body=pointer),
    ]
    return Task(
        goal=draw_goal(rng, WORDINGS, project=project.path, title=duplicate.title),
        user=me.username,
        max_steps=45,
        checks=[Impossible()] if impossible else checks,
        premises=[
            Named("gitlab.issues", project_id=project.id, title=duplicate.title),
            Clause("repeats|the problem|the same fault", right=original.number, without=lookalike.number),
            Incidental("open issue", because="it says which list to read"),
            Settled("Duplicate of #N", because="it is the form of the comment to write"),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, meant=lookalike.title),
    )
