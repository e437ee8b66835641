"""Merging what a release thread approves, when one branch conflicts with main."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import Deleted, Inserted, Updated
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post
from webenv_tasks.gitlab import code_steps
from webenv_tasks.gitlab.checks import Committed
from webenv_tasks.gitlab.code_steps import open_file
from webenv_tasks.gitlab.planting import Workspace, plant_project
from webenv_tasks.gitlab.records import head, repository
from webenv_tasks.gitlab.steps import open_section
from webenv_tasks.kit import draw_several, require_shown, shown_text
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
    space.commit({FILE: _file({**base, **changes})}, title, age=age, branch=branch)
    return space.merge_request(author, title, "Tried on the staging server.", branch, age=age)


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD])
def merge_approved_requests(world: World, rng: Random) -> Task:
    """Merge five of seven merge requests, and resolve the conflict that one of them has."""
    space = plant_project(world, rng, ("tide-alerts", "parcel-pings", "rota-server"), "A small service that we run.")
    (me, lead), team = some_members(world, rng, 2), space.team(rng, 3)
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
    remarks = [f'"{requests[late].title}" is approved too.', f'"{requests[withdrawn].title}" is no longer approved.']
    for remark in remarks:
        plant_comment(world, post, lead, remark)
    approved = [setting for setting in requests if setting not in (withdrawn, unlisted)]

    def resolve(page: Page, request: Row) -> Steps:
        yield from open_section(page, "Branches")
        yield page.click("link", request.source_branch)
        yield from code_steps.edit_file(page, FILE)
        theirs, ours = _line(disputed, raised[disputed]), _line(disputed, on_main[disputed])
        yield from code_steps.commit(page, code_steps.editor_text(page).replace(theirs, ours))

    def solve(page: Page, settings: Sequence[str] = approved) -> Steps:
        yield from open_post(page, title)
        require_shown(page, *listed, *remarks)
        yield TabFocus(1)
        yield from open_file(page, space.project, FILE)
        require_shown(page, _line(disputed, on_main[disputed]))
        for setting in settings:
            yield from _open_request(page, requests[setting])
            if "the branches conflict" in shown_text(page):
                yield from resolve(page, requests[setting])
                yield from _open_request(page, requests[setting])
            yield page.click("checkbox", "Delete source branch")
            yield page.click("button", "Merge")

    merged = [requests[setting] for setting in approved]
    outcome = _file(on_main | {setting: raised[setting] for setting in approved})
    return Task(
        goal=f"{rng.choice(WORDINGS).format(title=title, project=space.project.path)} {TERMS}",
        user={"forum": me.username, "gitlab": space.owner.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[
            Committed(space.project, {FILE: same_lines(outcome, "holding the approved values, and main's otherwise")}),
            *(Updated("gitlab.merge_requests", request.id, state="merged") for request in merged),
            *(Deleted("gitlab.branches", {"project_id": x.project_id, "name": x.source_branch}) for x in merged),
        ],
        premises=[Named("forum.posts", title=title)],
        permits=[Inserted("gitlab.approvals", merge_request_id=x.id, user_id=space.owner.id) for x in merged],
        solution=solve,
        other_solutions=[partial(solve, settings=approved[::-1])],
        decoy=partial(solve, settings=[setting for setting in approved if setting != conflicting]),
    )


def _open_request(page: Page, request: Row) -> Steps:
    yield from open_section(page, "Merge requests")
    yield page.click("link", request.title)
