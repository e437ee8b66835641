"""Bringing a half-made wish list up to date with what a forum's members have said that they will give."""

import re
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.footprint import Rows
from webenv.premises import Clause, Named
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Deleted, Permit
from webenv_sites.kit.chance import shuffled
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.expert_clubs import Club, Pursuit
from webenv_tasks.forum.long_threads import read_said
from webenv_tasks.kit import days_ago, draw, draw_several, find_in_pages, read_table
from webenv_tasks.shop.checks import on_wish_list
from webenv_tasks.shop.listings import open_product, search
from webenv_tasks.shop.records import products, wished_ids
from webenv_tasks.shop.steps import table_rows

SITES = ("forum", "shop")
CATCH_UP = (
    'I began copying the prizes still needed for "{title}" in the forum\'s f/{forum} to my wish list in the shop. Bring'
    " it up to date, so that of those prizes it has just the ones still needed.",
    'Of the prizes in "{title}" in f/{forum}, my wish list in the shop should have those still needed and none of the'
    " rest. I made a start some days ago. Please finish it.",
    'My shop wish list is meant to track the prizes still needed in the forum thread "{title}" in f/{forum}, and I have'
    " fallen behind. Put it right as far as those prizes go.",
)
FRIENDS = Pursuit("friends", "Raising money for the {town} hospice, one raffle at a time.")
TITLE = "Prizes for the autumn raffle"
APPEAL = (
    "We need one of each of these, all from Larkspur Market. If you will give one, say so below by its number. A prize"
    " counts as needed until somebody has definitely promised it.\n\n| Number | Prize |\n|---|---|\n{table}"
)
# Promises and their near misses borrow each other's usual words, so that no search can sort them.
PROMISES = (
    "Nobody else need think about number {n}. It's in my hall, waiting for you to fetch it.",
    "I can't afford much, but I can't say no to you either. Number {n} is on me.",
    "Our office had a whip-round, and number {n} is the result.",
    "I wasn't going to, and then I did. Number {n} will be with you on Friday.",
    "Leave number {n} to me.",
    "Sorry to be slow. You can cross off number {n}, with my compliments.",
    "Number {n} will be my contribution, and no arguments.",
    "Don't anybody buy number {n}, or we'll have two.",
)
NEAR_MISSES = (
    "I bought number {n} last month and love it. Not giving mine up, though!",
    "I might take number {n} if my bonus comes, but don't count on me.",
    "Put me down for ten tickets if number {n} is really going to be a prize.",
    "I promised myself I'd give number {n}, until I saw my gas bill.",
    "Has anybody taken number {n} yet? Somebody really should.",
)
RETRACTIONS = (
    "I hate to do this, but the car has died, and I have to take back my offer.",
    "Change of plan, I'm afraid. That one is going to my niece, and the raffle will have to find another.",
)
SWAP = "On second thoughts I'll give number {n} instead."
_PRIZES = 12
_CANDIDATES = "SELECT id FROM products WHERE enabled AND created_at < '2025' AND NOT instr(name, '|') ORDER BY id"


@template(family="cross-expert-track-appeal", kind="mutate", sites=SITES, tags=[EXPERT, ERRAND])
def update_wish_list_from_appeal(world: World, rng: Random) -> Task:
    """Finish a wish list of the prizes that nobody has promised. Some promises were taken back, and some are new."""
    club = Club(world, rng, FRIENDS, 10)
    shop = world["shop"]
    customer = draw(rng, shop.find("customers", username=club.me.username))
    wished = wished_ids(world, customer)
    ids = draw_several(rng, [each for each in shop.column(_CANDIDATES) if each not in wished], _PRIZES)
    listed = f"({', '.join(map(str, ids))})"
    prizes = dict(enumerate(shuffled(rng, products(world, f"p.id IN {listed}")), 1))
    table = "\n".join(f"| {number} | {prize.name} |" for number, prize in prizes.items())
    post = club.post(club.head, TITLE, APPEAL.format(table=table), age=rng.randint(9, 12))

    retracted, swapped_out, swapped_in, lately_given, *rest = shuffled(rng, prizes)
    given, teased, unmentioned = rest[:3], rest[3:6], rest[6:]
    promises, near_misses = shuffled(rng, PROMISES), shuffled(rng, NEAR_MISSES)
    early = {n: promises.pop() for n in (retracted, swapped_out, *given)} | {n: near_misses.pop() for n in teased}
    speakers = dict(zip([*early, lately_given], club.members, strict=False))
    said = {n: club.comment(post, speakers[n], early[n].format(n=n)) for n in shuffled(rng, early)}
    club.comment(post, speakers[lately_given], promises.pop().format(n=lately_given), when=days_ago(3))
    club.comment(post, speakers[swapped_out], SWAP.format(n=swapped_in), said[swapped_out], when=days_ago(2))
    club.comment(post, speakers[retracted], draw(rng, RETRACTIONS), when=days_ago(1))
    needed = {retracted, swapped_out, *teased, *unmentioned}
    begun = {lately_given, swapped_in, teased[0], unmentioned[0]}
    for number in sorted(begun):
        shop.insert("wishlist_items", customer_id=customer.id, product_id=prizes[number].id, added_at=days_ago(5))

    def read_needed(page: Page, heeding_changes: bool) -> dict[str, bool]:
        """By the prizes' names."""
        promised: dict[str, str] = {}
        for comment in sorted(read_said(page), key=lambda each: each.when):
            number = "".join(re.findall(r"umber (\d+)", comment.text))
            changes = heeding_changes and comment.has_any([*RETRACTIONS, SWAP.format(n=number)])
            if changes or comment.has_any(each.format(n=number) for each in PROMISES):
                promised[comment.author] = number
        return {row["Prize"]: row["Number"] not in promised.values() for row in read_table(page, "")}

    def solve(page: Page, heeding_changes: bool = True, from_results: bool = False) -> Steps:
        yield from club.open(page, TITLE)
        is_needed = read_needed(page, heeding_changes)
        yield TabFocus(1)
        yield page.click("link", "Wish list")
        for name, wanted in dict(is_needed).items():
            if rows := [row for row in table_rows(page, "Wish list") if page.has("link", name, within=row)]:
                del is_needed[name]
                if not wanted:
                    yield page.click("button", containing("Remove: "), within=rows[0])
        for name in (name for name, wanted in is_needed.items() if wanted):
            if from_results:
                yield from search(page, name)
                yield page.click((yield from find_in_pages(page, "button", f"Add to wish list: {name}")))
            else:
                yield from open_product(page, name)
                yield page.click("button", "Add to wish list")

    def wish(number: int) -> dict[str, int]:
        return {"customer_id": customer.id, "product_id": prizes[number].id}

    return Task(
        goal=draw_goal(rng, CATCH_UP, title=TITLE, forum=club.forum.name),
        user=club.me.username,
        start=tabs_of(SITES),
        max_steps=100,
        checks=[
            *(on_wish_list(customer, prizes[number].id) for number in sorted(needed - begun)),
            *(Deleted("shop.wishlist_items", wish(number)) for number in sorted(begun - needed)),
        ],
        permits=[
            *club.courtesies,
            # Taking a wish off and putting it back changes only its date.
            *(Permit("shop.wishlist_items", **wish(number)).changing("added_at") for number in sorted(begun & needed)),
        ],
        premises=[
            club.has_one(post),
            Clause("still needed", needed, without=set(prizes)),
            *(Named("shop.products", name=prize.name) for prize in prizes.values()),
        ],
        reads=[
            club.rows,
            Rows("shop.products", *ids, columns=["name", "enabled"]),
            Rows("shop.wishlist_items", where=f"customer_id = {customer.id} AND product_id IN {listed}"),
        ],
        solution=solve,
        other_solutions=[partial(solve, from_results=True)],
        decoy=partial(solve, heeding_changes=False),
    )
