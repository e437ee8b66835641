"""Staff policies that a template plants."""

from typing import Any

from webenv.solution import Page, Solution, Steps
from webenv.world import World
from webenv_tasks.admin.steps import go_to
from webenv_tasks.kit.policies import Edition, WrittenPolicy
from webenv_tasks.shop.planting import plant_pages


def in_back_office(world: World, policy: WrittenPolicy[Any]) -> Solution:
    """As pages that are hidden from shoppers. Managers and merchandisers can open them."""
    plant_pages(world, policy, published=False)

    def read(page: Page) -> Steps:
        def open_edition(edition: Edition) -> Steps:
            yield from go_to(page, "Pages")
            yield page.click("link", edition.title)

        yield from policy.read(page, open_edition)

    return read
