"""The places where a policy can stand. Each function plants its editions, and returns the steps that read it."""

from typing import Any

from webenv.solution import Page, Solution, Steps
from webenv.world import Row, World
from webenv_sites.kit.prose import slugify
from webenv_tasks.admin.steps import go_to
from webenv_tasks.kit.facts import return_to
from webenv_tasks.kit.policies import Edition, Policy
from webenv_tasks.kit.scenery import days_ago
from webenv_tasks.kit.scenery.forums import plant_post
from webenv_tasks.kit.scenery.projects import Workspace

PAGES, POSTS, FILES = "shop.pages", "forum.posts", "gitlab.branches"
"""For `told_in`."""


def _plant_pages(world: World, policy: Policy[Any], *, published: bool) -> None:
    for edition in sorted(policy.editions, key=lambda edition: edition.title):
        texts = {"slug": slugify(edition.title), "title": edition.title, "body": edition.text}
        world["shop"].insert("pages", enabled=published, updated_at=days_ago(policy.editions[0].age), **texts)


def in_shop_footer(world: World, policy: Policy[Any]) -> Solution:
    _plant_pages(world, policy, published=True)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield page.click("link", edition.title)

        yield from policy.read(page, open_edition)

    return read


def in_back_office(world: World, policy: Policy[Any]) -> Solution:
    """As pages that are hidden from shoppers. Managers and merchandisers can open them."""
    _plant_pages(world, policy, published=False)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield from go_to(page, "Pages")
            yield page.click("link", edition.title)

        yield from policy.read(page, open_edition)

    return read


def in_forum(world: World, policy: Policy[Any], forum: Row, moderator: Row) -> Solution:
    """As posts, read from the forum's page. A sidebar would not do: it shows on every page, read or not."""
    for edition in reversed(policy.editions):
        pinned = edition in policy.editions[:2]
        plant_post(world, forum, moderator, edition.title, edition.text, age=edition.age, pinned=pinned, locked=True)

    def read(page: Page) -> Steps:
        listing = page.url

        def open_edition(edition: Edition) -> Steps:
            yield from return_to(page, listing)
            yield page.click("link", edition.title)

        yield from policy.read(page, open_edition)

    return read


def in_repository(space: Workspace, policy: Policy[Any]) -> Solution:
    """As files, read from any page of the project. A decoy must keep off its front page, which shows a commit id."""

    def path(edition: Edition) -> str:
        return f"{slugify(edition.title).upper()}.md"

    files = {path(edition): f"# {edition.title}\n\n{edition.text}" for edition in policy.editions}
    space.commit(files, "Collect our policies", age=policy.editions[0].age)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield page.click("link", space.project.name, within=page.find("navigation", "Project"))
            yield page.click("link", path(edition), within=page.find("table", "Files"))

        yield from policy.read(page, open_edition)

    return read


def informed(read: Solution, act: Solution) -> Solution:
    """Read the policy, and then act on it."""

    def solve(page: Page) -> Steps:
        yield from read(page)
        yield from act(page)

    return solve
