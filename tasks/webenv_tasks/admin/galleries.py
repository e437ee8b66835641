"""Keeping a product's pictures: adding, removing, ordering and labelling them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from webenv.actions import Upload
from webenv.grading import Check
from webenv.outcome import Outcome
from webenv.premises import Clause, Incidental
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Custom, Impossible
from webenv_sites.kit.pictures import Traits, picture_file
from webenv_sites.kit.uploads import image_name
from webenv_sites.shop.catalogue import colors_of
from webenv_sites.shop.pictures import gallery
from webenv_tasks.admin.product_steps import open_product
from webenv_tasks.admin.records import plainly_named, some_product, staff
from webenv_tasks.kit import draw, draw_several, is_impossible, press
from webenv_tasks.kit.pictures import cast, visual
from webenv_tasks.shop.visual_ranges import photos_of, set_gallery

_IN_COLORS = "p.id IN (SELECT product_id FROM product_pictures WHERE color NOT NULL AND position >= 4)"


def has_gallery(product: Row, pictures: Sequence[Row], description: str) -> Check:
    """The product ends with just these pictures, in this order and for these colours."""

    def test(outcome: Outcome) -> bool:
        return gallery(outcome.after["shop"], product.id) == list(pictures)

    return Custom(
        f"pictures of {product.name} {description}",
        test,
        lambda change: change.table == "product_pictures" and change.value("product_id") == product.id,
        examines=("position", "picture", "color"),
    )


def open_pictures(page: Page, product: Row) -> Steps:
    yield from open_product(page, product)
    if not page.has("link", "Edit pictures"):
        yield page.give_up(evidence=["does not allow you to change products"])
    yield page.click("link", "Edit pictures")


RESHOOT = (
    'We have a new photo of "{name}" in {color}: {file}. Upload it for that color, make it the main picture, and remove'
    " the old picture of that color. The others keep their order.",
    'Replace the {color} picture of "{name}" with the file {file}. The new one is to be shown for {color} and to come'
    " first, ahead of the remaining pictures in their present order.",
    '"{name}" should lead with {file}, which shows it in {color}. Add it as the main picture, labeled with that color,'
    " and delete the picture that had that color until now. Do not rearrange the rest.",
)


@template(family="admin-product-pictures", kind="mutate")
def replace_color_picture(world: World, rng: Random) -> Task:
    """Upload a new picture for one colour, put it first, and remove the old one. Support staff may not."""
    impossible = is_impossible(rng)
    product = some_product(world, rng, _IN_COLORS)
    pictures = gallery(world["shop"], product.id)
    color, other = draw_several(rng, colors_of(world["shop"], product.id)[1:], 2)
    content = picture_file(replace(photos_of(world, product.id)[0], color=color.lower(), view=1))
    file = f"shoot-{rng.randint(1000, 9999)}.jpg"

    def ending(removed: str) -> list[Row]:
        new = Row({"picture": image_name(content), "color": color})
        return [new, *(each for each in pictures if each.color != removed)]

    def remove(page: Page, color: str) -> Steps:
        old = next(x for x in page.all("article") if page.find("combobox", within=x).states["value"] == color)
        yield page.click(page.all("button", within=old)[-1])
        yield page.click("button", "OK")

    def upload(page: Page) -> Steps:
        yield Upload(page.find("button", "Picture file").id, file)
        yield page.select("Color shown", color)
        yield page.click("button", "Upload picture")

    def solve(page: Page, removed: str = color, removing_first: bool = True) -> Steps:
        yield from open_pictures(page, product)
        for steps in (remove(page, removed), upload(page))[:: 1 if removing_first else -1]:
            yield from steps
        yield page.click("button", f"Make main: Picture {len(page.all('article'))}")

    return Task(
        goal=draw_goal(rng, RESHOOT, name=product.name, color=color, file=file),
        user=staff(world, rng, "products", allowed=not impossible, seeing="catalog"),
        files={file: content},
        checks=[Impossible() if impossible else has_gallery(product, ending(color), f"led by {file} for {color}")],
        premises=[
            *plainly_named(world, product),
            Clause(f"{color}|that color", ending(color), ending(other)),
            Incidental("first", "remaining", "the rest", because="they give the order, which the check compares"),
        ],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, removing_first=False)],
        decoy=partial(solve, removed=other),
    )


STRAY = (
    'One of the pictures of "{name}" shows a different kind of product. Remove that one, and keep the others.',
    'A photo of something else has slipped into the gallery of "{name}". Find it and delete it, and only it.',
    'A customer says that not all photos of "{name}" show this kind of product. Take out the one that does not.',
)
MIX_UPS = {
    "Kettles": "teapot",
    "Teapots": "watering can",
    "Toasters": "coffee maker",
    "Blenders": "kettle",
    "Monitors": "laptop",
    "Cameras": "speaker",
    "Hammers": "drill",
    "Umbrellas": "kite",
    "Sofas": "chair",
}
"""Categories, each with a thing whose photo could end up among those of its products."""


@template(family="admin-visual-gallery", kind="mutate", tags=visual("object", "gallery"))
def remove_stray_picture(world: World, rng: Random) -> Task:
    """Remove the one picture that shows another thing in the same colour and setting."""
    category, stray_kind = draw(rng, MIX_UPS.items())
    on_shelf = f"p.category_id = (SELECT id FROM categories WHERE name = '{category}')"
    plain = "p.id NOT IN (SELECT product_id FROM product_pictures WHERE color NOT NULL)"
    product = some_product(world, rng, f"{on_shelf} AND {plain}")
    look = photos_of(world, product.id)[0]
    settings = [("studio", 0), *rng.sample([("table", 0), ("table", 1), ("studio", 1), ("studio", 2)], 4)]
    photos: list[Traits] = [replace(look, scene=scene, view=view) for scene, view in settings]
    place, other, *_ = cast(rng, range(1, len(photos)))
    photos[place] = replace(photos[place], kind=stray_kind)
    set_gallery(world, product, photos)
    kept = [each for at, each in enumerate(gallery(world["shop"], product.id)) if at != place]

    def solve(page: Page, place: int = place) -> Steps:
        yield from open_pictures(page, product)
        yield from press(page, f"Remove: Picture {place + 1}")

    return Task(
        goal=draw_goal(rng, STRAY, name=product.name),
        user=staff(world, rng, "products"),
        checks=[has_gallery(product, kept, f"without picture {place + 1}")],
        premises=[*plainly_named(world, product), Clause("different kind|something else|that does not", place, other)],
        solution=solve,
        decoy=partial(solve, place=other),
    )
