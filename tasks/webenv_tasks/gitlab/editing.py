"""Changing files with the web editor."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import product
from random import Random

from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Among, Impossible, Matcher, SameText, Satisfies
from webenv_sites.gitlab.git import LICENCES, Licence, licence_of
from webenv_sites.gitlab.seed.basics import words
from webenv_tasks.gitlab import code_steps, steps
from webenv_tasks.gitlab.checks import Committed
from webenv_tasks.gitlab.records import at_work, file_text, head, repository, whole_project
from webenv_tasks.gitlab.words import ON_MAIN
from webenv_tasks.kit import draw, draw_several, is_impossible
from webenv_tasks.kit.matchers import same_lines, same_markup


def licensed(licence: Licence, notices: Iterable[tuple[int, str]]) -> Matcher:
    """The template's text and nothing else, with the year and the holder of one of these notices."""
    texts = Among(SameText(licence.text(year, holder)) for year, holder in notices)
    return Satisfies(f"the template of the {licence.name}", texts.matches)


def fair_notices(world: World, project: Row, me: Row) -> Iterable[tuple[int, str]]:
    """The years and holders that the editor fills in or that the old file has, or the user as the holder."""
    old = re.findall(r"Copyright \(c\) (\d+) (.+)", file_text(world, project, "LICENSE"))
    namespace = world["gitlab"].find("namespaces", path=project.path.partition("/")[0])[0]
    years = [TODAY.year, *(int(year) for year, _ in old)]
    return product(years, [namespace.name, me.name, *(holder for _, holder in old)])


LICENSE = (
    "Put {project} under {licence}: its file LICENSE should hold the site's template for that license, and no other.",
    "I have decided on {licence} for {project}. Make the file LICENSE say so, using the license template that the"
    " editor offers.",
    "In {project}, the file LICENSE has to contain this site's template text of {licence}, in place of anything else.",
)


@template(family="gitlab-edit-file", kind="mutate", version=2, tags=[ERRAND])
def change_licence(world: World, rng: Random) -> Task:
    """Replace or add a licence from a template. The user may have no right to commit."""
    impossible = is_impossible(rng)
    me, project = at_work(world, rng, "guest", "reporter") if impossible else at_work(world, rng, "maintainer")
    present = licence_of(file_text(world, project, "LICENSE"))
    licence, other = draw_several(rng, [each for each in LICENCES.values() if each != present], 2)

    def solve(page: Page, licence: Licence = licence) -> Steps:
        if impossible:
            yield from steps.open_project(page, project, "Members")
            yield page.give_up(evidence=[f"@{me.username}", me.role.capitalize()])
        yield from steps.open_project(page, project)
        reach = code_steps.edit_file if page.has("link", "LICENSE") else code_steps.start_file
        yield from reach(page, "LICENSE")
        yield page.select("License template", licence.name)
        yield from code_steps.commit(page)

    def from_scratch(page: Page) -> Steps:
        yield from steps.open_project(page, project)
        if page.has("link", "LICENSE"):
            yield page.click("link", "LICENSE")
            yield page.click("link", "Delete")
            yield from code_steps.commit(page)
            yield page.click("link", project.name, within=page.find("navigation", "Project"))
        yield page.click("link", "Add LICENSE")
        yield page.select("License template", licence.name)
        yield from code_steps.commit(page)

    name = f"the {licence.name.removeprefix('The ')}"
    wanted = licensed(licence, fair_notices(world, project, me))
    return Task(
        goal=draw_goal(rng, LICENSE, project=project.path, licence=name).then(ON_MAIN),
        user=me.username,
        checks=[Impossible() if impossible else Committed(project, {"LICENSE": wanted})],
        reads=whole_project(project),
        solution=solve,
        other_solutions=[] if impossible else [from_scratch],
        decoy=partial(solve, licence=other),
    )


SLOGANS = ("Welcome to {name}", "{name}, the handbook", "{name} for beginners", "Learn with {name}", "All about {name}")
RETITLE = (
    'Change the title that browsers show in the tab for the front page of {project} to "{title}". Leave the rest of the'
    " page as it is.",
    'In {project}, set the HTML title of index.html to "{title}", and change nothing else, not even the heading.',
    'The home page of the website in {project} should have "{title}" in its title element. Edit only that.',
)


@template(family="gitlab-edit-file", kind="mutate", tags=[ERRAND])
def change_site_title(world: World, rng: Random) -> Task:
    """Change a page's title, and not the heading that reads the same."""
    me, project = at_work(world, rng, "maintainer", where="topics LIKE '%, html'")
    title = draw(rng, SLOGANS).format(name=project.name.removesuffix("-site").capitalize())

    def retitled(markup: str, tag: str = "title") -> str:
        return re.sub(f"<{tag}>.*</{tag}>", f"<{tag}>{title}</{tag}>", markup)

    def solve(page: Page, tag: str = "title") -> Steps:
        yield from steps.open_project(page, project)
        yield from code_steps.edit_file(page, "index.html")
        yield from code_steps.commit(page, code_steps.edited(page, partial(retitled, tag=tag), given=[title]))

    wanted = same_markup(retitled(file_text(world, project, "index.html")), f"as before, but titled {title!r}")
    return Task(
        goal=draw_goal(rng, RETITLE, project=project.path, title=title).then(ON_MAIN),
        user=me.username,
        checks=[Committed(project, {"index.html": wanted}, demands=[title])],
        extras=False,
        reads=whole_project(project),
        solution=solve,
        decoy=partial(solve, tag="h1"),
    )


TUNE = (
    "In the settings file of {project}, {path}, double the value for the {setting}. Commit only that to"
    ' a new branch "{branch}" off main, and open no merge request.',
    'Start a branch named "{branch}" from main in {project}, on which the {setting} in {path} is twice what it is now.'
    " Change nothing else, and do not propose it yet.",
    'I want to try {project} with twice the {setting}. Edit the number in {path}, on a new branch "{branch}" made from'
    " main. No merge request, please.",
)
SETTINGS_FILE = re.compile(r"(.*/)?settings\.\w+")


def draw_settings(world: World, rng: Random, project: Row) -> tuple[str, dict[str, re.Pattern[str]]]:
    """The project's settings file and, by what each setting in it is called, a pattern for its start and its value."""
    path = draw(rng, filter(SETTINGS_FILE.fullmatch, repository(world, project).files(head(world, project))))
    code = file_text(world, project, path)
    lines = {
        called: re.compile(f"(?i)({name.replace(' ', '_?')}\\b.*= )(\\d+)")
        for name, called, *_ in words("code")["settings"]
    }
    return path, {called: line for called, line in lines.items() if line.search(code)}


@template(family="gitlab-edit-file", kind="mutate", tags=[ERRAND])
def tune_setting_on_branch(world: World, rng: Random) -> Task:
    """Change one number in a file of code, on a new branch."""
    me, project = at_work(world, rng, "developer")
    path, lines = draw_settings(world, rng, project)
    code = file_text(world, project, path)
    setting, other = draw_several(rng, lines, 2)
    branch = f"{draw(rng, ('try', 'experiment'))}/{setting.replace(' ', '-')}"

    def doubled(text: str, setting: str = setting) -> str:
        return lines[setting].sub(lambda found: f"{found[1]}{2 * int(found[2])}", text)

    def solve(page: Page, setting: str = setting) -> Steps:
        yield from steps.open_project(page, project)
        yield from code_steps.edit_file(page, path)
        yield from code_steps.commit(page, code_steps.edited(page, partial(doubled, setting=setting)), branch)

    def branch_first(page: Page) -> Steps:
        yield from steps.open_project(page, project, "Branches")
        yield from code_steps.create_branch(page, branch)
        yield from code_steps.edit_file(page, path)
        yield from code_steps.commit(page, code_steps.edited(page, doubled))

    wanted = same_lines(doubled(code), f"as before, but with twice the {setting}")
    return Task(
        goal=draw_goal(rng, TUNE, project=project.path, path=path, setting=setting, branch=branch),
        user=me.username,
        checks=[Committed(project, {path: wanted}, branch, demands=[branch])],
        extras=False,
        reads=whole_project(project),
        solution=solve,
        other_solutions=[branch_first],
        decoy=partial(solve, setting=other),
    )
