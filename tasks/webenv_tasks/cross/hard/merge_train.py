"""Merging what a release thread approves, when one branch conflicts with main."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Named, Selection
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Updated
from webenv_tasks.cross.hard.reading import amendments, file_lines, post_lines
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.gitlab import code_steps
from webenv_tasks.gitlab.checks import Committed, may_approve
from webenv_tasks.gitlab.code_steps import open_file
from webenv_tasks.gitlab.planting import Workspace, plant_project
from webenv_tasks.gitlab.records import head, repository
from webenv_tasks.gitlab.steps import open_section
from webenv_tasks.kit import draw_several, shown_text
from webenv_tasks.kit.matchers import same_lines

SITES = ("forum", "gitlab")
FILE = "settings.toml"
SETTINGS = (
    "cache size", "request timeout", "retry limit", "page length", "upload limit", "worker count", "log retention",
    "session length", "batch size",
)  # fmt: skip
WORDINGS = (
    'The forum post "{title}", with its author\'s comments, says which merge requests of {project} are approved. Merge'
    " those and no others, and delete their source branches.",
    'Get the release of {project} in: merge just the merge requests that the author of the forum post "{title}" has'
    " approved there, comments included, and have each one's source branch deleted.",
    'Read "{title}" on the forum, down to its author\'s comments. In {project} on the code host, merge every merge'
    " request that ends up approved, deleting its source branch, and leave the rest open.",
)
TERMS = (
    "If one conflicts with main, edit its source branch so that the disputed line has main's value, keep its other"
    " changes, and merge it after all."
)


def _line(setting: str, value: int) -> str:
    return f"{setting.replace(' ', '_')} = {value}"


def _file(values: Mapping[str, int]) -> str:
    """Settings stand apart, since Git takes changes to neighbouring lines for a conflict."""
    blocks = (f"# The {setting}.\n{_line(setting, value)}\n\n" for setting, value in values.items())
    return f"{''.join(blocks)}# Restart the service after a change.\n"


def _propose(space: Workspace, author: Row, base: Mapping[str, int], changes: Mapping[str, int], age: int) -> Row:
    setting, *_ = changes
    branch, title = f"tune/{setting.replace(' ', '-')}", f"Raise the {setting}"
    repository(space.world, space.project).create_branch(branch, head(space.world, space.project))
    space.commit({FILE: _file({**base, **changes})}, title, age=age, branch=branch, author=author)
    return space.merge_request(author, title, "Tried on the staging server.", branch, age=age)


def _read_approved(page: Page) -> list[str]:
    """The titles in the post's list, as its author has amended it."""
    titles = post_lines(page)[1:]
    for amendment in amendments(page):
        (title,) = re.findall(r'"(.+)"', amendment)
        if "no longer" in amendment:
            titles.remove(title)
        else:
            titles.append(title)
    return titles


def _open_request(page: Page, title: str) -> Steps:
    yield from open_section(page, "Merge requests")
    yield page.click("link", title)


def _resolve(page: Page, main: Sequence[str]) -> Steps:
    """From a merge request's page. The disputed line is one that it replaces, and that main has replaced too."""
    (branch,) = re.findall(r"From (\S+) into", shown_text(page))
    yield page.click("link", "Changes")
    replaced = re.findall(r"- ?((\w+) = \d+)", shown_text(page))
    setting = next(setting for line, setting in replaced if line not in main)
    ours = next(line for line in main if line.startswith(f"{setting} = "))
    yield from open_section(page, "Branches")
    yield page.click("link", branch)
    yield from code_steps.edit_file(page, FILE)
    yield from code_steps.commit(page, re.sub(rf"{setting} = \d+", ours, code_steps.editor_text(page)))


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD], version=2)
def merge_approved_requests(world: World, rng: Random) -> Task:
    """Merge five of seven merge requests, and resolve the conflict that one of them has."""
    space = plant_project(world, rng, ("tide-alerts", "parcel-pings", "rota-server"), "A small service that we run.")
    me, lead, bystander = some_members(world, rng, 3)
    team = space.team(rng, 3)
    base = {setting: 5 * rng.randint(2, 40) for setting in SETTINGS}
    raised = {setting: value + 5 * rng.randint(2, 9) for setting, value in base.items()}
    disputed, *tuned = draw_several(rng, SETTINGS, 8)
    conflicting, late, withdrawn, unlisted = tuned[:4]
    space.commit({FILE: _file(base)}, "Add the settings", age=60)
    requests = {}
    for place, setting in enumerate(rng.sample(tuned, len(tuned))):
        changes = {each: raised[each] for each in ([setting, disputed] if setting == conflicting else [setting])}
        requests[setting] = _propose(space, rng.choice(team), base, changes, age=20 - place)
    on_main = base | {disputed: base[disputed] - rng.randint(1, 6)}
    space.commit({FILE: _file(on_main)}, f"Lower the {disputed} after an outage", age=5)

    listed = [requests[setting].title for setting in requests if setting not in (late, unlisted)]
    title, body = f"What goes into the next {space.project.name} release", "\n".join(f"- {each}" for each in listed)
    post = plant_post(world, forum_named(world, "programming"), lead, title, f"Approved:\n\n{body}", age=2)
    remarks = [
        (lead, f'"{requests[late].title}" is approved too.'),
        (lead, f'"{requests[withdrawn].title}" is no longer approved.'),
        (bystander, f'If you ask me, "{requests[unlisted].title}" should be approved too.'),
    ]
    for writer, remark in rng.sample(remarks, len(remarks)):
        plant_comment(world, post, writer, remark)
    chosen = Selection(reversed(requests), {"approved": lambda setting: setting not in (withdrawn, unlisted)})
    approved = chosen.rows

    def solve(page: Page, backwards: bool = False, resolving: bool = True) -> Steps:
        yield from open_post(page, title)
        titles = _read_approved(page)
        yield TabFocus(1)
        yield from open_file(page, space.project, FILE)
        main = file_lines(page)
        for each in reversed(titles) if backwards else titles:
            yield from _open_request(page, each)
            if "the branches conflict" in shown_text(page):
                if not resolving:
                    continue
                yield from _resolve(page, main)
                yield from _open_request(page, each)
            yield page.click("checkbox", "Delete source branch")
            yield page.click("button", "Merge")

    merged = [requests[setting] for setting in approved]
    outcome = _file(on_main | {setting: raised[setting] for setting in approved})
    return Task(
        goal=draw_goal(rng, WORDINGS, title=title, project=space.project.path).then(TERMS),
        user={"forum": me.username, "gitlab": space.owner.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[
            Committed(space.project, {FILE: same_lines(outcome, "holding the approved values, and main's otherwise")}),
            *(Updated("gitlab.merge_requests", request.id, state="merged") for request in merged),
            *(Deleted("gitlab.branches", {"project_id": x.project_id, "name": x.source_branch}) for x in merged),
        ],
        premises=[
            Named("forum.posts", title=title),
            chosen,
            Clause("comments", {requests[setting].title for setting in approved}, without=set(listed)),
            Clause("author", set(approved), without={*approved, unlisted}),
            Clause("main's value", on_main[disputed], without=raised[disputed]),
            Clause("keep its other changes", raised[conflicting], without=on_main[conflicting]),
        ],
        permits=[may_approve(request, space.owner) for request in merged],
        solution=solve,
        other_solutions=[partial(solve, backwards=True)],
        decoy=partial(solve, resolving=False),
    )
