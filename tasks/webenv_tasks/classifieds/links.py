"""Answering with the address of a photo, or of the listing that shows something."""

from dataclasses import replace
from functools import partial
from random import Random

from webenv.premises import Clause, Named
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template, twinned
from webenv.world import Row, World
from webenv_evaluators import Answer, AnyOf, Url
from webenv_sites.classifieds.addresses import ORIGIN
from webenv_sites.kit.pictures import Traits, picture_url
from webenv_tasks.classifieds.looks import SCENE_WORDS, SNAPSHOT_SCENES, goes_outdoors, hang, paint, showing, some_look
from webenv_tasks.classifieds.records import buyer, draw_goods, draw_shelf, for_sale, is_filed_rightly, listing_url
from webenv_tasks.classifieds.steps import finding_nothing, open_by_title, open_from_shelf
from webenv_tasks.kit import draw, draw_several, is_impossible
from webenv_tasks.kit.pictures import visual

FAMILY = "classifieds-return-link"

OF_PHOTO = (
    'The listing "{title}" has several photos. Give me the address of the image file of the one taken {scene}.',
    'I need a direct link to the photo that shows the {noun} {scene}, from the listing "{title}".',
    'Look through the photos of "{title}". What is the image\'s own URL for the one that was shot {scene}?',
)
PHOTOS = 4


@template(family=FAMILY, kind="answer", tags=visual("gallery", "object"))
def link_to_photo(world: World, rng: Random) -> Task:
    """Give the address of the one of a listing's photos that was taken in some scene."""
    goods, scene, impossible = draw_goods(rng, goes_outdoors), draw(rng, SCENE_WORDS), is_impossible(rng)
    listing = draw(rng, filter(is_filed_rightly, for_sale(world, "category_id = ?", goods.category_id)))
    look = some_look(rng, goods)
    place, near_miss = twinned(rng, *draw_several(rng, range(1, PHOTOS), 2))
    scenes = draw_several(rng, [each for each in SNAPSHOT_SCENES if each != scene], PHOTOS)
    if not impossible:
        scenes[place] = scene
    keys = hang(world, listing, [replace(look, scene=each, view=number % 2) for number, each in enumerate(scenes)])
    addresses = [ORIGIN + picture_url(keys[place], small) for small in (False, True)]

    def solve(page: Page, place: int = place) -> Steps:
        yield from open_by_title(page, listing.title)
        if impossible:
            yield page.give_up(evidence=[f"Photo 1 of {PHOTOS}"])
        yield page.click("button", f"Show photo {place + 1}")
        yield page.click("link", "Open this photo in a new tab")
        yield page.answer(page.url, evidence=[f"Photo {place + 1} of {PHOTOS}"])

    return Task(
        goal=draw_goal(rng, OF_PHOTO, title=listing.title, noun=goods.noun, scene=SCENE_WORDS[scene]),
        user=buyer(world, rng, [listing]).username,
        checks=[Answer(AnyOf(None if impossible else addresses, of=Url))],
        premises=[Named("classifieds.listings", title=listing.title), Clause(SCENE_WORDS[scene], place, without=0)],
        solution=solve,
        decoy=partial(solve, place=near_miss),
    )


OF_OBJECT = (
    "Send me the link to the listing for sale {shelf} whose photo shows {thing}.",
    "Someone is selling {thing} {shelf}, without saying so in the text. What is the URL of that listing's page?",
    "Which of the listings for sale {shelf} is for {thing}? I need the address of its page.",
)
LOOKALIKES = (
    ("kettle", "teapot", "watering can"),
    ("clock", "watch"),
    ("backpack", "suitcase"),
    ("hammer", "drill"),
    ("umbrella", "kite", "lamp"),
)
WITH_ARTICLE = {"headphones": "headphones", "sunglasses": "sunglasses", "umbrella": "an umbrella"}


@template(family=FAMILY, kind="answer", tags=visual("object"), version=2)
def link_to_clear_out(world: World, rng: Random) -> Task:
    """Give the address of the listing that shows some object, where no text says what is for sale."""
    shelf, impossible = draw_shelf(world, rng, lambda goods: goods.is_mixed), is_impossible(rng)
    kind = draw(rng, shelf.goods.kinds)
    alike = next((group for group in LOOKALIKES if kind in group), (kind,))
    target, near_miss = twinned(rng, *shelf.pick(rng, 2))

    def other() -> Traits:
        unlike = draw(rng, [each for each in shelf.goods.kinds if each not in alike])
        return replace(some_look(rng, shelf.goods), kind=unlike)

    looks = {target: other() if impossible else replace(other(), kind=kind), near_miss: other()}
    painted = paint(world, shelf.listings, looks | {shelf.outsider: replace(other(), kind=kind)}, other)

    def solve(page: Page, listing: Row = target) -> Steps:
        yield from open_from_shelf(page, shelf, listing)
        yield page.answer(page.url, evidence=[listing.title])

    return Task(
        goal=draw_goal(rng, OF_OBJECT, shelf=shelf, thing=WITH_ARTICLE.get(kind, f"a {kind}")),
        user=buyer(world, rng, shelf.listings).username,
        checks=[Answer(Url(None if impossible else listing_url(target)))],
        premises=[] if impossible else showing(shelf, painted, {kind: lambda look: look.kind == kind}, one=True),
        solution=finding_nothing(shelf) if impossible else solve,
        decoy=partial(solve, listing=near_miss),
    )
