"""Replying with something that has to be looked up or worked out."""

from functools import partial
from random import Random

from webenv.premises import Clause, Ranked
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Money, Text
from webenv_sites.kit.money import dollars
from webenv_sites.mail.ids import ARCHIVE, INBOX
from webenv_sites.mail.parties import Party
from webenv_tasks.kit import draw, draw_several
from webenv_tasks.kit.matchers import stating
from webenv_tasks.mail.checks import replied
from webenv_tasks.mail.planting import Planter, csv_file
from webenv_tasks.mail.records import acquaintances, friends, owner
from webenv_tasks.mail.steps import (
    open_thread,
    read_last_table,
    read_listed,
    reply,
    reply_in_full,
    search,
    subjects_with,
)
from webenv_tasks.mail.words import WEEKDAYS, plain_dollars

FAMILY = "mail-reply"

COST = (
    "{name} is still waiting for an answer about the {trip} trip. Reply with just the amount, taken from the latest"
    " costs that I was sent.",
    "Answer {name}'s unanswered question on the {trip} trip by replying to it. Write only the amount, and go by the"
    " latest table of costs in my mail.",
    "I have not answered one of the questions that {name} mailed me about the {trip} trip. Look it up in the latest"
    " version of the costs, and reply with the amount alone.",
)
TRIPS = ("kayak", "vineyard", "island", "ski", "canyon")
ITEMS = {
    "Lodging": "[the beds|the place we're sleeping]",
    "Minibus": "[the van|the bus]",
    "Guide": "[the person showing us round|the guide]",
    "Meals": "[the food|everything we eat]",
    "Equipment hire": "[the rented gear|hiring the kit]",
}


@template(family=FAMILY, kind="mutate")
def reply_with_cost(world: World, rng: Random) -> Task:
    """Answer a friend's open question with a figure from the later of two attached tables."""
    mail = Planter(world, rng, owner(world, rng))
    trip = draw(rng, TRIPS)
    asker, organizer = friends(world, rng, mail.user, 2)
    item, settled = draw_several(rng, ITEMS, 2)
    amounts = iter(draw_several(rng, range(4000, 60000, 25), 2 * len(ITEMS)))
    old, new = ({each: next(amounts) for each in ITEMS} for _ in range(2))
    first, second, *asked = mail.moments(4, oldest=26)
    rng.shuffle(asked)

    tables = []
    for costs, subject, text, moment in (
        (old, "{Trip} trip: the numbers", "Here is what I think the {trip} trip will cost.", first),
        (new, "[New quotes|Sorry, more numbers]", "Everyone has requoted for the {trip} trip. See attached.", second),
    ):
        files = {"costs.csv": csv_file([("Item", "Dollars"), *((key, plain_dollars(costs[key])) for key in costs)])}
        tables.append(
            mail.begin(organizer, mail.say(subject, trip=trip), mail.say(text, trip=trip), moment, files=files)
        )
    mail.put(tables[1], draw(rng, [INBOX, ARCHIVE]))
    subjects = draw_several(rng, ("Money question", "One more thing", "Budgeting", "Before I forget"), 2)
    asking = "I can't open those tables on my phone. For the {trip} trip, [what is the figure for|how much is] {item}?"
    texts = [mail.say(asking, trip=trip, item=mail.say(ITEMS[each])) for each in (item, settled)]
    question, earlier = (mail.begin(asker, *each) for each in zip(subjects, texts, asked, strict=True))
    mail.answer(earlier, mail.me, f"It's {dollars(new[settled])}.")

    def solve(page: Page, subject: str = tables[1].subject, in_full: bool = False) -> Steps:
        yield from search(page, f'from:"{asker.name}" "{trip} trip"', asker.name, trip)
        [waiting] = subjects_with((yield from read_listed(page)), texts[0])
        yield from search(page, f'has:attachment "{trip} trip"', trip)
        yield from open_thread(page, subject)
        [amount] = [row["Dollars"] for row in (yield from read_last_table(page)) if row["Item"] == item]
        yield from search(page, f'"{trip} trip"', trip)
        yield from open_thread(page, waiting)
        yield from (reply_in_full if in_full else reply)(page, f"${amount}")

    return Task(
        goal=draw_goal(rng, COST, name=asker.name, trip=trip),
        user=mail.user.username,
        checks=[replied(world, mail.user, question, stating(Money(new[item])))],
        premises=[
            Ranked(table.sent_at for table in tables),
            Clause("latest", right=new[item], without=old[item]),
            Clause("still waiting|unanswered|have not answered", right=new[item], without=new[settled]),
        ],
        solution=solve,
        other_solutions=[partial(solve, in_full=True)],
        decoy=partial(solve, subject=tables[0].subject),
    )


DAY = (
    "Find the one weekday on which everybody can make the {meeting}, and reply to all in that conversation with just"
    " the name of the day.",
    "People have been mailing about a day for the {meeting}. Only one suits them all. Tell them which by replying to"
    " all, with the weekday and nothing else.",
    "In my mail about the {meeting}, work out which day nobody has ruled out in the end. Reply to everyone with only"
    " that weekday.",
)
MEETINGS = ("tenants' meeting", "costume fitting", "seed swap", "reunion committee", "band practice")
RULING_OUT = (
    "Any evening but {busy}, when I teach.", "{Busy} is my late shift. The rest are wide open.",
    "I'd love to say {busy}, but I have the children then. Otherwise fine.",
    "Not fussy, so long as I can still get to my class on {busy}.",
)  # fmt: skip
CORRECTION = (
    "[I was looking at the wrong week.|Ignore what I said about {right}.] {Right} is fine after all, and it's {stale}"
    " that I can't do. {Busy} is still out."
)


@template(family=FAMILY, kind="mutate")
def reply_all_with_day(world: World, rng: Random) -> Task:
    """Reply to all with the day that suits a group, one of whom corrected themselves."""
    mail = Planter(world, rng, owner(world, rng))
    meeting = draw(rng, MEETINGS)
    group = [*friends(world, rng, mail.user, 2), *acquaintances(world, rng, mail.user, 2)]
    host, fickle, *others = draw_several(rng, group, 4)
    right, stale, *busy = draw_several(rng, WEEKDAYS, 5)
    say = partial(mail.say, meeting=meeting, right=right, stale=stale)
    excuses = zip(others, draw_several(rng, RULING_OUT, 2), busy, strict=False)
    answers = [(person, say(excuse, busy=day)) for person, excuse, day in excuses]
    answers.insert(rng.randint(0, 2), (fickle, say("{Right} and {busy} are no good for me, sorry.", busy=busy[2])))
    answers.insert(max(rng.randint(2, 3), [person for person, _ in answers].index(fickle) + 1), (fickle, ""))

    def everyone_but(sender: Party) -> list[Party]:
        return [party for party in (mail.me, *group) if party != sender]

    text = say("Which evening, Monday to Friday, shall we have the {meeting}? I'm free on all five.")
    subject = say("[A day for the {meeting}|{Meeting}: when?]")
    last = mail.begin(host, subject, text, mail.moments(1, oldest=12)[0], to=everyone_but(host))
    for person, text in answers:
        last = mail.answer(last, person, text or say(CORRECTION, busy=busy[2]), to=everyone_but(person))

    def solve(page: Page, day: str = right) -> Steps:
        yield from search(page, meeting)
        yield from open_thread(page, subject)
        yield from reply_in_full(page, day, to_all=True)

    return Task(
        goal=draw_goal(rng, DAY, meeting=meeting),
        user=mail.user.username,
        checks=[replied(world, mail.user, last, stating(Text(right)), to_all=True)],
        solution=solve,
        decoy=partial(solve, day=stale),
    )
