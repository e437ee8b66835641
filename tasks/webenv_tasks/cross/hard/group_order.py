"""Ordering for several people, when the shop cannot supply all that they ask for."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Named
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.cross.hard.setting import ROOMY
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.checks import commented
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post, read_comments, write_reply
from webenv_tasks.kit import draw, find_in_pages, require_shown, shown_text
from webenv_tasks.shop.checks import COMPARING, ordered
from webenv_tasks.shop.listings import search
from webenv_tasks.shop.records import assorted_goods, home_of, regular, shipping_method
from webenv_tasks.shop.steps import add_to_cart, check_out
from webenv_tasks.shop.words import TO_HOME

SITES = ("forum", "shop")
TITLE = "Sharing the postage: one order from Larkspur Market"
APOLOGY = "Sorry, the shop could not supply either."
WISHES = (
    'For me, {count} of "{first}". My second choice is "{second}".',
    'I would like {count} of "{first}", or else of "{second}".',
    'Count me in for {count} of "{first}". Failing that, "{second}".',
)
WORDINGS = (
    'People have put their wishes under my forum post "{title}". Buy them all in one order from the shop.',
    'Place the shared shop order for everyone who commented on my post "{title}" on the forum, as a single order.',
    'Collect the requests from the comments of "{title}", my post on the forum, and buy them in one order in the shop.',
)
TERMS = (
    "If the shop cannot supply the whole quantity of someone's first choice, buy that quantity of their second choice"
    f' instead. If it cannot supply that either, buy nothing for them, and reply "{APOLOGY}" to their comment.'
)


@dataclass(frozen=True)
class Wish:
    member: Row
    count: int
    choices: tuple[Row, Row]
    comment: Row
    supplied: Row | None


def _plant_wishes(world: World, rng: Random, post: Row, members: list[Row]) -> list[Wish]:
    goods, wishes = assorted_goods(world, rng, 2 * len(members)), []
    # How many of each choice the shop has, where 1 is too few.
    stocks = [(30, 30), (30, 0), (0, 30), (1, 30), draw(rng, [(0, 1), (1, 0), (0, 0)])]
    for member, stock in zip(members, rng.sample(stocks, len(stocks)), strict=True):
        choices, count = (goods.pop(), goods.pop()), rng.randint(2, 4)
        for item, held in zip(choices, stock, strict=True):
            world["shop"].update("variants", item.id, stock=held)
            refresh_product(world["shop"], item.product_id)
        text = draw(rng, WISHES).format(count=count, first=choices[0].name, second=choices[1].name)
        supplied = next((item for item, held in zip(choices, stock, strict=True) if held >= count), None)
        wishes.append(Wish(member, count, choices, plant_comment(world, post, member, text), supplied))
    return wishes


def _try_to_add(page: Page, wish: Wish, tries: int) -> Steps:
    for item in wish.choices[:tries]:
        yield from search(page, item.name)
        link = yield from find_in_pages(page, "link", item.name)
        if page.has("button", f"Add to cart: {item.name}"):
            yield page.click(link)
            yield from add_to_cart(page, item, wish.count)
            if "Added to your cart" in shown_text(page):
                return


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD])
def place_group_order(world: World, rng: Random) -> Task:
    """Order five people's wishes, falling back on second choices where stock is out or short."""
    customer, method, (me, *members) = regular(world, rng), shipping_method(world, rng), some_members(world, rng, 6)
    body = "Tell me what you want and how many, with a second choice. I will order on Tuesday."
    post = plant_post(world, forum_named(world, "personalfinance"), me, TITLE, body, age=3)
    wishes, home = _plant_wishes(world, rng, post, members), home_of(world, customer)
    (unlucky,) = (wish for wish in wishes if wish.supplied is None)

    def solve(page: Page, tries: int = 2) -> Steps:
        yield from open_post(page, TITLE)
        require_shown(page, *(wish.comment.body for wish in wishes))
        yield TabFocus(1)
        for wish in wishes:
            yield from _try_to_add(page, wish, tries)
        yield from check_out(page, home, method)
        yield TabFocus(0)
        theirs = next(each for each in read_comments(page) if each.author.name == unlucky.member.username)
        yield page.click("link", "Reply", within=theirs.article)
        yield from write_reply(page, APOLOGY)

    quantities = {wish.supplied.id: wish.count for wish in wishes if wish.supplied}
    return Task(
        goal=f"{rng.choice(WORDINGS).format(title=TITLE)} {TO_HOME.format(method=method.name)} {TERMS}",
        user={"forum": me.username, "shop": customer.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[*ordered(world, customer, quantities, home, method), commented(me, post, APOLOGY, unlucky.comment)],
        premises=[Named("forum.posts", title=TITLE)],
        permits=[COMPARING],
        solution=solve,
        decoy=partial(solve, tries=1),
    )
