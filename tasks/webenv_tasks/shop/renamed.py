"""Finding a product that now goes by another name."""

from difflib import SequenceMatcher
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Clause, Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_tasks.kit import draw, require_shown
from webenv_tasks.shop.checks import on_wish_list
from webenv_tasks.shop.listings import open_product, read_cards, search
from webenv_tasks.shop.records import products, signed_in

WISH = (
    'A friend bought "{former}" a while ago, and I am told that it has been renamed since. Put that very product on my'
    " wish list.",
    'An old catalog of the shop lists "{former}". Whatever it is called now, save the same product to my wish list.',
    'Add to my wish list the product that the shop used to sell as "{former}". Not one that is merely like it.',
)


@template(family="shop-renamed-product", kind="mutate", tags=[ERRAND])
def wish_for_renamed(world: World, rng: Random) -> Task:
    """Save a product that is known by its former name, and not the one whose name is now most like that."""
    customer = signed_in(world, rng)
    former = draw(rng, world["shop"].find("former_names"))
    product = draw(rng, products(world, "p.id = ?", former.product_id))
    others = products(world, "p.category_id = ? AND p.id != ?", product.category_id, product.id)
    look_alike = max(others, key=lambda other: SequenceMatcher(None, former.name, other.name).ratio())

    def solve(page: Page) -> Steps:
        yield from search(page, former.name)
        yield page.click(read_cards(page)[0].link)
        require_shown(page, f"as “{former.name}”")
        yield page.click("button", "Add to wish list")

    def by_looks(page: Page) -> Steps:
        yield from open_product(page, look_alike.name)
        yield page.click("button", "Add to wish list")

    return Task(
        goal=draw_goal(rng, WISH, former=former.name),
        user=customer.username,
        checks=[on_wish_list(customer, product.id)],
        premises=[
            Named("shop.former_names", name=former.name),
            Absent("shop.products", name=former.name),
            Clause("used to sell|that is merely like", product.id, look_alike.id),
            *(Absent("shop.wishlist_items", customer_id=customer.id, product_id=x.id) for x in (product, look_alike)),
        ],
        reads=[Rows("shop.products", product.id)],
        solution=solve,
        decoy=by_looks,
    )
