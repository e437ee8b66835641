"""Finding a product by its photos."""

from dataclasses import replace
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Impossible, Url
from webenv_sites.kit.pictures import Traits, picture_file
from webenv_tasks.kit import draw_several, is_impossible
from webenv_tasks.kit.pictures import CLEAR_COLORS, SCENE_WORDS, cast, colors_unlike, near_misses, patterned, visual
from webenv_tasks.shop.checks import COMPARING, at_product
from webenv_tasks.shop.listings import search
from webenv_tasks.shop.records import product_url
from webenv_tasks.shop.visual_ranges import draw_range, photograph, set_gallery

THIS_ONE = (
    "I saved this photo from one of {range}. Open that product's page.",
    "Which of {range} is shown in exactly this picture? Take me to its page.",
    "Go to the page of the product that this photo belongs to. It should be among {range}.",
)


@template(family="shop-visual-find", kind="navigate", tags=visual("match"))
def open_product_in_photo(world: World, rng: Random) -> Task:
    """Open the product whose photo the goal shows."""
    offer = draw_range(world, rng)
    wanted, impossible = patterned(rng, offer.kind), is_impossible(rng)
    target, other, *_ = goods = cast(rng, offer.goods)
    misses = near_misses(rng, wanted, len(goods))
    photograph(world, goods, misses if impossible else [wanted, *misses])

    def solve(page: Page, product: Row = target) -> Steps:
        yield from offer.show(page)
        if impossible:
            yield from offer.give_up(page)
        yield page.click("link", product.name)

    def by_search(page: Page) -> Steps:
        yield from search(page, f"{offer.brand} {offer.kind}")
        yield page.click("link", target.name)

    return Task(
        goal=rng.choice(THIS_ONE).format(range=offer),
        goal_images=[picture_file(wanted)],
        checks=[Impossible() if impossible else at_product(target)],
        permits=[COMPARING],
        solution=solve,
        other_solutions=[] if impossible else [by_search],
        decoy=partial(solve, product=other),
    )


BY_PRICE = (
    "Open the page of the {extreme} {color} {kind} among {range}.",
    "Of {range}, consider only the {color} ones, and show me the page of the {extreme}.",
    "I want a {color} {kind}. Go to the {extreme} one that you can find among {range}.",
)


@template(family="shop-visual-constraints", kind="navigate", tags=visual("color"))
def open_by_color_and_price(world: World, rng: Random) -> Task:
    """Open the cheapest or dearest product of a colour. One of another colour beats it."""
    offer, color, lowest = draw_range(world, rng, least=6), rng.choice(CLEAR_COLORS), rng.random() < 0.5
    ranked = offer.goods if lowest else offer.goods[::-1]
    target, other, *_ = cast(rng, ranked[1:-2])
    last = max(target, other, key=ranked.index)
    beaten = [product for product in ranked[ranked.index(last) :] if product.price != last.price]
    fitting = [target, *draw_several(rng, beaten, 2)]
    colors = {product: rng.choice(colors_unlike(color, among=CLEAR_COLORS)) for product in ranked}
    photograph(world, ranked, [Traits(offer.kind, color if each in fitting else colors[each]) for each in ranked])

    def solve(page: Page, product: Row = target) -> Steps:
        yield from offer.show(page)
        yield page.click("link", product.name)

    extreme = "cheapest" if lowest else "most expensive"
    return Task(
        goal=rng.choice(BY_PRICE).format(range=offer, kind=offer.kind, color=color, extreme=extreme),
        checks=[at_product(target)],
        premises=[Ranked((product.price for product in fitting), lowest=lowest)],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, product=fitting[1]),
    )


IN_GALLERY = (
    "One of {range} has a photo in its gallery that was taken {scene}. What is the URL of that product's page?",
    "Give me the link to the product that is shown {scene} in one of its photos. It is among {range}.",
    "Look through the galleries of {range}, and tell me the address of the page that has a photo taken {scene}.",
)


@template(family="shop-visual-link", kind="answer", tags=visual("gallery", "object"))
def link_by_gallery(world: World, rng: Random) -> Task:
    """Give the address of the product that has a photo of a scene. Listings show only studio photos."""
    offer, scene = draw_range(world, rng, least=4, most=6), rng.choice(("grass", "beach", "snow"))
    target, other, *_ = cast(rng, offer.goods)
    telling, elsewhere = rng.randint(1, 2), [each for each in SCENE_WORDS if each != scene]
    for product in offer.goods:
        look, scenes = Traits(offer.kind, rng.choice(CLEAR_COLORS)), ["studio", *rng.sample(elsewhere, 2)]
        if product == target:
            scenes[telling] = scene
        set_gallery(world, product, [replace(look, scene=each, view=place % 2) for place, each in enumerate(scenes)])

    def solve(page: Page, product: Row = target) -> Steps:
        yield from offer.show(page)
        yield page.click("link", other.name)
        yield GoBack()
        yield page.click("link", product.name)
        yield page.click("button", f"Show photo {telling + 1}")
        yield page.answer(page.url, evidence=[product.name])

    return Task(
        goal=rng.choice(IN_GALLERY).format(range=offer, scene=SCENE_WORDS[scene]),
        max_steps=45,
        checks=[Answer(Url(product_url(target)))],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, product=other),
    )
