"""Acting on a project or a brand that only the wiki can identify."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Absent, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Inserted
from webenv_tasks.cross.tabs import tabs_of, with_portal
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab.described import MOST_STARS, describing, plant_popular_fork
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.kit import draw, is_impossible
from webenv_tasks.shop import listings
from webenv_tasks.shop import records as shop_records
from webenv_tasks.shop.checks import on_wish_list
from webenv_tasks.shop.records import brands_in, wished_ids, with_brands_elsewhere
from webenv_tasks.shop.selecting import Conditions, by_price, draw_selection, leaders
from webenv_tasks.wiki import steps
from webenv_tasks.wiki.records import linked, of_kind, the_person

WITH_GITLAB = with_portal("wiki", "gitlab")
WITH_SHOP = with_portal("wiki", "shop")

STAR = (
    "Find out from the wiki which open-source software is run at {place}. Star its original repository on the code"
    " host.",
    "On the code host, star the project that {place} uses, according to the wiki. I mean the original, not a fork.",
    "I want to keep an eye on the software used by {place}. See the wiki for which it is, and give that project (not a"
    " fork of it) my star.",
)
INSTITUTIONS = ("university", "museum", "library", "hospital", "theatre")


@template(family="cross-wiki-to-project", kind="mutate", sites=WITH_GITLAB, version=2, tags=[ERRAND])
def star_software_in_use(world: World, rng: Random) -> Task:
    """Star the project that an institution uses. It may use none."""
    me = gitlab_records.signed_in(world, rng)
    impossible = is_impossible(rng)
    modest = {each.path: each for each in gitlab_records.projects(world, "star_count < ?", MOST_STARS)}
    software = {each.title: each["Repository"] for each in of_kind(world, "software") if each["Repository"] in modest}
    places = [place for kind in INSTITUTIONS for place in of_kind(world, kind)]
    if impossible:
        place = draw(rng, [each for each in places if not each["Software"]])
        project = modest[draw(rng, software.values())]
    else:
        place = draw(rng, [each for each in places if software.keys() & each.links("Software")])
        project = modest[software[place.links("Software")[0]]]
    plant_popular_fork(world, rng, project, me)
    kin = gitlab_records.projects(world, "? IN (id, forked_from_id)", project.id)
    kin.sort(key=lambda each: -each.star_count)

    def solve(page: Page, searching: bool = False, instead: Row | None = None) -> Steps:
        yield from steps.open_article(page, place.title)
        if "Software" not in steps.infobox(page):
            yield page.give_up(evidence=[place["Address"]])
        yield from steps.follow(page, "Software")
        if searching:
            path = steps.infobox(page)["Repository"]
            yield TabFocus(1)
            yield from open_project(page, instead or Row({"path": path}))
        else:
            yield page.click("link", "Source code on Keelson")
        yield page.click("button", "Star")

    return Task(
        goal=draw_goal(rng, STAR, place=place.name),
        user={"gitlab": me.username},
        start=tabs_of(WITH_GITLAB),
        checks=[Impossible() if impossible else Inserted("gitlab.stars", project_id=project.id, user_id=me.id)],
        premises=[
            Absent("gitlab.stars", project_id=project.id, user_id=me.id),
            Selection(kin, {"original|not a fork": lambda each: each.forked_from_id is None}, one=True),
        ],
        reads=[describing(project)],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, searching=True)],
        decoy=partial(solve, searching=True, instead=kin[0]),
    )


WISH = (
    "The wiki tells which company {founder} founded. Put that brand's {extreme} product in the shop's {category}"
    " category on my wish list.",
    "In the shop, add to my wish list the {extreme} item under {category} from the brand that was founded by {founder}."
    " The wiki can name the brand.",
    "I admire {founder}. Find their company on the wiki, and then save its {extreme} product in the {category} category"
    " to my wish list in the shop.",
)


@template(family="cross-wiki-to-shop", kind="mutate", sites=WITH_SHOP, version=2)
def wish_for_founders_brand(world: World, rng: Random) -> Task:
    """Save the cheapest or dearest product in a category of a brand that is known by its founder."""
    customer = shop_records.regular(world, rng)
    category = shop_records.shelf(world, rng)
    cheapest = rng.random() < 0.5
    goods = with_brands_elsewhere(world, category)
    brands = brands_in(goods, category)

    def select(brand: str) -> Selection[Row]:
        conditions: Conditions = {
            "founded|their company": lambda product: product.brand == brand,
            category.name: lambda product: product.category_id == category.id,
        }
        return by_price(goods, conditions, dearest=not cheapest)

    def suits(own: Selection[Row]) -> bool:
        """The brand has a choice, and one product leads, which is in stock."""
        first, *tied = leaders(own, "price")
        return len(own.rows) > 2 and first.available and not tied

    brand, own = draw_selection(world, rng, brands, select, suits)
    (product,) = leaders(own, "price")
    other = draw(rng, [each for each in brands if each != brand])
    founder = linked(world, next(each for each in of_kind(world, "company") if each.name == brand), "Founder")

    def solve(page: Page, instead: str = "") -> Steps:
        yield from steps.open_article(page, founder.title)
        found = steps.infobox(page)["Company"]
        yield TabFocus(1)
        yield from listings.open_category(page, category)
        yield from listings.narrow(page, instead or found)
        yield from listings.sort_by(page, listings.CHEAPEST_FIRST if cheapest else listings.DEAREST_FIRST)
        yield page.click(listings.read_cards(page)[0].link)
        yield page.click("button", "Add to wish list")

    wished = wished_ids(world, customer)
    on_shelf = [each.id for each in goods if each.category_id == category.id]
    extreme = "cheapest" if cheapest else "most expensive"
    return Task(
        goal=draw_goal(rng, WISH, founder=the_person(founder), extreme=extreme, category=category.name),
        user={"shop": customer.username},
        start=tabs_of(WITH_SHOP),
        checks=[on_wish_list(customer, product.id)],
        premises=[
            own,
            Ranked((each.price for each in own.rows), lowest=cheapest),
            Require("nothing of the category is on the list yet", wished.isdisjoint(on_shelf)),
        ],
        solution=solve,
        decoy=partial(solve, instead=other),
    )
