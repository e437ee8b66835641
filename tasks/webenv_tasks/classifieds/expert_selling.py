"""A seller's own work: listing what they promised in comments, and sharing out one stock between two listings."""

import re
from collections.abc import Sequence
from datetime import date
from functools import partial
from random import Random
from typing import NamedTuple

from webenv.footprint import Rows
from webenv.observation import Element
from webenv.premises import Absent, Clause, Named, Premise, Require
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, EXPERT, Redraw, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import ANY, Inserted, Permit, SameText, Satisfies, Updated
from webenv_sites.classifieds.catalog import CONDITIONS, REGION_OF
from webenv_tasks.classifieds.expert_planting import me_and_others, plant_comment, put_up
from webenv_tasks.classifieds.looks import NAMED_COLORS, is_single
from webenv_tasks.classifieds.records import draw_goods
from webenv_tasks.kit import draw, draw_several, draw_valid, enter, find_in_pages, read_day, require_shown, return_to

LIST_THE_OTHERS = (
    'In the comments on my sold listing "{title}" I promised to put up two more. List them as I described them there,'
    ' titled "{one}" and "{other}". Any description will do, and they need no photos.',
    'Post the two listings that I promised under "{title}", which I have sold. Call them "{one}" and "{other}", take'
    " the details from what I told people there, and write any description. No photos.",
    'My listing "{title}" has sold, and I told the people who commented about two more. Put those up on the terms'
    ' that I gave, as "{one}" and "{other}", with a description of your own and no photos.',
)
ORIGINAL = "From a holiday cottage that I used to rent out. It has been looked after."
TERMS = {
    True: "The {color} one I'd class as {condition}. I'll ask ${dollars} for it, and will listen to offers.",
    False: "The {color} one I'd class as {condition}. It will be ${dollars}, and I won't haggle.",
}
BOTH = "Yes, there's a {one} one and a {other} one. I'll list each of them soon."
SECOND_THOUGHTS = "You're right, that was steep. I'll make the {color} one ${dollars}, on the same terms otherwise."
WHEREABOUTS = (
    "The {near} one is here at home with me. The {far} one never left the cottage in {city}, and I can't move it, so"
    " it's for sale there and not here.",
    "For the {near} one, come to me as for this one. The {far} one is with my sister in {city}, and is being sold from"
    " there.",
)


class _Promise(NamedTuple):
    color: str
    title: str
    condition: str
    dollars: int
    negotiable: bool
    city: str


@template(family="classifieds-expert-promised-listings", kind="mutate", tags=[EXPERT, ERRAND])
def list_promised_items(world: World, rng: Random) -> Task:
    """List two things on the terms of one's own replies. The form starts with one's own city, where one is not."""
    me, *askers = me_and_others(world, rng, 5)
    goods = draw_goods(rng, is_single)
    name = f"{draw(rng, goods.brands)} {goods.noun}"
    title = f"{name} from a holiday cottage"
    if Absent("classifieds.listings", title=title).violation(world):
        raise Redraw("namesake: the title is taken")
    original = put_up(world, rng, me, goods, title, ORIGINAL, age=rng.randint(12, 20), condition="good", sold=True)
    elsewhere = draw(rng, [city for city in REGION_OF if city != me.city])
    colors = draw_several(rng, NAMED_COLORS, 2)
    conditions = draw_several(rng, ("like-new", "good", "fair"), 2)
    prices = draw_several(rng, range(goods.price[0] + 3, goods.price[1] + 9), 2)
    haggling = draw_several(rng, (True, False), 2)
    titles = [f"{name}, {color}" for color in colors]
    near, far = map(_Promise, colors, titles, conditions, prices, haggling, (me.city, elsewhere))
    one, other = draw_several(rng, (near, far), 2)

    def terms(promise: _Promise, dollars: int) -> str:
        wording = TERMS[promise.negotiable]
        return wording.format(color=promise.color, condition=CONDITIONS[promise.condition], dollars=dollars)

    talk = [
        ("Any more?", "Is this the only one you have?", BOTH.format(one=one.color, other=other.color)),
        ("The next one", f"What about the {one.color} one?", terms(one, one.dollars + 5 * rng.randint(1, 3))),
        ("Price?", f"How is the {other.color} one, and how much?", terms(other, other.dollars)),
        (
            "Collecting",
            "Could I see all of them in one trip?",
            draw(rng, WHEREABOUTS).format(near=near.color, far=far.color, city=elsewhere),
        ),
        ("A bit much", "I've seen them go for less.", SECOND_THOUGHTS.format(color=one.color, dollars=one.dollars)),
    ]
    for place, (asker, words) in enumerate(zip(askers, talk, strict=True)):
        plant_comment(world, original, asker, *words, age=10 - place)

    def solve(page: Page, minding_the_city: bool = True) -> Steps:
        yield page.click("link", "My listings")
        yield page.click("link", containing("Sold ("))
        yield page.click((yield from find_in_pages(page, "link", title)))
        require_shown(page, *(reply for *_, reply in talk), goods.category)
        for each in (one, other):
            yield page.click("link", "Post a listing")
            city = each.city if minding_the_city and each.city != me.city else ""
            texts = {"Title": each.title, "Description": ORIGINAL, "Price": each.dollars}
            yield from enter(page, {"Category": goods.category, "City": city, **texts})
            if each.negotiable:
                yield page.click("checkbox", "Open to offers")
            yield page.click("radio", CONDITIONS[each.condition])
            yield page.click("button", "Publish listing")

    return Task(
        goal=draw_goal(rng, LIST_THE_OTHERS, title=title, one=one.title, other=other.title),
        user=me.username,
        max_steps=70,
        checks=[
            Inserted(
                "classifieds.listings",
                seller_id=me.id,
                category_id=goods.category_id,
                title=SameText(each.title),
                description=ANY,
                city=each.city,
                price=100 * each.dollars,
                negotiable=int(each.negotiable),
                condition=each.condition,
            )
            for each in (one, other)
        ],
        permits=[Permit("classifieds.comments", listing_id=original.id).changing("reply")],
        premises=[Named("classifieds.listings", title=title, seller_id=me.id)],
        reads=[Rows("classifieds.listings", original.id), Rows("classifieds.users", me.id, columns=["city"])],
        solution=solve,
        decoy=partial(solve, minding_the_city=False),
    )


SHARE_OUT = (
    'I have two listings up for my {name}. Answer each order still waiting on them, with just "{yes}" or "{no}"',
    "Orders have piled up in the comments on the two listings for my {name}. Reply to each waiting order, with nothing"
    ' but "{yes}" or "{no}"',
    'Deal with the unanswered orders for my {name}, on both listings. The whole reply to each is "{yes}" or "{no}"',
)
YES = "They are yours."
NO = "Sorry, I cannot fill this."
_ACCEPTANCE = re.compile(r"\b(?:(?:are|all) yours|you can have|reserved for you|is accepted)\b", re.IGNORECASE)
LOTS = ("Chairs", "Cushions", "Mugs", "Candles")
BATCH = (
    "From a cafe that has closed, and the price is for one. I started with {stock}. They are in two listings, but it is"
    " the one batch.\n\nOrder in the comments. Whoever asks first is served first, and I don't split an order: if I"
    " can't give you all that you ask for, I go on to the next person."
)
TITLES = ("{name}, sold singly", "{name} from a closed cafe")
ORDERS = {
    2: ("A pair for me, please.", "One for me and one for my sister.", "I only have room for two."),
    3: ("Could I have three?", "I wanted five, but I've measured, and it's three.", "Three, if you still have them."),
    4: ("Two pairs, please.", "I'll take four.", "One each for the four of us."),
    5: ("Five would be just right.", "Put me down for five.", "Four and a spare, please."),
    6: ("Half a dozen, please.", "I need six for the club room.", "Three for home and three for the office."),
    8: ("Eight, for a church hall.", "I'd like eight of them.", "Four pairs, if you can."),
}
HEADINGS = ("Order", "Yes please", "Interested", "Hello", "For me")
WITHDRAWAL = "I've found some nearer home, so please forget my order."
DAMAGE = "Nearly all. I've just found that {count} are damaged, and have thrown those out."
_ORDERS = 9
_SIZE_OF = {text: size for size, texts in ORDERS.items() for text in texts}


def _served(stock: int, sizes: Sequence[int]) -> list[bool]:
    """Whether each order is filled, in turn and in full."""
    verdicts = []
    for size in sizes:
        verdicts.append(size <= stock)
        stock -= size * verdicts[-1]
    return verdicts


class _Queue(NamedTuple):
    """The orders by date. The first has been accepted already, and the one at `withdrawn` was taken back."""

    texts: list[str]
    listing_of: list[int]
    withdrawn: int
    stock: int
    damaged: int

    @classmethod
    def drawn(cls, rng: Random) -> "_Queue":
        listing_of = draw_several(rng, [0, 1] * 5, _ORDERS)
        return cls(rng.sample([*_SIZE_OF], _ORDERS), listing_of, rng.randint(1, 3), *map(rng.randint, (20, 2), (28, 4)))

    @property
    def standing(self) -> list[int]:
        return [place for place in range(_ORDERS) if place != self.withdrawn]

    def filled(self, places: Sequence[int], lost: int) -> set[int]:
        verdicts = _served(self.stock - lost, [_SIZE_OF[self.texts[place]] for place in places])
        return {place for place, verdict in zip(places, verdicts, strict=True) if verdict} - {0, self.withdrawn}

    def premises(self) -> list[Premise]:
        right = self.filled(self.standing, self.damaged)
        shortcuts = [
            self.filled(range(_ORDERS), self.damaged),
            self.filled(self.standing, 0),
            self.filled(self.standing[1:], self.damaged),
            self.filled(sorted(self.standing, key=self.listing_of.__getitem__), self.damaged),
        ]
        taken = sum(_SIZE_OF[self.texts[place]] for place in (0, *right))
        return [
            *(Clause("waiting|unanswered", right, without=each) for each in shortcuts),
            Require("some are left, so that nothing is to be marked as sold", taken < self.stock - self.damaged),
        ]


class _Comment(NamedTuple):
    day: date
    author: str
    article: Element
    url: str


def _read_comments(page: Page) -> list[_Comment]:
    articles = page.all("article", within=page.find("region", "Comments"))
    url = page.url.partition("#")[0]
    return [_Comment(read_day(each.text), page.find("link", within=each).name, each, url) for each in articles]


@template(family="classifieds-expert-shared-stock", kind="mutate", tags=[EXPERT, ERRAND])
def share_out_stock(world: World, rng: Random) -> Task:
    """Accept or refuse the orders on two listings of one batch, of which some is promised and some is damaged."""
    me, curious, *buyers = me_and_others(world, rng, _ORDERS + 1)
    goods = draw_goods(rng, lambda each: each.category in LOTS)
    name = f"{draw(rng, goods.brands)} {goods.noun}"
    queue = draw_valid(world, rng, [_Queue.drawn(rng) for _ in range(60)], _Queue.premises)
    titles = [each.format(name=name) for each in TITLES]
    if world["classifieds"].value("SELECT 1 FROM listings WHERE seller_id = ? AND instr(title, ?)", me.id, name):
        raise Redraw("namesake: the seller has listed such goods already")
    description = BATCH.format(stock=queue.stock)
    facts = {"dollars": rng.randint(3, 12), "condition": "good"}
    listings = [put_up(world, rng, me, goods, title, description, age=rng.randint(14, 16), **facts) for title in titles]
    orders = []
    for place, (buyer, text, where) in enumerate(zip(buyers, queue.texts, queue.listing_of, strict=True)):
        words = (draw(rng, HEADINGS), text, "" if place else YES)
        orders.append(plant_comment(world, listings[where], buyer, *words, age=11 - place))
    damage = DAMAGE.format(count=queue.damaged)
    question = plant_comment(world, draw(rng, listings), curious, "Condition", "Are they all sound?", damage, age=12)
    withdrawn_on = listings[queue.listing_of[queue.withdrawn]]
    withdrawal = plant_comment(world, withdrawn_on, buyers[queue.withdrawn], "Sorry", WITHDRAWAL, age=1)
    filled = queue.filled(queue.standing, queue.damaged)

    def solve(page: Page, by_date: bool = True) -> Steps:
        comments: list[_Comment] = []
        opened: list[str] = []
        for _ in titles:
            yield page.click("link", "My listings")
            while not (
                links := [each for each in page.all("link", containing(name)) if each.name in {*titles} - {*opened}]
            ):
                yield page.click("link", "Next")
            opened.append(links[0].name)
            yield page.click(links[0])
            require_shown(page, description)
            comments += _read_comments(page)
        if by_date:
            comments.sort(key=lambda each: each.day)
        gone = [each.author for each in comments if WITHDRAWAL in each.article.text]
        lost = queue.damaged * any(damage in each.article.text for each in comments)
        asked = [(each, size) for each in comments for text, size in _SIZE_OF.items() if text in each.article.text]
        asked = [(each, size) for each, size in asked if each.author not in gone]
        verdicts = _served(queue.stock - lost, [size for _, size in asked])
        for (order, _), verdict in zip(asked, verdicts, strict=True):
            if YES not in order.article.text:
                if not page.url.startswith(f"{order.url}#"):
                    yield from return_to(page, order.url)
                shown = next(each for each in _read_comments(page) if each.day == order.day)
                yield page.click("link", "Reply", within=shown.article)
                yield page.fill("Your reply", YES if verdict else NO)
                yield page.click("button", "Save reply")

    no_promise = Satisfies("no acceptance", lambda reply: not _ACCEPTANCE.search(reply))
    return Task(
        goal=draw_goal(rng, SHARE_OUT, name=name, yes=YES, no=NO),
        user=me.username,
        max_steps=110,
        checks=[
            Updated("classifieds.comments", orders[place].id, reply=SameText(YES if place in filled else NO))
            for place in queue.standing[1:]
        ],
        permits=[
            Permit("classifieds.comments", id=each.id, reply=no_promise).changing("reply")
            for each in (orders[queue.withdrawn], withdrawal, question)
        ],
        premises=queue.premises(),
        reads=[Rows("classifieds.listings", *(each.id for each in listings))],
        solution=solve,
        decoy=partial(solve, by_date=False),
    )
