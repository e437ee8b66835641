"""Finding a fact that later mail may have changed."""

from datetime import date, timedelta
from functools import partial
from random import Random

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import Answer, Date, Id
from webenv_sites.mail.ids import ARCHIVE, INBOX, SPAM, TRASH
from webenv_tasks.kit import draw, draw_several, is_impossible
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import company, owner
from webenv_tasks.mail.steps import read_listed, search, search_from
from webenv_tasks.mail.words import day_in_mail

FAMILY = "mail-find-fact"

VISIT = (
    "Going by my mail, on what day is {firm} coming to {job}?",
    "I have lost track of the mail with {firm}. As things stand, when are they due to {job}?",
    "Check my mail: what date did {firm} and I end up with for them to {job}?",
)
JOBS = {
    "Tidewell Plumbing": "service the boiler",
    "Ashgrove Chimneys": "sweep the chimney",
    "Clearview Glazing": "fit the new window",
    "Topknot Tree Care": "cut back the maple",
    "Surefoot Flooring": "lay the hall floor",
    "Northgate Locks": "change the locks",
}
MOVED = (
    "[One of our two vans is off the road|Our fitter has been called for jury duty], so we can't keep {kept}."
    " [We have put you down for {other} instead.|The next we can do is {other}, and I have held it for you.]",
    "[A nuisance, but all right.|That will have to do.|Understood, I'll be in.]",
)
NOT_MOVED = (
    "[We have had a cancellation|A gap has opened in the diary]. [Would you rather have {other} than {kept}?"
    "|We could come on {other} instead of {kept} if that is better.]",
    "[Kind of you, but I have taken the day off now. Let's leave it as it is.|I'm away then, so no change, please.]",
)


@template(family=FAMILY, kind="answer")
def day_of_visit(world: World, rng: Random) -> Task:
    """Find the day that was agreed with a firm, after offers, a refusal and a second thread."""
    mail = Planter(world, rng, owner(world, rng))
    name, stranger = draw_several(rng, JOBS, 2)
    firm, job = company(name), JOBS[name]
    working_days = [day for ahead in range(7, 45) if (day := TODAY + timedelta(ahead)).weekday() < 5]
    days = dict(zip(("offered", "asked", "kept", "other", "shut"), draw_several(rng, working_days, 5), strict=True))
    say = partial(mail.say, job=job, firm=name, **{key: day_in_mail(day) for key, day in days.items()})
    # Days apart, so that each thread has ended before the next begins.
    first, second, third = mail.moments(5, oldest=24)[::2]

    offer = say("Thanks for ringing. We [can|could] {job} on {offered}. Does that suit?\n\n{firm}")
    last = mail.begin(firm, say("[Your inquiry|Booking a visit|Our call today]"), offer, first)
    last = mail.answer(last, mail.me, say("I'm [at work|traveling] that day. Is {asked} possible?"))
    last = mail.answer(
        last, firm, say("That one is full, I'm afraid. [How about {kept}?|We do have {kept}.]\n\n{firm}")
    )
    last = mail.answer(last, mail.me, say("{yes}"))
    mail.put(last, draw(rng, [INBOX, ARCHIVE]))
    has_moved = rng.random() < 0.5
    news, response = MOVED if has_moved else NOT_MOVED
    change = mail.begin(firm, say("[About our visit|Our diary|A question of dates]"), say(news + "\n\n{firm}"), second)
    mail.answer(change, mail.me, say(response))
    notice = say("Our office will be shut on {shut} for [training|stocktaking]. Booked visits go ahead.\n\n{firm}")
    mail.begin(firm, say("[A note for our customers|Office hours]"), notice, third)
    right, wrong = (days["other"], days["kept"]) if has_moved else (days["kept"], days["other"])

    def solve(page: Page, day: date = right) -> Steps:
        yield from search_from(page, name)
        yield from read_listed(page)
        yield page.answer(day.isoformat(), evidence=[day_in_mail(day)])

    def give_up(page: Page) -> Steps:
        yield from search(page, f'in:anywhere "{stranger}"', stranger)
        yield page.give_up(evidence=["No mail matches your search"])

    if is_impossible(rng):
        goal = draw_goal(rng, VISIT, firm=stranger, job=JOBS[stranger])
        return Task(goal=goal, user=mail.user.username, checks=[Answer(Date(None))], solution=give_up)
    return Task(
        goal=draw_goal(rng, VISIT, firm=name, job=job),
        user=mail.user.username,
        checks=[Answer(Date(right.isoformat()))],
        solution=solve,
        decoy=partial(solve, day=wrong),
    )


KEY_BOX = (
    "What code opens the key box at {house} now? It is somewhere in my mail, perhaps even in Spam or Trash.",
    "I have rented {house}. Find the current code of its key box in my mail, Spam and Trash included.",
    "Look through all my mail, also Spam and Trash, and tell me the key box code that works at {house} today.",
)
HOUSES = ("Gull Cottage", "Heron Lodge", "Bracken Barn", "Tansy Cabin", "Cobble House", "Alder Hut")
AGENCIES = ("Saltmarsh Lets", "Hideaway Rentals", "Two Rivers Stays")


@template(family=FAMILY, kind="answer")
def key_box_code(world: World, rng: Random) -> Task:
    """Find a code that was changed in a message which an ordinary search leaves out."""
    mail = Planter(world, rng, owner(world, rng))
    agency = company(draw(rng, AGENCIES), "bookings")
    house, other_house, keyless = draw_several(rng, HOUSES, 3)
    old, new, gate, other = map(str, draw_several(rng, range(1100, 9900), 4))
    say = partial(mail.say, agency=agency.name, old=old, new=new, gate=gate, other=other)
    booked, changed, later, last = mail.moments(4)

    welcome = "You are booked into {house}. The key box is [by the porch|beside the woodpile], and it opens with {key}."
    mail.begin(agency, f"Your stay at {house}", say(welcome + "\n\n{agency}", house=house, key=old), booked)
    change = say(
        "[After a guest kept the key|As we do every season], we have reset the locks at {house}. The gate takes {gate}"
        " and the little box by the house {new}. [Please forget what we sent before.|Earlier numbers are dead.]",
        house=house,
    )
    hidden = mail.begin(agency, say("[Before you travel|A small change|Arrival details]"), change, changed)
    mail.put(hidden, draw(rng, [SPAM, TRASH]))
    mail.begin(
        agency, f"Your stay at {other_house}", say(welcome + "\n\n{agency}", house=other_house, key=other), later
    )
    promise = "We will text you the key box code on the morning that you arrive."
    mail.begin(agency, f"Your stay at {keyless}", f"You are booked into {keyless}. {promise}\n\n{agency.name}", last)

    def solve(page: Page, code: str = new, operator: str = "in:anywhere ") -> Steps:
        yield from search(page, f'{operator}"{house}"', house)
        yield from read_listed(page)
        yield page.answer(code, evidence=[code])

    def give_up(page: Page) -> Steps:
        yield from search(page, f'in:anywhere "{keyless}"', keyless)
        yield from read_listed(page)
        yield page.give_up(evidence=[promise])

    if is_impossible(rng):
        goal = draw_goal(rng, KEY_BOX, house=keyless)
        return Task(goal=goal, user=mail.user.username, checks=[Answer(Id(None))], solution=give_up)
    return Task(
        goal=draw_goal(rng, KEY_BOX, house=house),
        user=mail.user.username,
        checks=[Answer(Id(int(new)))],
        premises=[Clause("now|current|that works|today", right=new, without=old)],
        solution=solve,
        decoy=partial(solve, code=old, operator=""),
    )
