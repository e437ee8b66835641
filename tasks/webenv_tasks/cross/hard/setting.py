"""What the long errands share: their tabs, the store's own project and forum, and moves that save steps."""

from random import Random

from webenv.solution import Page, Steps
from webenv.world import Row, World
from webenv_tasks.forum.planting import plant_forum
from webenv_tasks.gitlab.planting import Workspace, plant_project
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.kit import draw_several

ROOMY, VERY_ROOMY = 100, 160
"""Step budgets, of about two and a half times what the usual and the longest solutions take."""

_PLAIN_GOODS = """
SELECT v.*, p.name FROM products p JOIN variants v ON v.product_id = p.id
WHERE p.category_id = ? AND enabled AND NOT on_sale AND in_stock AND stock > 0 AND size IS NULL AND color IS NULL
    AND NOT EXISTS (SELECT 1 FROM products WHERE name = p.name COLLATE NOCASE AND id != p.id)
ORDER BY v.id
"""


def store_project(world: World, rng: Random) -> Workspace:
    names = ("store-ops", "larkspur-ops", "warehouse-desk", "market-office")
    return plant_project(world, rng, names, "Lists and paperwork of Larkspur Market.")


def store_forum(world: World, keeper: Row) -> Row:
    return plant_forum(world, keeper, "larkspur", "Larkspur Market", "News from the store, and help with your orders.")


def plain_goods(world: World, category: Row) -> list[Row]:
    """The variants of a category's products that are in stock and have neither options nor a namesake."""
    return world["shop"].all(_PLAIN_GOODS, category.id)


def assorted_goods(world: World, rng: Random, count: int) -> list[Row]:
    """Plain goods, each of another category."""
    db, found = world["shop"], []
    ids = db.column("SELECT DISTINCT category_id FROM products ORDER BY 1")
    for category_id in rng.sample(ids, len(ids)):
        if goods := [each for each in db.all(_PLAIN_GOODS, category_id) if each.price < 6000 and '"' not in each.name]:
            found.append(rng.choice(goods))
        if len(found) == count:
            break
    return draw_several(rng, found, count)


def open_file(page: Page, project: Row, name: str) -> Steps:
    """One at the top of the main branch."""
    yield from open_project(page, project)
    yield page.click("link", name, within=page.find("table", "Files"))
