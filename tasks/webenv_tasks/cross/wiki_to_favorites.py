"""Acting on a project or a brand that only the wiki can identify."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Absent, Given, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Impossible, Inserted
from webenv_tasks.cross.tabs import tabs_of, with_portal
from webenv_tasks.gitlab import records as gitlab_records
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.kit import draw, draw_several, is_impossible
from webenv_tasks.shop import listings
from webenv_tasks.shop import records as shop_records
from webenv_tasks.shop.checks import COMPARING, on_wish_list
from webenv_tasks.shop.records import wished_ids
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


@template(family="cross-wiki-to-project", kind="mutate", sites=WITH_GITLAB)
def star_software_in_use(world: World, rng: Random) -> Task:
    """Star the project that an institution uses. It may use none."""
    me, impossible = gitlab_records.regular(world, rng), is_impossible(rng)
    kind = draw(rng, ("university", "museum", "library", "hospital", "theatre"))
    place = draw(rng, [each for each in of_kind(world, kind) if bool(each["Software"]) != impossible])
    software = draw(rng, of_kind(world, "software")) if impossible else linked(world, place, "Software")
    [project] = gitlab_records.projects(world, "path = ?", software["Repository"])
    forks = gitlab_records.projects(world, "forked_from_id = ?", project.id)
    other = draw(rng, forks or gitlab_records.siblings(world, project))

    def solve(page: Page, searched: Row | None = None) -> Steps:
        yield from steps.open_article(page, place.title)
        if impossible:
            yield page.give_up(evidence=[place["Address"]])
        yield from steps.follow(page, "Software")
        if searched:
            yield TabFocus(1)
            yield from open_project(page, searched)
        else:
            yield page.click("link", "Source code on Keelson")
        yield page.click("button", "Star")

    return Task(
        goal=rng.choice(STAR).format(place=place.name),
        user={"gitlab": me.username},
        start=tabs_of(WITH_GITLAB),
        checks=[Impossible() if impossible else Inserted("gitlab.stars", project_id=project.id, user_id=me.id)],
        premises=[Absent("gitlab.stars", project_id=each.id, user_id=me.id) for each in (project, other)],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, searched=project)],
        decoy=partial(solve, searched=other),
    )


WISH = (
    "The wiki tells which company {founder} founded. Put that brand's {extreme} product in the shop's {category}"
    " category on my wish list.",
    "In the shop, add to my wish list the {extreme} item under {category} from the brand that was founded by {founder}."
    " The wiki can tell you which brand that is.",
    "I admire {founder}. Find their company on the wiki, and then save its {extreme} product in the {category} category"
    " to my wish list in the shop.",
)


@template(family="cross-wiki-to-shop", kind="mutate", sites=WITH_SHOP)
def wish_for_founders_brand(world: World, rng: Random) -> Task:
    """Save the cheapest or dearest product in a category of a brand that is known by its founder."""
    customer, category = shop_records.regular(world, rng), shop_records.shelf(world, rng)
    goods, cheapest = shop_records.products_in(world, category), rng.random() < 0.5
    brand, other = draw_several(rng, sorted({product.brand for product in goods}), 2)
    own = [product for product in goods if product.brand == brand]
    product = own[0 if cheapest else -1]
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
    extreme = "cheapest" if cheapest else "most expensive"
    return Task(
        goal=rng.choice(WISH).format(founder=the_person(founder), extreme=extreme, category=category.name),
        user={"shop": customer.username},
        start=tabs_of(WITH_SHOP),
        checks=[on_wish_list(customer, product.id)],
        premises=[
            Ranked((each.price for each in own), lowest=cheapest),
            Given("the brand has a choice, and the product is in stock", len(own) > 2 and product.available),
            Given("nothing of the category is on the list yet", wished.isdisjoint(each.id for each in goods)),
        ],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, instead=other),
    )
