"""Finding out whom one is dealing with, and on what terms."""

import re
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Incidental, Named, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Impossible, Inserted, Money, SameText
from webenv_sites.classifieds.catalog import SORTS
from webenv_sites.classifieds.seed.drafts import draw_handover, draw_terms
from webenv_sites.kit.money import dollars
from webenv_sites.kit.passwords import hash_password
from webenv_sites.kit.people import PASSWORD
from webenv_sites.kit.prose import slugify
from webenv_tasks.classifieds.looks import is_single
from webenv_tasks.classifieds.planting import as_listing, stock_up
from webenv_tasks.classifieds.records import FOR_SALE, buyer, draw_shelf, member, with_own_titles
from webenv_tasks.classifieds.steps import open_by_title, open_shelf, read_cards, read_phone, read_price
from webenv_tasks.kit import StepsTo, draw, draw_several, is_impossible
from webenv_tasks.kit.reading import shown_text

DELIVERED = (
    "I live in {city} and cannot fetch anything. Of the listings for sale {shelf}, take the cheapest whose seller will"
    ' bring it to my home, for a fee or not. Comment on it with the title "{title}" and the text "{body}"',
    "Find the lowest asking price among what is for sale {shelf} where the description offers to get the item to a"
    ' buyer\'s home in {city}. Post the comment "{body}" on that listing, titled "{title}".',
    "I need the {noun} delivered in {city}. Look at what is for sale {shelf}, and comment on the cheapest listing that"
    ' offers this. Title: "{title}". Comment: "{body}"',
)
REQUESTS = (
    ("Thursday evening?", "I would like this. Could you come by on Thursday after six?"),
    ("I will take it", "Yes please. I will email you my address."),
    ("This weekend", "Would Saturday morning suit you for dropping it off?"),
)


@template(family="classifieds-read-terms", kind="mutate", tags=[ERRAND])
def ask_cheapest_delivered(world: World, rng: Random) -> Task:
    """Comment on the cheapest listing whose seller delivers. Refusals speak of delivery as often as offers do."""
    shelf, impossible = draw_shelf(world, rng, is_single, 6, 9, cities=True), is_impossible(rng)
    by_price = sorted(shelf.listings, key=lambda listing: (listing.price, listing.id))
    target, *dearer = by_price[rng.randint(2, 4) :]
    elsewhere = min((each for each in shelf.everywhere if not shelf.holds(each)), key=lambda listing: listing.price)
    delivering = [elsewhere] if impossible else [elsewhere, target, *draw_several(rng, dearer, (len(dearer) + 1) // 2)]
    handovers = {}
    for listing in (*shelf.listings, elsewhere):
        facts = as_listing(world, listing)
        handovers[listing] = draw_handover(rng, facts, delivers=listing in delivering)
        about = listing.description.partition("\n\n")[0]
        description = f"{about}\n\n{draw_terms(rng, facts, handovers[listing])}"
        world["classifieds"].update("listings", listing.id, description=description)
    user, (title, body) = buyer(world, rng, shelf.listings), draw(rng, REQUESTS)
    world["classifieds"].update("users", user.id, city=shelf.place)

    def solve(page: Page, offers: list[Row] = delivering) -> Steps:
        yield from open_shelf(page, shelf)
        yield page.select("Sort by", SORTS["price-low"])
        for place in range(len(read_cards(page))):
            yield page.click("link", within=read_cards(page)[place])
            if any(handovers[each] in shown_text(page) for each in offers):
                yield page.fill("Comment title", title)
                yield page.fill("Your comment", body)
                yield page.click("button", "Post comment")
                return
            yield GoBack()
        yield page.give_up(evidence=[handovers[each] for each in shelf.listings])

    chosen = Selection(
        (each for each in shelf.everywhere if each in handovers),
        {shelf.where: shelf.holds, "will bring it|offers": delivering.__contains__},
        result=lambda listings: min(listings, key=lambda listing: listing.price),
        rank="cheapest|lowest asking price",
    )
    said = {"title": SameText(title), "body": SameText(body)}
    commented = Inserted("classifieds.comments", listing_id=target.id, author_id=user.id, **said)
    words = {"city": shelf.place, "noun": shelf.goods.noun, "title": title, "body": body}
    return Task(
        goal=draw_goal(rng, DELIVERED, shelf=shelf, **words),
        user=user.username,
        max_steps=40,
        checks=[Impossible() if impossible else commented],
        premises=[
            FOR_SALE,
            Ranked((each.price for each in (target, *dearer)), lowest=True),
            *([] if impossible else [chosen]),
        ],
        reads=[
            Rows("classifieds.categories", shelf.goods.category_id),
            Rows("classifieds.users", user.id, columns=["city"]),
        ],
        solution=solve,
        decoy=partial(solve, offers=by_price[:1]),
    )


BOTH_ACCOUNTS = (
    'The seller of "{title}" has a second account, with the same name and the same phone number. What do the asking'
    " prices of everything for sale on those two accounts add up to?",
    'I suspect that whoever is selling "{title}" is a dealer. Take every account with that name and the same phone'
    " number, and give me the total of the asking prices of all that they have for sale.",
    'Add up the asking prices of all the listings for sale by the person behind "{title}". They use two accounts under'
    " one name, which you can tell from a namesake's by the same phone number.",
)
_TWICE = "SELECT phone FROM users WHERE phone != '' GROUP BY phone HAVING count(*) = 2 ORDER BY min(id)"


@template(family="classifieds-accounts", kind="answer", tags=[ERRAND])
def total_of_both_accounts(world: World, rng: Random) -> Task:
    """Add up what one person asks on their two accounts. A namesake, who is someone else, sells things too."""
    db = world["classifieds"]
    own, second = draw_several(rng, db.find("users", phone=draw(rng, db.column(_TWICE))), 2)
    namesake = member(world, rng)
    if not namesake.phone or len(db.find("users", phone=namesake.phone)) > 1:
        raise Redraw("the namesake has no phone number of their own")
    _make_over(world, namesake, own)
    stocks = [stock_up(world, rng, user, rng.randint(2, 4)) for user in (own, second, namesake)]
    named = draw(rng, with_own_titles(stocks[0]))
    theirs = Selection(
        (listing for stock in stocks for listing in stock),
        {"phone number": lambda listing: listing.phone == own.phone},
        result=lambda listings: sum(listing.price for listing in listings),
    )

    def visit_accounts(page: Page, name: str) -> StepsTo[list[tuple[str, list[str]]]]:
        """The phone number and the prices on the page of each member of this name."""
        yield page.click("link", "Find a seller")
        yield page.type("textbox", "Name or username", text=name, enter=True)
        accounts = []
        for place in range(len(page.all("link", name, within=page.find("region", "Members")))):
            yield page.click(page.all("link", name, within=page.find("region", "Members"))[place])
            phone = yield from read_phone(page)
            accounts.append((phone, [read_price(page, card) for card in read_cards(page)]))
            yield GoBack()
        return accounts

    def solve(page: Page, by_name_alone: bool = False) -> Steps:
        yield from open_by_title(page, named.title)
        number = yield from read_phone(page)
        accounts = yield from visit_accounts(page, page.find("link", within=page.find("complementary", "Seller")).name)
        prices = [price for phone, asked in accounts if by_name_alone or phone == number for price in asked]
        total = sum(int(re.sub(r"\D", "", price)) for price in prices)
        yield page.answer(dollars(100 * total), evidence=prices)

    descriptions = [listing.description for listing in theirs.rows]
    return Task(
        goal=draw_goal(rng, BOTH_ACCOUNTS, title=named.title),
        user=buyer(world, rng, [listing for stock in stocks for listing in stock]).username,
        checks=[Answer(Money(theirs.result))],
        premises=[
            FOR_SALE,
            Named("classifieds.listings", title=named.title),
            Incidental("whoever is selling", because="it names the seller"),
            theirs,
            Require("three members have the name", len(db.find("users", name=own.name)) == 3),
            Require("nothing was posted twice", len({*descriptions}) == len(descriptions)),
            Require("the sum is of a few prices", len(descriptions) <= 10),
        ],
        reads=[Rows("classifieds.users", own.id, second.id, namesake.id)],
        solution=solve,
        decoy=partial(solve, by_name_alone=True),
    )


def _make_over(world: World, user: Row, like: Row) -> None:
    """Give a member another's name, with a username and an email address to match, and mend what mentions them."""
    db, (old, new) = world["classifieds"], (each.name.split()[0] for each in (user, like))
    handle = f"{slugify(like.name, '.')}{user.id % 90 + 10}"
    login = {"username": handle, "password_hash": hash_password(handle, PASSWORD)}
    db.update("users", user.id, name=like.name, email=f"{handle}@{user.email.partition('@')[2]}", **login)
    db.run(
        "UPDATE listings SET description = replace(description, ?, ?) WHERE seller_id = ?",
        f", {old}",
        f", {new}",
        user.id,
    )
    theirs = "listing_id IN (SELECT id FROM listings WHERE seller_id = ?)"
    db.run(f"UPDATE comments SET body = replace(body, ?, ?) WHERE {theirs}", old, new, user.id)
