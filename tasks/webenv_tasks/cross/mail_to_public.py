"""Mail that decides what goes on the forum, or what becomes of a listing."""

from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Clause, Named, Ranked, Selection
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import SameText, Updated
from webenv_sites.kit.pictures import COLORS, Traits, picture_file
from webenv_tasks.classifieds.records import for_sale
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.records import UNHINDERED, forum_named
from webenv_tasks.forum.steps import submit_post
from webenv_tasks.kit import days_ago, draw, draw_several, find_in_pages
from webenv_tasks.kit.pictures import uploaded
from webenv_tasks.mail.checks import replied
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import acquaintances, friends, owner_among
from webenv_tasks.mail.steps import (
    download_attachment,
    open_thread,
    read_listed,
    reply,
    search,
    subjects_with,
)

FAMILY = "cross-mail-to-public"
FORUM = ("mail", "forum")
CLASSIFIEDS = ("mail", "classifieds")

PHOTO = (
    '{name} mailed me photos of a {thing}, and said which I may share. Post that one in f/{forum} as "{title}".',
    "Of the {thing} photos that {name} sent me, only one is still allowed to be shared. Download it from my mail and"
    ' submit it to f/{forum} on the forum with the title "{title}".',
    'Make an image post in f/{forum} titled "{title}". Use the photo of the {thing} from my mail that {name} does not'
    " mind being public.",
)
SUBJECTS = {"thriftfinds": ("clock", "teapot"), "desksetups": ("keyboard", "monitor"), "guitar": ("guitar",)}


@template(family=FAMILY, kind="mutate", sites=FORUM)
def post_mailed_photo(world: World, rng: Random) -> Task:
    """Download the one of three photos that its sender still allows to be shared, and post it."""
    members = {row.username: row for row in world["forum"].all(f"SELECT * FROM users WHERE {UNHINDERED}")}
    mail = Planter(world, rng, owner_among(world, rng, members))
    [friend] = friends(world, rng, mail.user, 1)
    forum = forum_named(world, draw(rng, SUBJECTS))
    thing, first = draw(rng, SUBJECTS[forum.name]), rng.randint(1000, 9000)
    color = draw(rng, COLORS)
    photos = {f"IMG_{first + view}.jpg": Traits(thing, color, view=view) for view in range(3)}
    allowed, regretted, private = draw_several(rng, photos, 3)
    say = partial(mail.say, thing=thing, regretted=regretted, private=private)
    sent, later = mail.moments(2, oldest=25)
    text = say(
        "Three shots of the {thing}. Share any you like [but|except] {private}, which [is for the insurers|I hate]."
    )
    message = mail.begin(friend, say("[The {thing}|Pictures, as promised]"), text, sent, files=photos)
    regret = "A magazine wants to print {regretted}, the {thing} one, and insists on being first. Keep it to yourself."
    mail.begin(friend, say("[You won't believe this|Fame at last]"), say(regret), later)
    title = say("[A friend's {thing}|Look at this {thing}|Not mine, but what a {thing}]")

    def solve(page: Page, file: str = allowed) -> Steps:
        yield from search(page, f'from:"{friend.name}" {thing}', friend.name, thing)
        yield from read_listed(page)
        yield from open_thread(page, message.subject)
        yield from download_attachment(page, file)
        yield TabFocus(1)
        yield from submit_post(page, forum.name, title, file=file)

    upload = uploaded(allowed, picture_file(photos[allowed]))
    return Task(
        goal=draw_goal(rng, PHOTO, name=friend.name, thing=thing, forum=forum.name, title=title),
        user=mail.user.username,
        start=tabs_of(FORUM),
        checks=[posted(members[mail.user.username], forum, title, upload=upload)],
        premises=[Clause("may share|still allowed|does not mind", right=allowed, without=regretted)],
        solution=solve,
        decoy=partial(solve, file=regretted),
    )


SELL = (
    'People have mailed me offers for my Trestle listing "{title}". Reply "{text}" to the highest offer that still'
    " stands, and mark the listing as sold.",
    'Sell "{title}" to the highest bidder in my mail whose offer still stands: answer them with "{text}" and mark it as'
    " sold on Trestle.",
    'Mark my listing "{title}" as sold on Trestle. Then find the highest offer for it in my mail that still stands, and'
    ' reply to it with "{text}"',
)
ACCEPTANCES = ("It is yours.", "Agreed, come and fetch it.", "You have a deal.")
OFFERS = (
    "I saw your ad for {title} on Trestle. Would you take ${dollars}?",
    "About {title} on Trestle: I can bring ${dollars} in cash tonight.",
    "Is {title} still there? Your Trestle ad caught my eye, and ${dollars} is what I can manage.",
    "I'd give you ${dollars} for {title}, if it is as good as it looks on Trestle.",
)
OFFER_SUBJECTS = ("Your ad", "Still available?", "An offer", "Interested", "Saw it on Trestle", "Cash waiting")


@template(family=FAMILY, kind="mutate", sites=CLASSIFIEDS)
def sell_to_best_offer(world: World, rng: Random) -> Task:
    """Accept the best of four mailed offers, of which one was withdrawn and one raised, and mark the listing sold."""
    listings = {each.username: each for each in for_sale(world, "price >= 4000 AND published_at < ?", days_ago(9))}
    mail = Planter(world, rng, owner_among(world, rng, listings))
    listing, text = listings[mail.user.username], draw(rng, ACCEPTANCES)
    price = listing.price // 100
    low, middle, high, raised, top = sorted(draw_several(rng, range(price * 2 // 3, price), 5))
    has_raised_most = rng.random() < 0.5
    if not has_raised_most:
        high, raised = raised, high
    firsts = draw_several(rng, (low, middle, high, top), 4)
    plots = zip(firsts, acquaintances(world, rng, mail.user, 4), draw_several(rng, OFFER_SUBJECTS, 4), strict=True)
    messages, texts = {}, {}
    for (dollars, person, subject), offer, moment in zip(plots, OFFERS, mail.moments(4, oldest=8), strict=True):
        texts[dollars] = offer.format(title=f'"{listing.title}"', dollars=dollars)
        messages[dollars] = mail.begin(person, subject, texts[dollars], moment)
        if dollars == top:
            mail.answer(
                messages[top], person, mail.say("[I have found one nearer home|My wife says no], so forget it.")
            )
        if dollars == low:
            mail.answer(messages[low], person, f"That was mean of me. Add another ${raised - low} to it.")
    standing = {low: raised, middle: middle, high: high, top: top}
    best = Selection(
        (top, middle, high, low),
        {"still stands": lambda first: first != top},
        result=lambda firsts: max(firsts, key=standing.__getitem__),
        rank="highest",
        presorted=True,
    )

    def solve(page: Page, first: int = best.result) -> Steps:
        yield from search(page, "Trestle")
        [subject] = subjects_with((yield from read_listed(page)), texts[first])
        yield from open_thread(page, subject)
        yield from reply(page, text)
        yield TabFocus(1)
        yield page.click("link", "My listings")
        yield page.click((yield from find_in_pages(page, "button", f"Mark as sold: {listing.title}")))

    return Task(
        goal=draw_goal(rng, SELL, title=listing.title, text=text),
        user=mail.user.username,
        start=tabs_of(CLASSIFIEDS),
        checks=[
            replied(world, mail.user, messages[best.result], SameText(text)),
            Updated("classifieds.listings", listing.id, sold=1),
        ],
        premises=[best, Ranked(standing.values(), places=2), Named("classifieds.listings", title=listing.title)],
        solution=solve,
        decoy=partial(solve, first=top),
    )
