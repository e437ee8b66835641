"""Issues that commits and merge requests close, or only mention."""

import re
from functools import partial
from random import Random

from webenv.outcome import Outcome
from webenv.premises import Clause, Incidental, Named, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Custom, Text, Updated
from webenv_sites.kit.prose import slugify
from webenv_tasks.gitlab import code_steps, steps, ticket_steps
from webenv_tasks.gitlab.checks import Committed
from webenv_tasks.gitlab.editing import draw_settings
from webenv_tasks.gitlab.happenings import give_label, plant_comment, plant_issue, reword
from webenv_tasks.gitlab.planting import Workspace, plant_project
from webenv_tasks.gitlab.records import (
    OPEN_TO_ALL,
    at_work,
    file_text,
    head,
    members,
    merge_requests_as_listed,
    projects,
    repository,
    signed_in,
    user,
    whole_project,
)
from webenv_tasks.kit import draw, draw_several, is_impossible, return_to, shown_text
from webenv_tasks.kit.matchers import same_lines
from webenv_tasks.kit.owner import refuse_owner

FAMILY = "gitlab-closing-references"

WHOSE_FIX = (
    'Who wrote the merge request that closed the issue "{title}" in {project}? Give their username.',
    'In {project}, a merge request closed the issue "{title}". I want to thank the author of that request: what is'
    " their username?",
    'Find the merge request that closed "{title}", an issue of {project}, and tell me the username of whoever opened'
    " that merge request.",
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def author_of_closing_request(world: World, rng: Random) -> Task:
    """Tell the merge request that closed an issue from one that mentions it. A commit may have closed it instead."""
    db = world["gitlab"]
    impossible = is_impossible(rng)
    closings = db.all(
        "SELECT issues.*, user_id AS closer_id, m.author_id AS fixer_id FROM issues"
        " JOIN events ON issue_id = issues.id AND action = 'closed'"
        " LEFT JOIN merge_requests m ON m.project_id = issues.project_id AND m.number = substr(detail, 2)"
        f" WHERE issues.project_id IN (SELECT id FROM projects WHERE {OPEN_TO_ALL}) AND issues.state = 'closed'"
        f" AND {'commit_id IS NOT NULL' if impossible else 'm.author_id != user_id'} ORDER BY issues.id"
    )
    issue = draw(rng, [each for each in closings if '"' not in each.title])
    (project,) = projects(world, "id = ?", issue.project_id)
    later = [each for each in merge_requests_as_listed(world, project) if each.created_at > issue.created_at]
    aside = draw(rng, [each for each in later if each.author_id not in (issue.fixer_id, issue.closer_id)])
    bystander = user(world, aside.author_id)
    remark = f"{aside.description}\n\nThis is near the code for #{issue.number}."
    reword(world, aside, bystander, "description", remark, aside.updated_at)
    fixer = None if impossible else user(world, issue.fixer_id).username
    closer = user(world, issue.closer_id).username
    refuse_owner(fixer)

    def solve(page: Page, verb: str = "closed this issue with") -> Steps:
        yield from ticket_steps.open_issue(page, project, issue.title, "closed")
        notes = [entry for entry in ticket_steps.timeline(page) if f"{verb} merge request" in entry.name]
        if not notes:
            yield page.give_up(evidence=["closed this issue with commit"])
        yield page.click("link", within=notes[-1])
        mention = ticket_steps.author_mention(page)
        yield page.answer(mention.removeprefix("@"), evidence=[mention])

    return Task(
        goal=draw_goal(rng, WHOSE_FIX, project=project.path, title=issue.title),
        user=signed_in(world, rng).username,
        checks=[Answer(Text(fixer), rivals=[bystander.username, closer])],
        premises=[
            Named("gitlab.issues", project_id=project.id, title=issue.title),
            Clause("closed", right=fixer, without=bystander.username),
            Clause("wrote|the author|opened", right=fixer, without=closer),
        ],
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, verb="mentioned this in"),
    )


BY_COMMIT = (
    'The issue "{title}" in {project} asks for a change to one setting. Make it, with the value that the issue\'s'
    " author settled on, in a commit to main whose message closes the issue automatically.",
    'Resolve "{title}" in {project}: edit the setting as the issue\'s author wants it in the end, and commit straight'
    " to main. Let the commit's message close the issue, rather than the button.",
    'Read the issue "{title}" of {project} down to the end, and commit the value its author settled on to main. Word'
    " the commit message so that the site closes the issue by itself.",
)
TUNING_TITLES = (
    "One of the defaults does not suit larger setups",
    "Please revisit a value in the settings",
    "We keep having to patch the same line after each update",
)


def closed_by_a_commit(issue: Row) -> Custom:
    def test(outcome: Outcome) -> bool:
        sql = "SELECT commit_id FROM events WHERE issue_id = ? AND action = 'closed' ORDER BY id DESC"
        return bool(outcome.after["gitlab"].value(sql, issue.id))

    return Custom(f"a commit's message to have closed #{issue.number}", test)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def close_by_commit(world: World, rng: Random) -> Task:
    """Make the change that an issue's discussion ends on, and close the issue with the commit's message."""
    me, project = at_work(world, rng, "maintainer")
    path, lines = draw_settings(world, rng, project)
    setting = draw(rng, lines)
    code = file_text(world, project, path)
    present = int(lines[setting].findall(code)[0][1])
    first, wanted, suggested = (present + step for step in rng.sample(range(2, 30), 3))
    author, colleague = draw_several(rng, [each for each in members(world, project) if each.id != me.id], 2)
    title = draw(rng, TUNING_TITLES)
    text = f"The {setting} in `{path}` is too low for us. Please make it {first}."
    issue = plant_issue(world, rng, project, author, title, text)
    give_label(world, issue, "enhancement")
    plant_comment(world, rng, issue, author, f"I have measured it properly now. Make that {wanted} instead.")
    plant_comment(world, rng, issue, colleague, f"Why not go to {suggested}, while we are at it?")
    plant_comment(world, rng, issue, author, "No, I tried that too. My second figure stands.")

    def tuned(code: str, value: object) -> str:
        return lines[setting].sub(rf"\g<1>{value}", code)

    def solve(page: Page, closing: str = "Closes #{}") -> Steps:
        yield from ticket_steps.open_issue(page, project, title)
        value = re.findall(r"Make that (\d+)", shown_text(page))[0]
        number = re.findall(r"Issue #(\d+)", shown_text(page))[0]
        yield from steps.open_section(page, "Files")
        yield from code_steps.edit_file(page, path)
        message = page.worked_out(closing.format(number), evidence=[f"#{number}"])
        content = code_steps.edited(page, partial(tuned, value=value), given=[value])
        yield from code_steps.commit(page, content, message=message)

    return Task(
        goal=draw_goal(rng, BY_COMMIT, project=project.path, title=title),
        user=me.username,
        checks=[
            Committed(project, {path: same_lines(tuned(code, wanted), f"as before, but with a {setting} of {wanted}")}),
            Updated("gitlab.issues", issue.id, state="closed"),
            closed_by_a_commit(issue),
        ],
        premises=[
            Named("gitlab.issues", project_id=project.id, title=title),
            Clause("settled on|in the end", right=wanted, without=first),
            Clause("author", right=wanted, without=suggested),
            Incidental("whose message", because="it says how to word the commit, which a check looks at"),
        ],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[partial(solve, closing="Tune a default\n\nfixes issue #{}")],
        decoy=partial(solve, closing="See #{}"),
    )


OVERLOOKED = (
    "Some open issues of {project} were dealt with by merge requests that mention them without closing them. Close each"
    " one for which a merged merge request says it solves all of it.",
    "Tidy up the open issues in {project}: close those completely solved by a merged merge request, going by the merge"
    " request's description. The others stay open.",
    "Nobody in {project} uses closing keywords. For each open issue, read the related merge request, and close the"
    " issue if the work is merged and, by its description, nothing is left to do.",
)
WORK = (
    ("Reminders go out twice", "Every reminder arrives two times, a minute apart.", "Rework the reminder queue"),
    ("Totals are rounded too early", "Ten small amounts add up to a cent too much.", "Keep amounts as whole cents"),
    ("Long names break the layout", "They push the buttons off the card.", "Wrap text in cards"),
    ("Sign-out leaves the session alive", "The back button gets me in again.", "End sessions on the server"),
    ("Uploads over 2 MB fail silently", "Nothing happens, and nothing is said.", "Check the size of uploads"),
    ("Week starts on the wrong day", "Ours starts on Monday.", "Take the calendar from the locale"),
    ("Archive link leads nowhere", "It has given an error since the move.", "Update the routes"),
    ("Empty lists look broken", "There is only a blank area.", "Add texts for empty lists"),
)
"""An issue's title and description, and the title of a merge request on it."""
WHOLE = (
    "With this, nothing remains of #{}.",
    "I meant to do only half of #{}, but the rest turned out to be easy, so it is all here.",
    "Takes care of #{} from start to finish. No follow-up is needed.",
    "I went through every case in #{}, and none of them happens any more.",
)
PARTIAL = (
    "Takes care of #{} on the web. The phone app still needs the same.",
    "I had hoped to finish #{} here, but one case remains.",
    "Nothing in #{} is solved by this yet. It only prepares the ground.",
)


def _work_on(space: Workspace, author: Row, issue: Row, title: str, claim: str, state: str, age: int) -> None:
    branch = slugify(title)
    repository(space.world, space.project).create_branch(branch, head(space.world, space.project))
    space.commit({f"changes/{branch}.md": f"{title}.\n"}, title, age=age, branch=branch, author=author)
    request = space.merge_request(author, title, claim.format(issue.number), branch, age=age)
    if state != "opened":
        space.end(request, state, age=age - 2)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def close_solved_issues(world: World, rng: Random) -> Task:
    """Close the issues that merged work solves in full, which only the merge requests' prose tells."""
    space = plant_project(world, rng, ("club-portal", "rota-web", "pledge-book"), "The web app that our club runs on.")
    team = space.team(rng, 3)
    whole = draw_several(rng, WHOLE, 4)
    claims = [*whole, *draw_several(rng, PARTIAL, 2)]
    states = ["merged", "merged", "opened", draw(rng, ("closed", "merged")), "merged", "merged"]
    cases = rng.sample(list(zip(draw_several(rng, WORK, 6), claims, states, strict=True)), 6)
    issues = [space.issue(draw(rng, team), *work[:2], age=70 - 4 * place) for place, (work, _, _) in enumerate(cases)]
    for turn, place in enumerate(rng.sample(range(6), 6)):
        work, claim, state = cases[place]
        _work_on(space, draw(rng, team), issues[place], work[2], claim, state, age=40 - 5 * turn)
    conditions = {
        "merged": lambda place: cases[place][2] == "merged",
        "all of it|completely|nothing is left": lambda place: cases[place][1] in WHOLE,
    }
    solved = Selection(reversed(range(6)), conditions)

    def is_solved(page: Page, number: int, believing: bool) -> bool:
        """On a merge request's page. Telling what its description means takes judgement."""
        says_so = believing or any(claim.format(number) in shown_text(page) for claim in WHOLE)
        return says_so and page.has(None, containing("Merged by"))

    def solve(page: Page, believing: bool = False, in_bulk: bool = True) -> Steps:
        yield from steps.open_project(page, space.project, "Issues")
        listing = page.url
        done = []
        for ticket in ticket_steps.read_tickets(page):
            yield from ticket_steps.open_ticket(page, ticket.number)
            yield page.click("link", within=page.find("region", "Related merge requests"))
            if is_solved(page, ticket.number, believing):
                done.append(ticket)
                if not in_bulk:
                    yield page.click("link", f"#{ticket.number}")
                    yield page.click("button", "Close issue")
            yield from return_to(page, listing)
        if in_bulk:
            yield from ticket_steps.edit_in_bulk(page, done, "Set status", "Closed")

    return Task(
        goal=draw_goal(rng, OVERLOOKED, project=space.project.path),
        user=space.owner.username,
        max_steps=70,
        checks=[Updated("gitlab.issues", issues[place].id, state="closed") for place in solved.rows],
        premises=[solved, Incidental("open issue", because="it is the state to take them out of")],
        reads=whole_project(space.project),
        solution=solve,
        other_solutions=[partial(solve, in_bulk=False)],
        decoy=partial(solve, believing=True),
    )
