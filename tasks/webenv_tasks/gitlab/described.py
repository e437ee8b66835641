"""A project that a goal describes by its sort and its purpose, with near misses that a search lists above it."""

from random import Random

from webenv.footprint import Rows
from webenv.premises import Selection
from webenv.solution import Page
from webenv.world import Row, World
from webenv_sites.gitlab.seed.forks import main_at
from webenv_tasks.gitlab.happenings import add_project
from webenv_tasks.gitlab.records import (
    MAIN,
    missing_sort,
    projects,
    purpose,
    repository,
    siblings,
    sort_of,
    strangers,
    visible_to,
)
from webenv_tasks.gitlab.steps import open_by_purpose
from webenv_tasks.kit import Pick, StepsTo, days_ago, draw

MOST_STARS = 20
"""A fork gets more stars than its origin, and each is a row to plant."""


def pick_project(world: World, rng: Random, me: Row, *, impossible: bool = False) -> Pick[Row, None]:
    """The original `{sort}` for `{purpose}`, not a fork. The way ends on the project's page.

    The near miss is an original of another sort, with the same purpose and more stars. If `impossible`, the words give
    a sort that there is none of, and the way gives up.
    """
    originals = list(filter(purpose, projects(world)))
    most_stars = {purpose(each): each.star_count for each in sorted(originals, key=lambda each: each.star_count)}
    project = draw(rng, [each for each in originals if each.star_count < min(MOST_STARS, most_stars[purpose(each)])])
    plant_popular_fork(world, rng, project, me)
    sort = sort_of(project)
    use = purpose(project)
    by_stars = sorted(projects(world, visible_to(me)), key=lambda each: (-each.star_count, each.path))
    conditions = {
        sort: lambda each: sort in each.description and sort_of(each) == sort,
        use: lambda each: use in each.description,
        "original|not a fork": lambda each: each.forked_from_id is None,
    }
    sibling = max(siblings(world, project), key=lambda each: each.star_count)

    def find(page: Page, miss: bool = False) -> StepsTo[None]:
        yield from open_by_purpose(page, sibling if miss else project, in_vain=impossible)

    return Pick(
        target=project,
        near_miss=sibling,
        words={"sort": missing_sort(world, rng, project) if impossible else sort, "purpose": use},
        premises=[Selection(by_stars, conditions, one=True)],
        find=find,
    )


def describing(project: Row) -> Rows:
    """What an errand reads that finds a project by its description. Work inside the project does not matter to it."""
    return Rows("gitlab.projects", project.id, columns=["path", "description", "visibility"])


def plant_popular_fork(world: World, rng: Random, project: Row, me: Row) -> None:
    """A stranger's fork with more stars than its origin, so that a search lists it first."""
    db = world["gitlab"]
    taken = db.all(
        "SELECT users.* FROM users JOIN projects ON owner_id = users.id WHERE projects.name = ?", project.name
    )
    owner, *fans = strangers(world, rng, project.star_count + rng.randint(2, 4), me, *taken)
    copied = {column: project[column] for column in ("name", "description", "visibility")}
    age = rng.randint(20, 120)
    created_at = days_ago(age, rng.randint(0, 1400))
    place = {"path": f"{owner.username}/{project.name}", "forked_from_id": project.id}
    fork = add_project(world, rng, owner, created_at, **place, **copied)
    repository(world, fork).create_branch(MAIN, main_at(repository(world, project), created_at), protected=True)
    for fan in fans:
        db.insert("stars", project_id=fork.id, user_id=fan.id, created_at=days_ago(rng.randint(1, age - 1)))
