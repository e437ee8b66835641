"""Pricing what works among one seller's things, which only their own words tell from what does not."""

from functools import partial
from random import Random

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Answer, Money, Permit
from webenv_sites.classifieds.addresses import ORIGIN
from webenv_sites.classifieds.seed.goods import all_goods
from webenv_sites.kit.chance import shuffled
from webenv_tasks.classifieds.expert_planting import me_and_others, plant_comment, put_up
from webenv_tasks.classifieds.records import listed_by
from webenv_tasks.classifieds.steps import read_cards, read_price
from webenv_tasks.kit import draw, draw_several, return_to, shown_text

PRICE_WORKING = (
    "{seller} is clearing a house. At the asking prices, what would it cost to buy everything of theirs in full working"
    " order?",
    "The charity shop will take whatever {seller} has in full working order, marks and scratches or not. What do"
    " the asking prices of those things add up to?",
    "Go through the listings of {seller}, and total the prices of the things in full working order. Looks do not"
    " matter.",
)
APPLIANCES = (
    *("Lamps", "Clocks", "Kettles", "Toasters", "Blenders", "Coffee Makers", "Laptops"),
    *("Phones", "Cameras", "Speakers", "Monitors", "Game Controllers", "Drills"),
)
# It is longer than the start of a description that a list shows.
OPENING = (
    "I am clearing my uncle's house now that he has moved to a smaller place, and everything has to be gone by the end"
    " of the summer. Collection only, most evenings."
)
# Each kind borrows the other's usual words, so that no search can sort them.
SOUND = (
    "It looks as if it fell down the stairs, but I have tried every function and cannot fault it.",
    "It was dead when I found it. The repair cafe replaced a part, and it has not missed a beat since.",
    "His other one was broken and went to the dump. This is the one that does all it should.",
    "I went over it hunting for something wrong, and came up with one scratch.",
    "The box is torn and the manual is ruined. The thing itself runs as it did on its first day.",
    "I have been using it daily while I sort the house, and it has never once let me down.",
    "He labeled it faulty, but the fault was in his wall socket. Anywhere else it is flawless.",
    "Ugly, faded and chipped at one corner, none of which stops it from doing its whole job.",
    "No tricks and no quirks. You switch it on and it gets on with it.",
    "I expected a dud after all those years in a cupboard, and it passed every test I could think of.",
)
FAULTY = (
    "It worked perfectly until the day I dusted it. Somebody handy may be able to wake it.",
    "Spotless, and it runs beautifully for a minute or two before it switches itself off.",
    "Fully tested, which is how I know that it does nothing at all.",
    "It works like new, provided that you hold the casing together at just the right angle.",
    "Not a mark on it. Every control responds but one.",
    "The repair cafe said it would be in perfect working order with one small part, which I never bought.",
    "It starts first time on about two days out of three.",
    "Would make an excellent stage prop, where nobody will expect it to come on.",
)
FAILED = (
    "It was when I wrote that. I tried it for you just now, and there was a pop and then nothing.",
    "I wish I could say so. Since Sunday it cuts out as soon as it is warm.",
)
MENDED = (
    "No longer. My neighbor took it apart yesterday and put it right, and I can't catch it out now.",
    "That is out of date, happily. It has been to the shop and come back with nothing wrong at all.",
)
UNCHANGED = ("Yes, nothing has changed since I wrote it.", "Just as it says above, no better and no worse.")
_THINGS = 12


@template(family="classifieds-expert-working-order", kind="answer", tags=[EXPERT, ERRAND])
def price_working_goods(world: World, rng: Random) -> Task:
    """Add up the prices of what works among twelve things, by descriptions and by replies that overtake some."""
    me, seller, *askers = me_and_others(world, rng, 5)
    sound, faulty = shuffled(rng, SOUND), shuffled(rng, FAULTY)
    stories = [
        *((sound.pop(), reply) for reply in (draw(rng, FAILED), UNCHANGED[0], "", "", "")),
        *((faulty.pop(), reply) for reply in (draw(rng, MENDED), UNCHANGED[1], "", "")),
        *((draw(rng, [sound, faulty]).pop(), "") for _ in range(3)),
    ]
    appliances = draw_several(rng, [each for each in all_goods() if each.category in APPLIANCES], _THINGS)
    prices = draw_several(rng, range(6, 48), _THINGS)
    listings = []
    for goods, dollars, (state, reply) in zip(appliances, prices, stories, strict=True):
        title = f"{draw(rng, goods.brands)} {goods.noun}"
        facts = {"dollars": dollars, "condition": "fair"}
        listings.append(
            put_up(world, rng, seller, goods, title, f"{OPENING}\n\n{state}", age=rng.randint(6, 12), **facts)
        )
        if reply:
            plant_comment(world, listings[-1], askers.pop(), "A question", "Is it still as you describe?", reply, age=1)

    def works(text: str, heeding_replies: bool) -> bool:
        if heeding_replies and any(each in text for each in FAILED + MENDED):
            return any(each in text for each in MENDED)
        return any(each in text for each in SOUND)

    def total(heeding_replies: bool) -> int:
        told = zip(prices, map(" ".join, stories), strict=True)
        return sum(dollars for dollars, text in told if works(text, heeding_replies))

    def solve(page: Page, heeding_replies: bool = True) -> Steps:
        shelf = page.url
        found = []
        for place in range(len(read_cards(page))):
            yield from return_to(page, shelf)
            card = read_cards(page)[place]
            price = read_price(page, card)
            yield page.click("link", within=card)
            if works(shown_text(page), heeding_replies):
                found.append(price)
        yield page.answer(f"${sum(int(price[1:]) for price in found)}", evidence=found)

    return Task(
        goal=draw_goal(rng, PRICE_WORKING, seller=seller.name),
        user=me.username,
        start=[f"{ORIGIN}/seller/{seller.username}"],
        max_steps=90,
        checks=[Answer(Money(100 * total(True)))],
        permits=[
            Permit("classifieds.comments", listing_id=each.id, author_id=me.id, stars=None).only("inserted")
            for each in listings
        ],
        premises=[Clause("in full working order", total(True), without=each) for each in (total(False), sum(prices))],
        reads=[listed_by(seller.id)],
        solution=solve,
        decoy=partial(solve, heeding_replies=False),
    )
