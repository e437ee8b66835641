"""Ordering for several people, when the shop cannot supply all that they ask for."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.actions import Action, TabFocus
from webenv.premises import Clause, Named
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, draw_goal, template
from webenv.world import Row, World
from webenv_sites.shop.summaries import refresh_product
from webenv_tasks.cross.hard.reading import post_remarks
from webenv_tasks.cross.hard.setting import ROOMY, faster_method
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.checks import commented
from webenv_tasks.forum.planting import plant_comment, plant_post
from webenv_tasks.forum.records import forum_named, some_members
from webenv_tasks.forum.steps import open_post, read_comments, write_reply
from webenv_tasks.kit import draw, find_in_pages, shown_text
from webenv_tasks.shop.checks import ordered
from webenv_tasks.shop.listings import search
from webenv_tasks.shop.records import assorted_goods, home_of, regular
from webenv_tasks.shop.steps import check_out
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


@dataclass(frozen=True, eq=False)
class Wish:
    count: int
    stocks: dict[Row, int]
    """How many the shop has of the first choice, and of the second."""
    comment: Row


def _basket(wishes: list[Wish], *, choices: int = 2, whole: bool = True) -> dict[Wish, Row]:
    """What each gets, of their first so many `choices`. Unless `whole`, it is enough that the shop has any."""
    basket: dict[Wish, Row] = {}
    for wish in wishes:
        for item, held in list(wish.stocks.items())[:choices]:
            if held >= (wish.count if whole else 1):
                basket.setdefault(wish, item)
    return basket


def _plant_wishes(world: World, rng: Random, post: Row, members: list[Row]) -> list[Wish]:
    goods, wishes = assorted_goods(world, rng, 2 * len(members)), []
    # How many of each choice the shop has, where 1 is too few.
    stocks = [(30, 30), (30, 0), (0, 30), (1, 30), draw(rng, [(0, 1), (1, 0), (0, 0)])]
    for member, stock in zip(members, rng.sample(stocks, len(stocks)), strict=True):
        first, second = held = {goods.pop(): quantity for quantity in stock}
        for item, quantity in held.items():
            world["shop"].update("variants", item.id, stock=quantity, restock_on=None)
            refresh_product(world["shop"], item.product_id)
        count = rng.randint(2, 4)
        text = draw(rng, WISHES).format(count=count, first=first.name, second=second.name)
        wishes.append(Wish(count, held, plant_comment(world, post, member, text)))
    return wishes


def _try_to_add(page: Page, wish: str, tries: int) -> Generator[Action, None, bool]:
    """Add the first of a comment's choices that the shop can supply, and say whether there was one."""
    count = re.findall(r'(\d+) of "', wish)[0]
    for name in re.findall(r'"(.+?)"', wish)[:tries]:
        yield from search(page, name)
        link = yield from find_in_pages(page, "link", name)
        if page.has("button", f"Add to cart: {name}"):
            yield page.click(link)
            yield page.type("spinbutton", "Quantity", text=count)
            yield page.click("button", "Add to cart")
            if "Added to your cart" in shown_text(page):
                return True
    return False


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD], version=2)
def place_group_order(world: World, rng: Random) -> Task:
    """Order five people's wishes, falling back on second choices where stock is out or short."""
    customer = regular(world, rng)
    home = home_of(world, customer)
    method = faster_method(world, rng)
    me, *members = some_members(world, rng, 6)
    body = "Tell me what you want and how many, with a second choice. I will order on Tuesday."
    post = plant_post(world, forum_named(world, "personalfinance"), me, TITLE, body, age=3)
    wishes = _plant_wishes(world, rng, post, members)
    basket = _basket(wishes)
    (unlucky,) = (wish for wish in wishes if wish not in basket)

    def solve(page: Page, tries: int = 2) -> Steps:
        yield from open_post(page, TITLE)
        remarks = post_remarks(page)
        yield TabFocus(1)
        left_out = []
        for remark in remarks:
            if not (yield from _try_to_add(page, remark.text, tries)):
                left_out.append(remark.writer)
        yield from check_out(page, home, method)
        yield TabFocus(0)
        theirs = next(each for each in read_comments(page) if each.author.name in left_out)
        yield page.click("link", "Reply", within=theirs.article)
        yield from write_reply(page, APOLOGY)

    quantities = {item.id: wish.count for wish, item in basket.items()}
    return Task(
        goal=draw_goal(rng, WORDINGS, title=TITLE).then(TO_HOME.format(method=method.name), TERMS),
        user={"forum": me.username, "shop": customer.username},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[*ordered(world, customer, quantities, home, method), commented(me, post, APOLOGY, unlucky.comment)],
        premises=[
            Named("forum.posts", title=TITLE),
            Clause("whole quantity", right=basket, without=_basket(wishes, whole=False)),
            Clause("second choice", right=basket, without=_basket(wishes, choices=1)),
            Clause("cannot supply that either", right=list(basket), without=wishes),
        ],
        solution=solve,
        decoy=partial(solve, tries=1),
    )
